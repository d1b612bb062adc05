#include "viz/timeline/task.h"

#include <string.h>

static void hear_note(void *context, const char *text) {
    const ts_listener *outer = ((const ts_task *)context)->outer;
    if (outer && outer->note) {
        outer->note(outer->context, text);
    }
}

static void hear_progress(void *context, const char *work, double fraction) {
    ts_task *task = context;
    atomic_store(&task->percent, fraction < 0 ? -1 : (int)(fraction * 100));
    if (task->outer && task->outer->progress) {
        task->outer->progress(task->outer->context, work, fraction);
    }
}

static bool run_body(void *context, ts_error *error) {
    ts_task *task = context;
    return task->body(task->context, task->arena, error);
}

static void *run_thread(void *context) {
    ts_task *task = context;
    ts_arena_listen(task->arena, &task->listener);
    task->succeeded = ts_arena_guard(task->arena, run_body, task, &task->error);
    ts_arena_listen(task->arena, NULL);
    atomic_store(&task->done, true);
    return NULL;
}

bool ts_task_start(ts_task *task, ts_error *error) {
    task->listener =
        (ts_listener){hear_note, hear_progress, task, task->outer && task->outer->strict};
    atomic_store(&task->done, false);
    atomic_store(&task->percent, -1);
    task->arena = ts_arena_new();
    if (!task->arena) {
        return TS_FAIL(error, "out of memory");
    }
    int failure = pthread_create(&task->thread, NULL, run_thread, task);
    if (failure) {
        ts_arena_free(task->arena);
        task->arena = NULL;
        return TS_FAIL(error, "cannot start a thread: %s", strerror(failure));
    }
    task->running = true;
    return true;
}

bool ts_task_join(ts_task *task, bool wait) {
    if (task->running && (wait || atomic_load(&task->done))) {
        pthread_join(task->thread, NULL);
        task->running = false;
    }
    return !task->running;
}
