#include "sched/run/plan/choice.h"
#include "sched/run/plan/layout.h"
#include "tests/plan/made_up.h"
#include "tests/support/files.h"

// Measured by laying the rows out, which shares no counting with the search.
static ts_step measure(const made_up_program *program, const uint32_t *picks, bool sharing) {
    const ts_workload *workload = &program->workload;
    ts_arena *arena = ts_arena_child(test_arena());
    ts_rows *rows = TS_NEW(arena, ts_rows, workload->capture.phase_count);
    ts_step step = {0};
    for (uint32_t p = 0; p < workload->capture.phase_count; p++) {
        rows[p] = program->menus[p].items[picks[p]].rows;
        step.cycles += (uint64_t)program->menus[p].items[picks[p]].cycles * workload->runs[p];
    }
    const ts_tile_layout *tiles = ts_layout_make(arena, test_machine(), workload, rows,
                                                 (ts_layout_options){.sharing = sharing});
    for (uint32_t tile = 0; tile < workload->capture.tile_count; tile++) {
        if (tiles[tile].storage.total > step.bytes) {
            step.bytes = tiles[tile].storage.total;
            step.tile = tile;
        }
    }
    step.total = step.cycles;
    for (uint32_t p = 0; p < workload->capture.phase_count; p++) {
        uint32_t words = 0;
        for (uint32_t tile = 0; tile < workload->capture.tile_count; tile++) {
            const ts_slot *slot = &tiles[tile].slots.items[tiles[tile].slot_of[p]];
            words = TS_MAX(words, slot->patched_words.count);
        }
        step.total += (54ULL * words + 270) * workload->runs[p];
    }
    ts_arena_free(arena);
    return step;
}

// Also checks that every step is what it says, and better than the one before.
static ts_staircase choose(const made_up_program *program, bool sharing, ts_choice_limits limits) {
    ts_staircase staircase;
    ts_error error;
    cr_assert(ts_choose(test_arena(), test_machine(), &program->workload, program->menus, sharing,
                        limits, &staircase, &error));
    const ts_step *steps = staircase.steps.items;
    for (uint32_t i = 0; i < staircase.steps.count; i++) {
        ts_step real = measure(program, steps[i].picks, sharing);
        cr_assert(real.bytes == steps[i].bytes && real.tile == steps[i].tile &&
                  real.cycles == steps[i].cycles && real.total == steps[i].total);
        cr_assert(i == 0 ||
                  (steps[i].bytes > steps[i - 1].bytes && steps[i].cycles < steps[i - 1].cycles));
        cr_assert_eq(ts_staircase_within(&staircase, steps[i].bytes), &steps[i]);
        cr_assert_eq(ts_staircase_within(&staircase, steps[i].bytes - 1), i ? &steps[i - 1] : NULL);
    }
    return staircase;
}

static bool next_picks(const made_up_program *program, uint32_t *picks) {
    for (uint32_t p = 0; p < program->workload.capture.phase_count; p++) {
        if (++picks[p] < program->menus[p].count) {
            return true;
        }
        picks[p] = 0;
    }
    return false;
}

Test(choice, equals_exhaustive_choice_at_every_budget, .timeout = 240) {
    uint32_t steps = 0;
    for (uint32_t seed = 0; seed < 90; seed++) {
        made_up_size size = {2 + seed % 4, 1 + seed % 7, 4, 1 + seed % 5};
        made_up_program program = make_up_program(test_arena(), size, seed);
        bool sharing = seed % 3 != 0;
        // Half have no local search, which would leave the proof little to find.
        ts_choice_limits limits = TS_DEFAULT_CHOICE_LIMITS;
        limits.local_search = seed / 4 % 2 ? limits.local_search : 0;
        ts_staircase staircase = choose(&program, sharing, limits);
        cr_assert(staircase.proven);
        uint32_t *picks = TS_NEW(test_arena(), uint32_t, size.phases);
        do {
            ts_step other = measure(&program, picks, sharing);
            const ts_step *chosen = ts_staircase_within(&staircase, other.bytes);
            cr_assert(chosen && chosen->cycles <= other.cycles, "seed %u", seed);
        } while (next_picks(&program, picks));
        steps += staircase.steps.count;
    }
    cr_assert_gt(steps, 300);
}

