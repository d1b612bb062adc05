#include "viz/timeline/loader.h"

#include "sim/base/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

// A scheduler cannot be interrupted. A new request gives the running job a moment to end, and then
// starts beside it.
enum {
    MOST_JOBS = 3,
    PATIENCE_MS = 300,
};

// A trace and its memory. Only the loader's own thread counts the users.
typedef struct holding {
    ts_arena *arena;
    uint32_t users;
    struct holding *base; // that holds the schedule, if this is only another iteration of it
    ts_indexed_trace indexed;
} holding;

typedef struct {
    bool running;
    uint32_t serial;
    double started_ms;
    pthread_t thread;
    atomic_bool done;

    // The thread's, until it is done.
    const ts_provider *provider;
    ts_request request;
    holding *known[TS_MAX_PANES]; // the same schedules, in some iteration; may be NULL
    holding *made[TS_MAX_PANES];  // NULL where the known trace will do
    uint32_t pane;
    ts_arena *arena;
    bool succeeded;
    ts_error error;
} job;

struct ts_loader {
    const ts_provider *provider;
    ts_request wanted, delivered;
    uint32_t serial; // of the wanted request
    bool waiting, started;
    double asked_ms;
    holding *shown[TS_MAX_PANES], *retired[TS_MAX_PANES];
    job jobs[MOST_JOBS];
};

static holding *share(holding *held) {
    if (held) {
        held->users++;
    }
    return held;
}

static void release_all(holding *held[TS_MAX_PANES]) {
    for (uint32_t pane = 0; pane < TS_MAX_PANES; pane++) {
        while (held[pane] && --held[pane]->users == 0) {
            ts_arena *arena = held[pane]->arena;
            held[pane] = held[pane]->base;
            ts_arena_free(arena);
        }
        held[pane] = NULL;
    }
}

// Unless an iteration is asked for, the first pane chooses one for both.
static uint32_t iteration_for(const job *j) {
    const holding *first = j->made[0] ? j->made[0] : j->known[0];
    return j->pane > 0 ? first->indexed.trace->iteration : j->request.iteration;
}

static bool make_indexed(void *context, ts_error *error) {
    job *j = context;
    holding *made = TS_NEW(j->arena, holding, 1);
    ts_request request = j->request;
    ts_shown_schedule schedule;
    request.iteration = iteration_for(j);
    if (j->known[j->pane]) {
        schedule = j->known[j->pane]->indexed.schedule;
    } else if (!j->provider->load(j->provider->context, j->arena, &request, j->pane, &schedule,
                                  error)) {
        return false;
    }
    if (!ts_indexed_trace_build(j->arena, &schedule, request.iteration, &made->indexed, error)) {
        return false;
    }
    made->arena = j->arena;
    made->users = 1;
    j->made[j->pane] = made;
    return true;
}

static bool load_pane(job *j) {
    const holding *known = j->known[j->pane];
    if (known && known->indexed.trace->iteration == iteration_for(j)) {
        return true;
    }
    j->arena = ts_arena_new();
    if (!j->arena) {
        return TS_FAIL(&j->error, "out of memory");
    }
    if (!ts_arena_guard(j->arena, make_indexed, j, &j->error)) {
        ts_arena_free(j->arena);
        return false;
    }
    return true;
}

static void *run_job(void *context) {
    job *j = context;
    j->succeeded = true;
    for (j->pane = 0; j->pane < j->provider->pane_count && j->succeeded; j->pane++) {
        j->succeeded = load_pane(j);
    }
    atomic_store(&j->done, true);
    return NULL;
}

// Waits for the job's thread, and gives the caller a share of each of its traces.
static void finish_job(job *j, holding *panes[TS_MAX_PANES]) {
    pthread_join(j->thread, NULL);
    j->running = false;
    for (uint32_t pane = 0; pane < TS_MAX_PANES; pane++) {
        holding *known = j->known[pane];
        if (j->made[pane] && known) {
            j->made[pane]->base = share(known->base ? known->base : known);
        }
        panes[pane] = j->made[pane] ? j->made[pane] : share(known);
    }
    release_all(j->known);
}

