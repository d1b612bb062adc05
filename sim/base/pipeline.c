// For sched_getaffinity.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)

#include "sim/base/pipeline.h"

#include "sim/base/listener.h"
#include "sim/base/vector.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum {
    SLOTS_PER_THREAD = 32,
    TRIFLING_BYTES = 32 << 20,
};

typedef struct runner runner;

typedef struct {
    runner *owner;
    ts_arena *arena;
    void *job;
    bool finished, failed;
    size_t bytes; // that a worker left in the arena
    ts_error error;
} slot;

// Jobs are numbered as they are produced, and job n has the slot that ring[n % slot_count] names.
struct runner {
    const ts_pipeline *pipeline;
    ts_arena *arena;
    slot *slots;
    uint32_t *ring;
    uint32_t slot_count;
    pthread_t *workers;
    uint32_t worker_count, most_workers;
    bool drained; // nothing more will be produced

    pthread_mutex_t lock; // guards what follows, and each slot's `finished`
    pthread_cond_t work_ready, progress;
    uint64_t produced, started, consumed;
    uint32_t unfinished; // jobs that are waiting for a worker, or with one
    size_t finished_bytes, largest_bytes;
    bool stopping;
};

uint32_t ts_core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (uint32_t)CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

static slot *slot_of(const runner *run, uint64_t job) {
    return &run->slots[run->ring[job % run->slot_count]];
}

static bool produce_step(void *context, ts_error *error) {
    slot *entry = context;
    const ts_pipeline *pipeline = entry->owner->pipeline;
    ts_next next = pipeline->produce(pipeline->context, entry->arena, &entry->job, error);
    entry->owner->drained = next == TS_NEXT_END;
    return next != TS_NEXT_ERROR;
}

static bool work_step(void *context, ts_error *error) {
    slot *entry = context;
    const ts_pipeline *pipeline = entry->owner->pipeline;
    return pipeline->work(pipeline->context, entry->arena, entry->job, error);
}

static void free_arena(void *arena) {
    ts_arena_free(arena);
}

static bool consume_step(void *context, ts_error *error) {
    slot *entry = context;
    const ts_pipeline *pipeline = entry->owner->pipeline;
    if (pipeline->consume &&
        !pipeline->consume(pipeline->context, entry->arena, entry->job, error)) {
        return false;
    }
    if (pipeline->keep_arenas) {
        ts_arena *kept = entry->arena;
        entry->arena = NULL;
        ts_arena_defer(entry->owner->arena, free_arena, kept);
    }
    return true;
}

// Runs a step under the job's guard, unless an earlier step has failed.
static void attempt(slot *entry, bool (*step)(void *, ts_error *)) {
    entry->failed = entry->failed || !ts_arena_guard(entry->arena, step, entry, &entry->error);
}

static bool produce_under_job_guard(void *context, ts_error *error) {
    slot *entry = context;
    return ts_arena_guard(entry->arena, produce_step, entry, error);
}

static void *worker(void *context) {
    runner *run = context;
    pthread_mutex_lock(&run->lock);
    while (!run->stopping) {
        if (run->started == run->produced) {
            pthread_cond_wait(&run->work_ready, &run->lock);
            continue;
        }
        slot *entry = slot_of(run, run->started++);
        pthread_mutex_unlock(&run->lock);
        attempt(entry, work_step);
        entry->bytes = ts_arena_bytes(entry->arena);
        pthread_mutex_lock(&run->lock);
        entry->finished = true;
        run->finished_bytes += entry->bytes;
        run->largest_bytes = TS_MAX(run->largest_bytes, entry->bytes);
        run->unfinished--;
        pthread_cond_signal(&run->progress);
    }
    pthread_mutex_unlock(&run->lock);
    return NULL;
}

// Workers start as they are needed. If the system refuses one, those that exist do the work.
static void hire_worker(runner *run) {
    if (pthread_create(&run->workers[run->worker_count], NULL, worker, run) == 0) {
        run->worker_count++;
    } else {
        run->most_workers = run->worker_count;
    }
}

static void submit(runner *run, slot *entry) {
    pthread_mutex_lock(&run->lock);
    if (run->unfinished >= run->worker_count && run->worker_count < run->most_workers) {
        hire_worker(run);
    }
    run->produced++;
    run->unfinished += run->worker_count > 0;
    pthread_cond_signal(&run->work_ready);
    pthread_mutex_unlock(&run->lock);
    if (run->worker_count == 0) {
        attempt(entry, work_step);
        entry->finished = true;
    }
}

