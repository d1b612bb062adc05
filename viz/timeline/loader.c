#include "viz/timeline/loader.h"

#include "sim/base/clock.h"
#include "viz/timeline/task.h"

#include <string.h>

// A scheduler cannot be interrupted. A new request gives the running job a moment to end, and then
// starts beside it.
enum {
    MOST_JOBS = 3,
    PATIENCE_MS = 300,
};

// The traces of one request, and their memory. Only the loader's own thread counts the users.
typedef struct holding {
    ts_arena *arena;
    uint32_t users;
    ts_inputs *inputs;
    struct holding *owners[TS_MAX_PANES]; // of a pane's schedule, if that was not loaded again
    ts_request request;
    ts_indexed_trace panes[TS_MAX_PANES];
} holding;

typedef struct {
    uint32_t serial;
    double started_ms;
    ts_task task;

    // The thread's, until it is done.
    ts_inputs *inputs;
    ts_request request;
    holding *known; // the same phase of the same inputs; may be NULL
    holding *made;
} job;

struct ts_loader {
    ts_inputs *inputs;
    ts_request wanted;
    uint32_t serial; // of the wanted request
    bool waiting, started;
    double asked_ms;
    holding *shown, *retired;
    job jobs[MOST_JOBS];
};

static holding *share(holding *held) {
    if (held) {
        held->users++;
    }
    return held;
}

// An owner may have an owner in turn, but only for its other pane.
static void release(holding *held) { // NOLINT(misc-no-recursion)
    if (held && --held->users == 0) {
        holding gone = *held;
        ts_arena_free(held->arena);
        release(gone.owners[0]);
        release(gone.owners[1]);
        ts_inputs_release(gone.inputs);
    }
}

static bool is_known(const job *j, uint32_t pane) {
    return j->known && (pane > 0 || strcmp(j->request.policy, j->known->request.policy) == 0);
}

// Unless an iteration is asked for, the first pane chooses one for both.
static bool load_panes(void *context, ts_arena *arena, ts_error *error) {
    job *j = context;
    const ts_provider *provider = &j->inputs->provider;
    holding *made = TS_NEW(arena, holding, 1);
    ts_request request = j->request;
    for (uint32_t pane = 0; pane < provider->pane_count; pane++) {
        ts_shown_schedule schedule;
        if (is_known(j, pane)) {
            schedule = j->known->panes[pane].schedule;
        } else if (!provider->load(provider->context, arena, &request, pane, &schedule, error)) {
            return false;
        }
        if (!ts_indexed_trace_build(arena, &schedule, request.iteration, &made->panes[pane],
                                    error)) {
            return false;
        }
        request.iteration = made->panes[0].trace->iteration;
    }
    j->made = made;
    return true;
}

// Takes a job whose thread has ended. Gives the caller its traces, or NULL if it failed.
static holding *finish_job(job *j) {
    holding *made = j->made;
    if (made) {
        made->arena = j->task.arena;
        made->users = 1;
        made->inputs = ts_inputs_share(j->inputs);
        made->request = j->request;
        for (uint32_t pane = 0; pane < j->inputs->provider.pane_count; pane++) {
            if (is_known(j, pane)) {
                made->owners[pane] =
                    share(j->known->owners[pane] ? j->known->owners[pane] : j->known);
            }
        }
    } else {
        ts_arena_free(j->task.arena);
    }
    release(j->known);
    ts_inputs_release(j->inputs);
    return made;
}

static void release_loader(void *resource) {
    ts_loader *loader = resource;
    for (job *j = loader->jobs; j < loader->jobs + MOST_JOBS; j++) {
        if (j->task.running && ts_task_join(&j->task, true)) {
            release(finish_job(j));
        }
    }
    release(loader->shown);
    release(loader->retired);
    ts_inputs_release(loader->inputs);
}

ts_loader *ts_loader_new(ts_arena *arena) {
    ts_loader *loader = TS_NEW(arena, ts_loader, 1);
    ts_arena_defer(arena, release_loader, loader);
    return loader;
}

void ts_loader_request(ts_loader *loader, ts_inputs *inputs, const ts_request *request) {
    ts_inputs_share(inputs);
    ts_inputs_release(loader->inputs);
    loader->inputs = inputs;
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
        if (j->task.running && j->serial != loader->serial && ts_task_join(&j->task, wait)) {
            release(finish_job(j));
        }
        patient |= j->task.running && ts_clock_ms() - j->started_ms < PATIENCE_MS;
        free_job = j->task.running ? free_job : j;
    }
    return patient ? NULL : free_job;
}

static bool start_job(ts_loader *loader, job *j, ts_error *error) {
    holding *shown = loader->shown;
    bool same_phase = shown && shown->inputs == loader->inputs &&
                      shown->request.phase_index == loader->wanted.phase_index;
    *j = (job){
        .serial = loader->serial,
        .started_ms = ts_clock_ms(),
        .task = {.body = load_panes, .context = j, .outer = loader->inputs->provider.listener},
        .inputs = ts_inputs_share(loader->inputs),
        .request = loader->wanted,
        .known = same_phase ? share(shown) : NULL};
    loader->waiting = loader->started = ts_task_start(&j->task, error);
    if (!loader->started) {
        finish_job(j);
    }
    return loader->started;
}

static ts_next deliver(ts_loader *loader, job *j, ts_loaded *delivery, ts_error *error) {
    holding *made = finish_job(j);
    loader->waiting = false;
    if (!made) {
        *error = j->task.error;
        return TS_NEXT_ERROR;
    }
    loader->retired = loader->shown;
    loader->shown = made;
    *delivery = (ts_loaded){made->inputs, made->request, {&made->panes[0], &made->panes[1]}};
    return TS_NEXT_ITEM;
}

ts_next ts_loader_poll(ts_loader *loader, bool wait, ts_loaded *delivery, ts_error *error) {
    release(loader->retired);
    loader->retired = NULL;
    job *free_job = make_room(loader, wait);
    if (loader->waiting && !loader->started && free_job && !start_job(loader, free_job, error)) {
        return TS_NEXT_ERROR;
    }
    for (job *j = loader->jobs; j < loader->jobs + MOST_JOBS; j++) {
        if (j->task.running && j->serial == loader->serial && ts_task_join(&j->task, wait)) {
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

int ts_loader_percent(const ts_loader *loader) {
    for (const job *j = loader->jobs; j < loader->jobs + MOST_JOBS; j++) {
        if (j->task.running && j->serial == loader->serial) {
            return atomic_load(&j->task.percent);
        }
    }
    return -1;
}

bool ts_loader_busy(const ts_loader *loader) {
    bool busy = false;
    for (const job *j = loader->jobs; j < loader->jobs + MOST_JOBS; j++) {
        busy |= j->task.running;
    }
    return busy;
}
