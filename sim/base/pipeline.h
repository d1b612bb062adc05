// Jobs on several threads, with their results in order.
//
// The calling thread produces jobs and consumes them, while workers do the work between. Few jobs
// are in flight, so memory follows the largest of them and not their number. Each job has an arena
// of its own, which all three steps may use. Running out of memory in any step is an error.
#ifndef TS_SIM_BASE_PIPELINE_H
#define TS_SIM_BASE_PIPELINE_H

#include "sim/base/arena.h"

enum {
    TS_MAX_THREADS = 1024
};

typedef struct {
    uint32_t threads; // 0 for all cores. With 1, no thread is started.
    bool keep_arenas; // consumed jobs live as long as the caller's arena, instead of being freed
    bool any_order;   // consume each job when it is done, so that none waits for a slow one
    void *context;
    ts_next (*produce)(void *context, ts_arena *job_arena, void **job, ts_error *error);
    // Runs on any thread, so it must change nothing that jobs share.
    bool (*work)(void *context, ts_arena *job_arena, void *job, ts_error *error);
    // May be NULL.
    bool (*consume)(void *context, ts_arena *job_arena, void *job, ts_error *error);
} ts_pipeline;

// Stops at the first job that fails in any step. Unless any_order is set, all before it are
// consumed first, so the outcome does not depend on the threads. `produce` and `consume` may also
// allocate in `arena`.
TS_API bool ts_pipeline_run(ts_arena *arena, const ts_pipeline *pipeline, ts_error *error);

// How many cores this process may use.
TS_API uint32_t ts_core_count(void);

#endif
