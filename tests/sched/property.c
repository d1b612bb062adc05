// Seeded random phases on random machines, scheduled in every way and judged by the plain
// simulator.
#include "sched/bound.h"
#include "sched/fabric/ipu21/fill/filler.h"
#include "sched/meaning/rewrite.h"
#include "sched/timing/timing.h"
#include "sim/fabric/replay.h"
#include "sim/io/number.h"
#include "tests/sched/support.h"
#include "tests/twin/random_phase.h"

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    ts_phase phase;
    uint32_t seed;
    bool proven;
} trial;

typedef enum {
    RANDOM,
    CROWDED,
    FORWARDING,
} phase_kind;

static trial trial_of(phase_kind kind, uint32_t seed) {
    trial t = {.arena = ts_arena_child(test_arena()), .seed = seed, .proven = seed % 5 < 2};
    t.machine = seed % 3 == 0 ? random_ipu21(t.arena, seed) : test_machine();
    t.phase = kind == RANDOM    ? random_phase(t.arena, t.machine, seed)
              : kind == CROWDED ? crowded_phase(t.arena, seed)
                                : forwarding_phase(t.arena, t.machine, seed);
    t.phase.unpairable = !t.machine->ipu21.pairing;
    return t;
}

// The rows pass, use no unproven pattern where that is asked, and do not beat the bounds.
static void check_rows(const trial *t, const ts_schedule *schedule, ts_widths widths,
                       const char *label) {
    assert_passes_on(t->arena, t->machine, &t->phase, schedule, label);
    if (t->proven) {
        ts_verdict verdict;
        ts_error error;
        cr_assert(ts_replay(t->arena, t->machine, &t->phase, &schedule->rows,
                            &(ts_replay_options){.proven = true}, &verdict, &error));
        cr_assert_eq(verdict.status, TS_PASS, "%s: it is not proven", label);
    }
    ts_bound bound = ts_bound_for_policies(ts_lower_bound(t->arena, t->machine, &t->phase, widths));
    cr_assert(bound.endpoint_items <= bound.cycles && bound.cycles <= schedule->cycles,
              "%s: %u cycles beat the bound of %u, whose tile %s", label, schedule->cycles,
              bound.cycles, bound.reason);
    cr_assert_leq(ts_lower_bound(t->arena, t->machine, &t->phase, TS_WIDTHS_AUTO).cycles,
                  bound.cycles, "%s", label);
}

static ts_schedule from_pieces(const trial *t, const ts_piece *pieces, uint32_t count, bool timed) {
    ts_schedule schedule;
    ts_error error;
    cr_assert(ts_schedule_pieces(t->arena, t->machine, &t->phase,
                                 &(ts_given_pieces){pieces, count, timed, t->proven}, &schedule,
                                 &error),
              "seed %u: %s", t->seed, error.message);
    return schedule;
}

static ts_timing through_a_file(const trial *t, const ts_schedule *schedule) {
    ts_csv_writer csv = {.output = ts_output_memory(t->arena)};
    ts_timing_write_header(&csv);
    ts_timing_write(&csv, &t->phase, schedule->pieces, schedule->piece_count);
    ts_input *input = NULL;
    ts_timing_file *file = NULL;
    ts_timing timing;
    ts_error error;
    cr_assert(ts_input_open_memory(t->arena, "timing.csv",
                                   ts_bytes_of(ts_output_bytes(csv.output, NULL)), &input,
                                   &error) &&
                  ts_timing_read(t->arena, input, &(ts_selection){0}, &file, &error) &&
                  ts_timing_find(file, t->arena, &t->phase, TS_WIDTHS_CAPTURED, &timing, &error),
              "seed %u: %s", t->seed, error.message);
    return timing;
}

// The pieces give the same rows again by time, and by order at least rows that pass.
static void check_policy(const trial *t, const char *name, ts_widths widths) {
    const char *label =
        ts_format(t->arena, "seed %u, %s, %s", t->seed, name, ts_widths_name(widths));
    bool explores = strcmp(name, "best") == 0 || strcmp(name, "automatic") == 0;
    ts_policy policy = policy_named(name, widths);
    policy.effort = 2;
    policy.proven = t->proven;
    ts_schedule schedule;
    ts_error error;
    cr_assert(ts_schedule_policy(t->arena, t->machine, &t->phase, &policy, &schedule, &error));
    check_rows(t, &schedule, widths, label);

    ts_timing timing = explores ? through_a_file(t, &schedule)
                                : (ts_timing){true, schedule.piece_count, schedule.pieces};
    ts_schedule again = from_pieces(t, timing.pieces, timing.piece_count, true);
    cr_assert(!again.clash && same_rows(&schedule.rows, &again.rows), "%s: by time", label);
    again = from_pieces(t, timing.pieces, timing.piece_count, false);
    if (explores) {
        assert_passes_on(t->arena, t->machine, &t->phase, &again, label);
    } else {
        cr_assert(same_rows(&schedule.rows, &again.rows), "%s: by order", label);
    }
}

