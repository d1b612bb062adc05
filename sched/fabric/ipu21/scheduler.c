#include "sched/fabric/ipu21/scheduler.h"

#include "sched/fabric/ipu21/job.h"
#include "sched/fabric/ipu21/policies/policies.h"
#include "sched/fabric/ipu21/search/search.h"

static bool run_policy(ts_placer *placer, const ts_policy *policy, ts_error *error) {
    const char *path = policy->plugin->path;
    ts_job_open(placer, policy, path != NULL);
    return (ts_job_run(&placer->base, error) && ts_job_conclude(placer, path != NULL, error)) ||
           (path && TS_FAIL_AT(error, "plugin %s", path));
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
    int32_t ordinary_cycles = placer->base.job.cycles(&placer->base.job);
    return run_policy(placer, &paired, error) &&
           (placer->base.job.cycles(&placer->base.job) < ordinary_cycles ||
            run_policy(placer, &ordinary, error));
}

static bool schedule_by_plugin(ts_arena *arena, ts_placer *placer, const ts_policy *policy,
                               ts_schedule *schedule, ts_error *error) {
    bool tries_both = policy->widths == TS_WIDTHS_AUTO && !policy->plugin->path &&
                      ts_anything_pairs(placer->base.job.phase);
    if (!(tries_both ? run_at_better_widths : run_policy)(placer, policy, error)) {
        return false;
    }
    ts_job_take(arena, placer, schedule);
    return true;
}

static bool by_policy(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    if (!policy->plugin->schedule) {
        return ts_ipu21_best(arena, machine, phase, policy, schedule, error);
    }
    if (policy->plugin->schedule == ts_policy_automatic) {
        return ts_ipu21_automatic(arena, machine, phase, policy, schedule, error);
    }
    ts_arena *scratch = ts_arena_child(arena);
    ts_form form = ts_form_as_given(phase);
    ts_placer *placer = ts_placer_new(scratch, machine, &form, policy->proven);
    bool scheduled = schedule_by_plugin(arena, placer, policy, schedule, error);
    ts_arena_free(scratch);
    return scheduled;
}

static bool in_order(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                     ts_error *error) {
    ts_given_pieces given = {.pieces = pieces, .count = count};
    return ts_ipu21_given(arena, machine, phase, &given, schedule, error);
}

static bool at_times(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                     ts_error *error) {
    ts_given_pieces given = {.pieces = pieces, .count = count, .timed = true};
    return ts_ipu21_given(arena, machine, phase, &given, schedule, error);
}

const ts_scheduler ts_scheduler_ipu21 = {
    .by_policy = by_policy,
    .trades = ts_ipu21_trades,
    .ordered = in_order,
    .timed = at_times,
    .bound = ts_ipu21_bound,
};