// A job that could not be produced takes its turn like any other, so that its error comes after
// the results of the jobs before it.
static void produce_one(runner *run) {
    slot *entry = slot_of(run, run->produced);
    *entry = (slot){.owner = run, .arena = ts_arena_new()};
    if (!entry->arena) {
        ts_arena_exhausted(run->arena);
    }
    ts_arena_listen(entry->arena, ts_arena_listener(run->arena));
    entry->failed = !ts_arena_guard(run->arena, produce_under_job_guard, entry, &entry->error);
    if (!run->drained) {
        run->drained = entry->failed;
        submit(run, entry);
    }
}

static bool consume_one(runner *run, ts_error *error) {
    slot *entry = slot_of(run, run->consumed++);
    attempt(entry, consume_step);
    ts_arena_free(entry->arena);
    entry->arena = NULL;
    if (entry->failed) {
        *error = entry->error;
    }
    return !entry->failed;
}

// Swaps a finished job with the oldest one. Both have started, so no worker looks for either.
static void bring_finished_forward(runner *run) {
    for (uint64_t job = run->consumed; job < run->started; job++) {
        if (slot_of(run, job)->finished) {
            uint32_t *oldest = &run->ring[run->consumed % run->slot_count];
            uint32_t finished = run->ring[job % run->slot_count];
            run->ring[job % run->slot_count] = *oldest;
            *oldest = finished;
            return;
        }
    }
}

static bool can_consume(runner *run) {
    if (run->pipeline->any_order) {
        bring_finished_forward(run);
    }
    return run->consumed < run->produced && slot_of(run, run->consumed)->finished;
}

// One job waits beyond those being worked on, so that a worker never waits for the reader. Jobs
// that have overtaken a slow one may hold as much memory as a large job on every worker would.
static bool can_produce(const runner *run) {
    size_t allowance = TS_MAX(run->largest_bytes * run->most_workers, (size_t)TRIFLING_BYTES);
    return !run->drained && run->unfinished <= run->most_workers &&
           run->finished_bytes < allowance && run->produced - run->consumed < run->slot_count;
}

static bool run_jobs(void *context, ts_error *error) {
    runner *run = context;
    while (!run->drained || run->consumed < run->produced) {
        pthread_mutex_lock(&run->lock);
        while (!can_consume(run) && !can_produce(run)) {
            pthread_cond_wait(&run->progress, &run->lock);
        }
        bool consume = can_consume(run);
        run->finished_bytes -= consume ? slot_of(run, run->consumed)->bytes : 0;
        pthread_mutex_unlock(&run->lock);
        if (!consume) {
            produce_one(run);
        } else if (!consume_one(run, error)) {
            return false;
        }
    }
    return true;
}

static void stop_workers(runner *run) {
    pthread_mutex_lock(&run->lock);
    run->stopping = true;
    pthread_cond_broadcast(&run->work_ready);
    pthread_mutex_unlock(&run->lock);
    for (uint32_t i = 0; i < run->worker_count; i++) {
        pthread_join(run->workers[i], NULL);
    }
}

bool ts_pipeline_run(ts_arena *arena, const ts_pipeline *pipeline, ts_error *error) {
    uint32_t threads = pipeline->threads ? pipeline->threads : ts_core_count();
    threads = TS_MIN(threads, TS_MAX_THREADS);
    ts_arena *scratch = ts_arena_child(arena);
    runner run = {
        .pipeline = pipeline,
        .arena = arena,
        .slot_count = threads * SLOTS_PER_THREAD,
        .most_workers = threads > 1 ? threads : 0,
    };
    run.slots = TS_NEW(scratch, slot, run.slot_count);
    run.ring = TS_NEW_RAW(scratch, uint32_t, run.slot_count);
    for (uint32_t i = 0; i < run.slot_count; i++) {
        run.ring[i] = i;
    }
    run.workers = TS_NEW(scratch, pthread_t, threads);
    pthread_mutex_init(&run.lock, NULL);
    pthread_cond_init(&run.work_ready, NULL);
    pthread_cond_init(&run.progress, NULL);

    // The guard keeps a lack of memory in the arena, or in any above it, from jumping past the
    // running workers.
    bool succeeded = ts_arena_guard(arena, run_jobs, &run, error);

    stop_workers(&run);
    for (uint32_t i = 0; i < run.slot_count; i++) {
        ts_arena_free(run.slots[i].arena);
    }
    pthread_cond_destroy(&run.progress);
    pthread_cond_destroy(&run.work_ready);
    pthread_mutex_destroy(&run.lock);
    ts_arena_free(scratch);
    return succeeded;
}
