#include "sched/fabric/ipu21/search/search.h"

#include "sched/fabric/ipu21/job.h"
#include "sched/fabric/ipu21/policies/policies.h"
#include "sched/fabric/ipu21/policies/streams.h"
#include "sched/fabric/ipu21/scheduler.h"
#include "sched/fabric/ipu21/search/explore.h"
#include "sched/fabric/ipu21/search/improve.h"
#include "sim/base/listener.h"

enum {
    TIGHTENING_PER_END = 3, // work for each step of effort
    LEAST_ENDS = 32768,
    LARGE_PHASE = 16384, // destinations
};

// Lists the settings that `widths` stands for, leaving out those that come to the same.
static uint32_t distinct_widths(const ts_phase *phase, ts_widths widths, ts_widths list[3]) {
    if (widths != TS_WIDTHS_AUTO) {
        list[0] = widths;
        return 1;
    }
    uint32_t pairable = 0;
    uint32_t captured = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        pairable += ts_width_under(phase, &phase->transfers[t], TS_WIDTHS_PAIRED) == TS_PAIRED;
        captured += ts_width_under(phase, &phase->transfers[t], TS_WIDTHS_CAPTURED) == TS_PAIRED;
    }
    list[0] = TS_WIDTHS_ORDINARY;
    list[1] = TS_WIDTHS_PAIRED;
    list[2] = TS_WIDTHS_CAPTURED;
    return 1 + (pairable > 0) + (captured > 0 && captured < pairable);
}

// Larger rows than those of the plain schedule must save a quarter of its cycles.
static const ts_kept *worth_its_rows(const ts_front *front, const ts_exploration *e) {
    const ts_kept *fastest = ts_front_pick(front, 0);
    bool saves_enough = fastest->schedule.cycles <= e->plain_cycles - e->plain_cycles / 4;
    return saves_enough ? fastest : ts_front_pick(front, e->plain_row_bytes);
}

static bool take(ts_front *front, const ts_kept *kept, ts_schedule *schedule) {
    ts_front_keep_only(front, kept);
    *schedule = ts_kept_schedule(kept);
    return true;
}

static bool automatic_at(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_exploration e = ts_exploration_new(arena, scratch, machine, phase, policy->proven);
    ts_explore(&e, policy->widths);
    ts_front *front = ts_exploration_end(&e);
    bool found = front->kept.count ? take(front, worth_its_rows(front, &e), schedule)
                                   : TS_FAIL(error, "%s", e.error.message);
    ts_arena_free(scratch);
    return found;
}

bool ts_ipu21_automatic(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    ts_widths list[3];
    bool tries_both = distinct_widths(phase, policy->widths, list) > 1;
    ts_policy own = *policy;
    own.widths = list[0];
    if (!automatic_at(arena, machine, phase, &own, schedule, error)) {
        return false;
    }
    ts_schedule paired;
    own.widths = TS_WIDTHS_PAIRED;
    if (tries_both && automatic_at(arena, machine, phase, &own, &paired, error) &&
        paired.cycles < schedule->cycles) {
        *schedule = paired;
    }
    return true;
}

// Waves longer than the longest stream all give the same schedule, so only one of them is tried.
static void try_named_policies(ts_exploration *e, ts_widths widths) {
    ts_arena *scratch = ts_arena_child(e->arena);
    ts_placer *placer = ts_placer_new(scratch, e->machine, e->given, e->proven);
    // Whole streams as the capture lists them are slow, but often have the smallest rows.
    ts_job *job = ts_job_open(placer, &(ts_policy){.widths = widths}, false);
    ts_arena *arena = ts_job_arena(job);
    ts_batches streams = ts_streams_waves(arena, ts_streams_find(arena, job), UINT32_MAX);
    uint32_t longest = 0;
    for (uint32_t s = 0; s < streams.count; s++) {
        longest = TS_MAX(longest, streams.items[s].stream_words);
    }
    ts_batches_place(job, streams);
    ts_front_offer(&e->placed, placer);
    ts_policy last = {0};
    for (uint32_t i = 0; i < TS_STANDARD_POLICIES; i++) {
        ts_policy policy;
        if (!ts_policy_find(scratch, ts_standard_policy(i), &policy, &e->error)) {
            continue;
        }
        policy.widths = widths;
        bool repeats =
            policy.wave_words && policy.family == last.family && last.wave_words >= longest;
        if (!repeats && policy.plugin->schedule != ts_policy_automatic) {
            ts_report_progress(scratch, "trying the named policies",
                               (double)i / TS_STANDARD_POLICIES);
            policy.plugin->schedule(ts_job_open(placer, &policy, false));
            ts_front_offer(&e->placed, placer);
        }
        last = policy;
    }
    ts_arena_free(scratch);
}

