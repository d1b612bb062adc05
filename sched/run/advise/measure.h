// Schedules and replays changed phases, in parallel, and each distinct one only once.
#ifndef TS_SCHED_RUN_ADVISE_MEASURE_H
#define TS_SCHED_RUN_ADVISE_MEASURE_H

#include "sched/policy.h"
#include "sched/run/advise/placement.h"

// Of one run of a phase.
typedef struct {
    bool passes;   // false also for a trial that was skipped
    bool modelled; // as in ts_verdict
    uint32_t cycles;
    uint32_t patch_words;    // of the tile with the most
    uint32_t endpoint_items; // as in ts_bound
} ts_phase_score;

typedef struct {
    const ts_placement *placement;
    uint32_t phase; // an index
    ts_spare_rule rule;
    // An optional trial is skipped once the work has reached its limit, or if its lower bound is
    // too little below `to_beat` to be worth the work.
    bool optional;
    uint32_t to_beat;
    ts_phase_score result;
} ts_phase_trial;

typedef struct {
    uint64_t hash;
    uint32_t next; // in its bucket, or TS_NONE
    ts_phase_score result;
} ts_remembered_phase;

// Start with the first three members, and zero the rest.
typedef struct {
    ts_arena *arena;
    const ts_policy *policy;
    uint32_t threads;
    // In transfers and destinations scheduled. It is counted, not timed, so that results repeat.
    uint64_t work, work_limit;
    double cycles_per_work; // the program cycles that a trial must be able to save
    uint32_t *buckets;
    TS_VECTOR(ts_remembered_phase) remembered;
} ts_measurer;

// Fills in each trial's result. `what` names the work, for the progress bar.
bool ts_measure_trials(ts_measurer *measurer, const char *what, ts_phase_trial *trials,
                       uint32_t count, ts_error *error);

#endif
