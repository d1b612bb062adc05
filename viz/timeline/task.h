// Work on a thread of its own, so that a window never waits for it.
#ifndef TS_VIZ_TIMELINE_TASK_H
#define TS_VIZ_TIMELINE_TASK_H

#include "sim/base/listener.h"

#include <pthread.h>
#include <stdatomic.h>

// Set the first three fields, and zero the rest.
typedef struct {
    // Runs in a new, guarded arena, which is the caller's to free once the task has ended.
    bool (*body)(void *context, ts_arena *arena, ts_error *error);
    void *context;
    const ts_listener *outer; // hears the body's notes and progress too; may be NULL

    ts_arena *arena;
    bool running; // from the start until it is joined
    bool succeeded;
    ts_error error;
    pthread_t thread;
    ts_listener listener;
    atomic_bool done;
    atomic_int percent; // of the work that the body last told of, or -1
} ts_task;

bool ts_task_start(ts_task *task, ts_error *error);

// Returns whether it has ended. With `wait`, it has.
bool ts_task_join(ts_task *task, bool wait);

#endif