// The effort goes where program cycles can be won: a large phase gets half of it unless it repeats,
// and a small one that repeats gets it three times. Any phase gets an eighth if it is close to its
// bound, or if the gap filler has beaten the placer by a tenth.
static uint32_t steps_for(const ts_exploration *e, const ts_policy *policy) {
    const ts_phase *phase = &e->given->phase;
    const ts_kept *start = ts_front_pick(&e->placed, 0);
    uint32_t placed = start->schedule.cycles;
    bool large = phase->destination_count > LARGE_PHASE;
    uint64_t eighths = phase->iterations > 1 ? (large ? 8 : 24) : (large ? 4 : 8);
    if (ts_close_to_goal(e, placed) || ts_explored_cycles(e) < placed - placed / 10) {
        eighths = 1;
    }
    uint64_t steps = (policy->effort * eighths + 7) / 8;
    // A rewritten form may be far larger than the phase.
    uint64_t allowed = 4 * ((uint64_t)phase->destination_count + LARGE_PHASE);
    uint64_t size = start->form->phase.destination_count;
    return (uint32_t)TS_MIN(size > allowed ? steps * allowed / size : steps, UINT32_MAX);
}

static bool has_trade_at(const ts_front *front, uint32_t row_bytes) {
    return front->kept.count && ts_front_pick(front, row_bytes)->row_bytes == row_bytes;
}

// A limit that is exactly a trade's largest row gives that trade, which is how one is reproduced.
static bool limit_needs_a_search(const ts_exploration *e, uint32_t limit) {
    return limit && e->placed.kept.items[0].row_bytes > limit && !has_trade_at(&e->placed, limit) &&
           !has_trade_at(&e->filled, limit);
}

// Returns the cycles that no rows at all can beat.
static uint32_t search(ts_exploration *e, const ts_policy *policy, bool all_trades) {
    const ts_phase *phase = &e->given->phase;
    ts_bound bound = ts_ipu21_bound(e->arena, e->machine, phase, policy->widths);
    uint64_t ends = TS_MAX((uint64_t)phase->transfer_count * 2, LEAST_ENDS);
    e->goal = TS_MAX(ts_bound_for_policies(bound).cycles, 1);
    e->tightening = 1 + policy->effort * ends * TIGHTENING_PER_END;
    ts_widths list[3];
    uint32_t count = distinct_widths(phase, policy->widths, list);
    for (uint32_t i = count; i-- > 0;) {
        try_named_policies(e, list[i]);
        ts_explore(e, list[i]);
    }
    if (e->placed.kept.count == 0) {
        return bound.cycles;
    }
    uint32_t steps = steps_for(e, policy);
    // A great effort that meets the bound early need not all be spent on the rows.
    ts_improvement request = {e->machine,
                              policy,
                              (int32_t)e->goal,
                              steps,
                              TS_MIN(steps, TS_DEFAULT_EFFORT),
                              all_trades || policy->max_row_bytes,
                              0};
    ts_improve(e->arena, &e->placed, &request);
    if (!all_trades && limit_needs_a_search(e, policy->max_row_bytes)) {
        request.all_trades = false;
        request.max_row_bytes = policy->max_row_bytes;
        ts_improve(e->arena, &e->placed, &request);
    }
    return bound.cycles;
}

bool ts_ipu21_best(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                   const ts_policy *policy, ts_schedule *schedule, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_exploration e = ts_exploration_new(arena, scratch, machine, phase, policy->proven);
    uint32_t bound = search(&e, policy, false);
    ts_front *front = ts_exploration_end(&e);
    bool found = front->kept.count || TS_FAIL(error, "%s", e.error.message);
    if (found) {
        take(front, ts_front_pick(front, policy->max_row_bytes), schedule);
        schedule->stopped_at_bound = schedule->cycles <= bound;
    }
    ts_arena_free(scratch);
    return found;
}

bool ts_ipu21_trades(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_policy *policy, ts_schedules *trades, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_exploration e = ts_exploration_new(arena, scratch, machine, phase, policy->proven);
    search(&e, policy, true);
    const ts_front *front = ts_exploration_end(&e);
    ts_schedule *schedules = TS_NEW(arena, ts_schedule, front->kept.count);
    for (uint32_t i = 0; i < front->kept.count; i++) {
        schedules[i] = ts_kept_schedule(&front->kept.items[i]);
    }
    *trades = (ts_schedules){front->kept.count, schedules};
    ts_arena_free(scratch);
    return trades->count > 0 || TS_FAIL(error, "%s", e.error.message);
}