Test(choice, the_local_search_alone_comes_close, .timeout = 240) {
    for (uint32_t seed = 0; seed < 8; seed++) {
        made_up_size size = {9, 6, 6, seed % 2 ? 9 : 3};
        made_up_program program = make_up_program(test_arena(), size, seed);
        ts_staircase exact = choose(&program, true, (ts_choice_limits){.proof = UINT32_MAX});
        ts_staircase found = choose(&program, true, (ts_choice_limits){.local_search = 3000000});
        cr_assert(exact.proven && !found.proven);
        cr_assert_eq(found.steps.items[0].bytes, exact.steps.items[0].bytes, "seed %u", seed);
        for (uint32_t i = 0; i < exact.steps.count; i++) {
            const ts_step *best = &exact.steps.items[i];
            cr_assert_leq((double)ts_staircase_within(&found, best->bytes)->cycles,
                          1.01 * (double)best->cycles, "seed %u", seed);
        }
    }
}

Test(choice, a_large_program_gives_one_sound_staircase, .timeout = 240) {
    made_up_program program = make_up_program(test_arena(), (made_up_size){80, 12, 8, 30}, 1);
    ts_choice_limits limits = {.local_search = 3000000, .proof = 100000};
    ts_staircase first = choose(&program, true, limits);
    ts_staircase second = choose(&program, true, limits);
    cr_assert(!first.proven && first.steps.count > 30);
    cr_assert_eq(first.steps.count, second.steps.count);
    for (uint32_t i = 0; i < first.steps.count; i++) {
        cr_assert_arr_eq(first.steps.items[i].picks, second.steps.items[i].picks,
                         80 * sizeof(uint32_t));
    }
    cr_assert_eq(ts_staircase_within(&first, UINT64_MAX)->cycles,
                 measure(&program, TS_NEW(test_arena(), uint32_t, 80), true).cycles);
}

Test(choice, more_budget_never_adds_to_the_exchange_or_the_total, .timeout = 240) {
    uint32_t passed_over = 0;
    for (uint32_t seed = 0; seed < 40; seed++) {
        made_up_program program = make_up_program(test_arena(), (made_up_size){6, 3, 4, 2}, seed);
        ts_staircase staircase = choose(&program, true, (ts_choice_limits){.proof = UINT32_MAX});
        const ts_step *before = staircase.steps.items;
        cr_assert_null(ts_staircase_take(&staircase, before->bytes - 1));
        for (uint32_t i = 0; i < staircase.steps.count; i++) {
            const ts_step *step = &staircase.steps.items[i];
            const ts_step *taken = ts_staircase_take(&staircase, step->bytes);
            cr_assert(taken->cycles <= before->cycles && taken->total <= before->total);
            cr_assert(taken == step || (taken == before && step->total > before->total));
            passed_over += taken != step;
            before = taken;
        }
    }
    cr_assert_gt(passed_over, 0);
}

static ts_candidate two_rows(uint32_t cycles, uint32_t first_words, uint32_t second_words) {
    ts_row *tiles = TS_NEW(test_arena(), ts_row, 2);
    tiles[0] = made_up_row(test_arena(), 0, first_words, 0, 0);
    tiles[1] = made_up_row(test_arena(), 0, second_words, 0, 0);
    return (ts_candidate){.rows = {.tile_count = 2, .tiles = tiles}, .cycles = cycles};
}

Test(choice, a_slower_and_larger_schedule_may_be_the_one_that_fits, .timeout = 240) {
    const ts_candidate either[] = {two_rows(100, 20, 2), two_rows(110, 2, 22)};
    const ts_candidate other = two_rows(100, 30, 4);
    ts_menu *menus = TS_NEW(test_arena(), ts_menu, 2);
    menus[0] = (ts_menu){.count = 2, .items = either};
    menus[1] = (ts_menu){.count = 1, .items = &other};
    made_up_program program = {made_up_workload(test_arena(), 2, 2), menus};
    ts_staircase staircase = choose(&program, true, TS_DEFAULT_CHOICE_LIMITS);
    cr_assert_eq(staircase.steps.count, 2);
    cr_assert(staircase.steps.items[0].bytes == 128 && staircase.steps.items[0].picks[0] == 1);
}

Test(choice, refuses_cycles_that_would_wrap, .timeout = 240) {
    const ts_candidate slow = two_rows(2000000000, 2, 2);
    ts_menu menus[3];
    ts_workload workload = made_up_workload(test_arena(), 3, 2);
    for (uint32_t p = 0; p < 3; p++) {
        menus[p] = (ts_menu){.count = 1, .items = &slow};
        workload.runs[p] = TS_MAX_RUNS;
    }
    ts_staircase staircase;
    ts_error error;
    cr_assert_not(ts_choose(test_arena(), test_machine(), &workload, menus, true,
                            TS_DEFAULT_CHOICE_LIMITS, &staircase, &error));
    ASSERT_CONTAINS(error.message, "phase 2");
}