static void discard_job(job *j) {
    holding *panes[TS_MAX_PANES];
    finish_job(j, panes);
    release_all(panes);
}

static void release_loader(void *resource) {
    ts_loader *loader = resource;
    for (job *j = loader->jobs; j < loader->jobs + MOST_JOBS; j++) {
        if (j->running) {
            discard_job(j);
        }
    }
    release_all(loader->shown);
    release_all(loader->retired);
}

ts_loader *ts_loader_new(ts_arena *arena, const ts_provider *provider) {
    ts_loader *loader = TS_NEW(arena, ts_loader, 1);
    loader->provider = provider;
    ts_arena_defer(arena, release_loader, loader);
    return loader;
}

void ts_loader_request(ts_loader *loader, const ts_request *request) {
    loader->wanted = *request;
    loader->serial++;
    loader->waiting = true;
    loader->started = false;
    loader->asked_ms = ts_clock_ms();
}

// Clears away the jobs that nobody waits for. Returns a free one, if the wanted request may start.
static job *make_room(ts_loader *loader, bool wait) {
    job *free_job = NULL;
    bool patient = false;
    for (job *j = loader->jobs; j < loader->jobs + MOST_JOBS; j++) {
        if (j->running && j->serial != loader->serial && (wait || atomic_load(&j->done))) {
            discard_job(j);
        }
        patient |= j->running && ts_clock_ms() - j->started_ms < PATIENCE_MS;
        free_job = j->running ? free_job : j;
    }
    return patient ? NULL : free_job;
}

static bool start_job(ts_loader *loader, job *j, ts_error *error) {
    const ts_request *wanted = &loader->wanted;
    *j = (job){.serial = loader->serial,
               .started_ms = ts_clock_ms(),
               .provider = loader->provider,
               .request = *wanted};
    for (uint32_t pane = 0; pane < TS_MAX_PANES; pane++) {
        if (wanted->phase_index == loader->delivered.phase_index &&
            (pane > 0 || strcmp(wanted->policy, loader->delivered.policy) == 0)) {
            j->known[pane] = share(loader->shown[pane]);
        }
    }
    int failure = pthread_create(&j->thread, NULL, run_job, j);
    if (failure) {
        release_all(j->known);
        loader->waiting = false;
        return TS_FAIL(error, "cannot start a thread: %s", strerror(failure));
    }
    j->running = loader->started = true;
    return true;
}

static ts_next deliver(ts_loader *loader, job *j, ts_delivery *delivery, ts_error *error) {
    holding *panes[TS_MAX_PANES];
    finish_job(j, panes);
    loader->waiting = false;
    if (!j->succeeded) {
        release_all(panes);
        *error = j->error;
        return TS_NEXT_ERROR;
    }
    delivery->request = loader->delivered = j->request;
    for (uint32_t pane = 0; pane < TS_MAX_PANES; pane++) {
        loader->retired[pane] = loader->shown[pane];
        loader->shown[pane] = panes[pane];
        delivery->panes[pane] = panes[pane] ? &panes[pane]->indexed : NULL;
    }
    return TS_NEXT_ITEM;
}

ts_next ts_loader_poll(ts_loader *loader, bool wait, ts_delivery *delivery, ts_error *error) {
    release_all(loader->retired);
    job *free_job = make_room(loader, wait);
    if (loader->waiting && !loader->started && free_job && !start_job(loader, free_job, error)) {
        return TS_NEXT_ERROR;
    }
    for (job *j = loader->jobs; j < loader->jobs + MOST_JOBS; j++) {
        if (j->running && j->serial == loader->serial && (wait || atomic_load(&j->done))) {
            return deliver(loader, j, delivery, error);
        }
    }
    return TS_NEXT_END;
}

bool ts_loader_waiting(const ts_loader *loader) {
    return loader->waiting;
}

double ts_loader_waited_ms(const ts_loader *loader) {
    return ts_clock_ms() - loader->asked_ms;
}

bool ts_loader_busy(const ts_loader *loader) {
    bool busy = false;
    for (const job *j = loader->jobs; j < loader->jobs + MOST_JOBS; j++) {
        busy |= j->running;
    }
    return busy;
}
