// Runs a capture's phases in parallel as they are read, and reports them in the capture's order.
#ifndef TS_SCHED_RUN_BATCH_H
#define TS_SCHED_RUN_BATCH_H

#include "sched/run/source.h"

typedef struct {
    const ts_machine *machine;
    const char *capture; // a path
    ts_read_options read;
    uint32_t source_count; // each phase runs once for each source
    const ts_source *sources;
    ts_run_options run;
    uint32_t threads; // 0 for all cores

    // Called on the calling thread, with a result for each source. They and the phase live in
    // `phase_arena`, which is freed after the call unless `keep` makes it last as the caller's
    // does.
    bool (*report)(void *context, ts_arena *phase_arena, const ts_phase *phase,
                   const ts_result *results, ts_error *error);
    bool keep;
    // Optional: told at the start and after each report how much of the capture is done, from 0 to
    // 1, or a negative number if that is unknown.
    void (*progress)(void *context, double fraction);
    void *context;
} ts_batch;

TS_API bool ts_batch_run(ts_arena *arena, const ts_batch *batch, ts_error *error);

#endif