static void check_policies(phase_kind kind, uint32_t seeds) {
    static const char *const others[] = {"stream-1", "stream-7", "balanced-1", "balanced-7"};
    for (uint32_t seed = 0; seed < test_seeds(seeds); seed++) {
        trial t = trial_of(kind, seed);
        for (uint32_t p = 1 + seed % 3; p < TS_STANDARD_POLICIES + TS_COUNT(others); p += 3) {
            check_policy(&t,
                         p < TS_STANDARD_POLICIES ? ts_standard_policy(p)
                                                  : others[p - TS_STANDARD_POLICIES],
                         (ts_widths)((seed + p) % 4));
        }
        check_policy(&t, "automatic", (ts_widths)(seed % 4));
        check_policy(&t, "best", seed % 2 ? TS_WIDTHS_AUTO : (ts_widths)(seed / 2 % 3));
        ts_arena_free(t.arena);
    }
}

Test(property, every_policy_passes_random_phases, .timeout = 600) {
    check_policies(RANDOM, 45);
}

Test(property, every_policy_passes_crowded_phases, .timeout = 600) {
    check_policies(CROWDED, 60);
}

Test(property, every_policy_passes_forwarding_phases, .timeout = 600) {
    check_policies(FORWARDING, 60);
}

// Returns whether the gap filler took the form too.
static bool check_form(const trial *t, const ts_form *form, ts_widths widths, const char *name) {
    const char *label = ts_format(t->arena, "seed %u, %s", t->seed, name);
    uint32_t count = form->phase.transfer_count;
    ts_piece *pieces = TS_NEW(t->arena, ts_piece, count);
    ts_error error;
    cr_assert(ts_phase_validate(t->machine, &form->phase, &error), "%s: %s", label, error.message);
    if (count == 0) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const ts_transfer *transfer = &form->phase.transfers[i];
        pieces[i] = (ts_piece){
            .transfer = i,
            .words = transfer->words,
            .width = ts_width_under(&form->phase, transfer, ts_form_widths(form, widths))};
    }
    ts_schedule schedule =
        from_pieces(t, ts_form_pieces(t->arena, form, pieces, count), count, false);
    check_rows(t, &schedule, widths, label);
    if (!ts_can_fill(t->arena, form, ts_form_widths(form, widths))) {
        return false;
    }
    ts_filling *filling = ts_fill_gaps(t->arena, t->machine, &form->phase, t->proven, 100000);
    cr_assert_not_null(filling, "%s", label);
    ts_filling_tighten(filling, 0, t->seed % 2 ? 20000 : 0);
    count = filling->pieces.count;
    schedule =
        from_pieces(t, ts_form_pieces(t->arena, form, filling->pieces.items, count), count, true);
    check_rows(t, &schedule, widths, ts_format(t->arena, "%s, filled", label));
    cr_assert_eq(schedule.cycles, (uint32_t)filling->cycles, "%s", label);
    return true;
}

// A policy keeps only the fastest form, so here each is scheduled for its own sake. These are also
// the merged, short-cut and dropped transfers that must not beat the bound.
Test(property, every_form_means_the_same, .timeout = 600) {
    uint32_t short_cuts = 0;
    uint32_t merges = 0;
    uint32_t pipelines = 0;
    uint32_t fillings = 0;
    for (uint32_t seed = 0; seed < test_seeds(240); seed++) {
        trial t = trial_of(seed % 8 < 2 ? (phase_kind)(seed % 8) : FORWARDING, seed);
        ts_widths widths = seed % 7 < 4 ? TS_WIDTHS_ORDINARY
                           : seed % 2   ? TS_WIDTHS_PAIRED
                                        : TS_WIDTHS_CAPTURED;
        ts_form forms[4] = {ts_form_as_given(&t.phase)};
        ts_form *form = forms;
        fillings += check_form(&t, form, widths, "as given");
        if (!ts_motions_find(t.arena, form).any_patched) {
            if (ts_form_short_cut(t.arena, t.machine, &t.phase, widths, form + 1)) {
                fillings += check_form(&t, ++form, widths, "short cuts");
                short_cuts++;
            }
            if (ts_form_merge(t.arena, t.machine, form, widths, form + 1)) {
                fillings += check_form(&t, ++form, widths, "merged");
                merges++;
            }
            if (ts_form_pipeline(t.arena, t.machine, form, widths, 16 << seed % 3, form + 1)) {
                fillings += check_form(&t, ++form, widths, "pipelined");
                pipelines++;
            }
        }
        ts_arena_free(t.arena);
    }
    cr_assert(short_cuts > 80 && merges > 40 && pipelines > 40 && fillings > 150, "%u %u %u %u",
              short_cuts, merges, pipelines, fillings);
}
