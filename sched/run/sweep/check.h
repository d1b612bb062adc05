// Rechecks a saved sweep.
#ifndef TS_SCHED_RUN_SWEEP_CHECK_H
#define TS_SCHED_RUN_SWEEP_CHECK_H

#include "sched/run/sweep/manifest.h"

typedef TS_VECTOR(const char *) ts_messages;

typedef struct {
    ts_messages differences;
    ts_messages absent_inputs; // no difference: sweeps travel without their inputs
    uint32_t files, points;    // that were checked
} ts_sweep_check;

// Whether the files that only measuring can make still have their hashes. The error names one
// that does not.
TS_API bool ts_sweep_is_intact(ts_arena *arena, const char *folder, const ts_manifest *manifest,
                               ts_error *error);

// Verifies every hash, and works out the frontiers and the medians again.
TS_API ts_sweep_check ts_sweep_recheck(ts_arena *arena, const char *folder,
                                       const ts_manifest *manifest);

#endif
