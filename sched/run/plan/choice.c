#include "sched/run/plan/search.h"

#include "sim/base/search.h"

#include <assert.h>
#include <string.h>

static uint32_t steps_within(const ts_staircase *staircase, uint64_t budget) {
    uint32_t count = 0;
    TS_FIRST_WHERE(count, 0, staircase->steps.count, staircase->steps.items[count].bytes > budget);
    return count;
}

const ts_step *ts_staircase_within(const ts_staircase *staircase, uint64_t budget) {
    uint32_t count = steps_within(staircase, budget);
    return count ? &staircase->steps.items[count - 1] : NULL;
}

const ts_step *ts_staircase_take(const ts_staircase *staircase, uint64_t budget) {
    const ts_step *taken = NULL;
    for (uint32_t i = 0, count = steps_within(staircase, budget); i < count; i++) {
        const ts_step *step = &staircase->steps.items[i];
        taken = !taken || step->total <= taken->total ? step : taken;
    }
    return taken;
}

void ts_search_set(ts_search *search, uint32_t phase, uint32_t option) {
    uint32_t old = search->chosen[phase];
    if (old == option) {
        return;
    }
    if (old != TS_NONE) {
        ts_tile_storage_change(&search->storage, old, -1);
        search->cycles -= search->storage.cycles[old];
    }
    if (option != TS_NONE) {
        ts_tile_storage_change(&search->storage, option, 1);
        search->cycles += search->storage.cycles[option];
    }
    search->chosen[phase] = option;
}

uint32_t ts_search_record(ts_search *search) {
    const ts_tile_storage *storage = &search->storage;
    ts_staircase *staircase = &search->staircase;
    ts_step step = {.tile = ts_tile_storage_fullest(storage), .cycles = search->cycles};
    step.bytes = (uint64_t)storage->bytes[step.tile];
    const ts_step *rival = ts_staircase_within(staircase, step.bytes);
    if (rival && rival->cycles <= step.cycles) {
        return step.tile;
    }
    TS_RESERVE(search->arena, &staircase->steps, staircase->steps.count + 1);
    ts_step *steps = staircase->steps.items;
    assert(steps);
    // The steps from `at` to `end` are no smaller and no faster.
    uint32_t at = steps_within(staircase, step.bytes - 1);
    uint32_t end = at;
    while (end < staircase->steps.count && steps[end].cycles >= step.cycles) {
        end++;
    }
    step.picks = end > at ? steps[at].picks : TS_NEW(search->arena, uint32_t, storage->phase_count);
    for (uint32_t p = 0; p < storage->phase_count; p++) {
        step.picks[p] = search->chosen[p] - storage->first_option[p];
    }
    memmove(&steps[at + 1], &steps[end], (staircase->steps.count - end) * sizeof *steps);
    staircase->steps.count += 1 - (end - at);
    steps[at] = step;
    search->finds++;
    return step.tile;
}

// Differences of weighted cycles must fit in a signed word.
static bool check_cycles(const ts_workload *workload, const ts_menu *menus, ts_error *error) {
    uint64_t most = 0;
    for (uint32_t p = 0; p < workload->capture.phase_count; p++) {
        most += (uint64_t)menus[p].items[menus[p].count - 1].cycles * workload->runs[p];
        if (most >> 62) {
            return TS_FAIL(error, "phase %u: the program could last more than 2^62 cycles",
                           workload->capture.phases[p].number);
        }
    }
    return true;
}

// As ts_program_time would find it, without a layout. UINT64_MAX stands for anything larger too.
static uint64_t total_cycles(ts_search *search, const ts_machine *machine,
                             const ts_workload *workload, const ts_menu *menus,
                             const uint32_t *picks) {
    const ts_tile_storage *storage = &search->storage;
    for (uint32_t p = 0; p < storage->phase_count; p++) {
        ts_search_set(search, p, storage->first_option[p] + picks[p]);
    }
    uint64_t total = search->cycles;
    for (uint32_t p = 0; p < storage->phase_count; p++) {
        const ts_row *rows = menus[p].items[picks[p]].rows.tiles;
        const uint32_t *compute = &workload->compute_cycles[(size_t)p * storage->tile_count];
        uint64_t last_arrival = 0;
        for (uint32_t tile = 0; tile < storage->tile_count; tile++) {
            uint64_t words = rows[tile].patch_count +
                             ts_tile_storage_patched_words(storage, search->chosen[p], tile);
            last_arrival = TS_MAX(last_arrival, compute[tile] + words * machine->patch_cycles);
        }
        uint64_t barriers = 0;
        if (__builtin_mul_overflow(last_arrival + machine->sync_cycles, workload->runs[p],
                                   &barriers) ||
            __builtin_add_overflow(total, barriers, &total)) {
            return UINT64_MAX;
        }
    }
    return total;
}

bool ts_choose(ts_arena *arena, const ts_machine *machine, const ts_workload *workload,
               const ts_menu *menus, bool sharing, ts_choice_limits limits, ts_staircase *staircase,
               ts_error *error) {
    if (!check_cycles(workload, menus, error)) {
        return false;
    }
    uint32_t phase_count = workload->capture.phase_count;
    ts_arena *scratch = ts_arena_child(arena);
    ts_search search = {.arena = scratch,
                        .storage = ts_tile_storage_new(scratch, workload, menus, sharing),
                        .chosen = TS_NEW(scratch, uint32_t, phase_count)};
    // The two ends, which every plan must match: the smallest rows, and the fastest.
    for (uint32_t p = 0; p < phase_count; p++) {
        search.chosen[p] = TS_NONE;
        ts_search_set(&search, p, search.storage.first_option[p] + ts_menu_smallest(&menus[p]));
    }
    ts_search_record(&search);
    for (uint32_t p = 0; p < phase_count; p++) {
        ts_search_set(&search, p, search.storage.first_option[p]);
    }
    ts_search_record(&search);
    ts_search_locally(&search, limits.local_search);

    *staircase = (ts_staircase){.proven = ts_search_exhaustively(&search, limits.proof)};
    for (uint32_t i = 0; i < search.staircase.steps.count; i++) {
        ts_step step = search.staircase.steps.items[i];
        step.picks = TS_COPY(arena, uint32_t, step.picks, phase_count);
        step.total = total_cycles(&search, machine, workload, menus, step.picks);
        *TS_PUSH(arena, &staircase->steps) = step;
    }
    ts_arena_free(scratch);
    return true;
}
