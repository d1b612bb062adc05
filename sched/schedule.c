#include "sched/schedule.h"

#include "sched/encode/encoder.h"
#include "sched/plugin/job.h"
#include "sched/policies/policies.h"
#include "sched/search/search.h"

#include <assert.h>

// Encodes what is placed, and copies it out of the placer's memory.
static void take_schedule(ts_arena *arena, ts_placer *placer, ts_schedule *schedule) {
    const ts_phase *phase = placer->job.phase;
    *schedule = (ts_schedule){
        .piece_count = placer->pieces.count,
        .pieces = ts_placer_pieces(arena, placer),
        .stopped_at_bound = placer->stopped_at_bound,
        .cycles = (uint32_t)ts_agendas_cycles(placer->agendas, phase->tile_count),
    };
    ts_encoder encoder = {.scratch = placer->arena, .phase = phase, .motions = &placer->motions};
    uint32_t stuck = ts_encoder_rows(&encoder, arena, placer->agendas, &schedule->rows);
    assert(stuck == TS_NONE); // the placer leaves room for an encoding
    (void)stuck;
}

static bool conclude(ts_placer *placer, bool checked, ts_error *error) {
    if (placer->failed) {
        *error = placer->error;
        return false;
    }
    return !checked || ts_progress_complete(placer->arena, &placer->progress, placer->pieces.items,
                                            placer->pieces.count, error);
}

static bool run_policy(ts_placer *placer, const ts_policy *policy, ts_error *error) {
    const char *path = policy->plugin->path;
    ts_job *job = ts_job_open(placer, policy, path != NULL);
    if (!policy->plugin->schedule(job)) {
        job->fail(job, "it failed, and did not say why");
    }
    return conclude(placer, path != NULL, error) || (path && TS_FAIL_AT(error, "plugin %s", path));
}

// A policy that only orders transfers chooses its widths by trying both.
static bool run_at_better_widths(ts_placer *placer, const ts_policy *policy, ts_error *error) {
    ts_policy ordinary = *policy;
    ts_policy paired = *policy;
    ordinary.widths = TS_WIDTHS_ORDINARY;
    paired.widths = TS_WIDTHS_PAIRED;
    if (!run_policy(placer, &ordinary, error)) {
        return false;
    }
    int32_t ordinary_cycles = placer->job.cycles(&placer->job);
    return run_policy(placer, &paired, error) &&
           (placer->job.cycles(&placer->job) < ordinary_cycles ||
            run_policy(placer, &ordinary, error));
}

bool ts_schedule_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_placer *placer = ts_placer_new(scratch, machine, phase);
    bool chooses_widths = policy->plugin->path || policy->plugin->schedule == ts_policy_best;
    bool tries_both =
        policy->widths == TS_WIDTHS_AUTO && !chooses_widths && ts_anything_pairs(phase);
    bool placed = tries_both ? run_at_better_widths(placer, policy, error)
                             : run_policy(placer, policy, error);
    if (placed) {
        take_schedule(arena, placer, schedule);
    }
    ts_arena_free(scratch);
    return placed;
}

bool ts_schedule_trades(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedules *trades, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_placer *placer = ts_placer_new(scratch, machine, phase);
    ts_front front = ts_search(placer, policy, false, &placer->stopped_at_bound);
    ts_schedule *schedules = TS_NEW(arena, ts_schedule, front.kept.count);
    for (uint32_t i = 0; i < front.kept.count; i++) {
        ts_front_restore(&front.kept.items[i], placer);
        take_schedule(arena, placer, &schedules[i]);
    }
    *trades = (ts_schedules){front.kept.count, schedules};
    bool found = conclude(placer, false, error);
    ts_arena_free(scratch);
    return found;
}

bool ts_schedule_ordered(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                         ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_placer *placer = ts_placer_new(scratch, machine, phase);
    const ts_policy any_width = {.widths = TS_WIDTHS_AUTO};
    ts_job *job = ts_job_open(placer, &any_width, true);
    for (uint32_t p = 0; p < count; p++) {
        job->place(job, &pieces[p]);
    }
    bool placed = conclude(placer, true, error);
    if (placed) {
        take_schedule(arena, placer, schedule);
    }
    ts_arena_free(scratch);
    return placed;
}
