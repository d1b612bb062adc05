#include "sched/run/sweep/runner.h"

#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/heaviest.h"
#include "sched/run/sweep/journal.h"
#include "sched/run/sweep/results.h"
#include "sched/run/sweep/worklist.h"
#include "sim/base/listener.h"
#include "sim/base/pipeline.h"
#include "sim/base/search.h"

enum {
    SMALL_PHASE_BYTES = 1 << 20
};

// One of the heaviest phases so far. A small one waits to the end for its timeline, since a heavier
// one may yet take its place. A large one is drawn at once, to free its memory.
typedef struct {
    ts_phase_weight weight;
    ts_worklist *waiting; // or NULL
} contender;

struct ts_runner {
    ts_arena *arena;
    const ts_sweep *sweep;
    ts_capture_reader *capture;
    ts_source_reader **sources; // by configuration
    ts_journal *journal;
    ts_sweep_points earlier; // from the journal, sorted

    ts_worklist *first_read; // until it is started
    ts_worklist *current;    // the one whose jobs are being started
    double read_fraction;
    bool read_all;
    ts_worklist *to_draw; // the first of those with nothing left but the timeline
    contender heaviest[TS_HEAVIEST_PHASES];
    uint32_t contenders;

    ts_sweep_points points;
    ts_traffic_list traffic;
    ts_sweep_progress progress;
};

typedef enum {
    DESCRIBE,
    MEASURE,
    DRAW,
} job_task;

typedef struct {
    job_task task;
    ts_worklist *worklist;
    uint32_t position;
    ts_point_figures measurement;
    ts_traffic traffic;
} sweep_job;

static ts_next read_phase(ts_runner *run, ts_worklist **read, ts_error *error) {
    ts_arena *arena = ts_arena_child(run->arena);
    ts_worklist *worklist = TS_NEW(arena, ts_worklist, 1);
    worklist->arena = arena;
    ts_next next = ts_capture_next(run->capture, arena, &worklist->phase, error);
    run->read_all = next == TS_NEXT_END;
    if (next != TS_NEXT_ITEM) {
        return next;
    }
    *read = worklist;
    double fraction = TS_MAX(ts_capture_fraction(run->capture), run->read_fraction);
    worklist->share = fraction - run->read_fraction;
    run->read_fraction = fraction;
    return ts_worklist_prepare(worklist, run->sweep, run->sources, error) ? TS_NEXT_ITEM
                                                                          : TS_NEXT_ERROR;
}

bool ts_runner_open(ts_arena *arena, const ts_sweep *sweep, ts_runner **runner, ts_error *error) {
    ts_runner *run = *runner = TS_NEW(arena, ts_runner, 1);
    run->arena = arena;
    run->sweep = sweep;
    run->capture = sweep->reader;
    if (run->capture == NULL && !ts_capture_open(arena, sweep->machine, sweep->capture,
                                                 &sweep->read, &run->capture, error)) {
        return false;
    }
    run->sources = TS_NEW(arena, ts_source_reader *, sweep->configuration_count);
    for (uint32_t i = 0; i < sweep->configuration_count; i++) {
        if (!ts_source_open(arena, sweep->machine, &sweep->configurations[i].source, &sweep->read,
                            &run->sources[i], error)) {
            return false;
        }
    }
    return read_phase(run, &run->first_read, error) != TS_NEXT_ERROR;
}

static bool resume(ts_runner *run, ts_worklist *worklist, ts_error *error) {
    uint32_t first = 0;
    TS_FIRST_WHERE(first, 0, run->earlier.count,
                   run->earlier.items[first].phase >= worklist->phase.number);
    if (first == run->earlier.count || run->earlier.items[first].phase != worklist->phase.number) {
        return true;
    }
    if (!ts_worklist_resume(worklist, &run->earlier.items[first],
                            ts_results_phase_size(&run->earlier, first), error)) {
        return TS_FAIL_AT(error, "%s", ts_path_in(run->arena, run->sweep->folder, TS_JOURNAL_FILE));
    }
    run->progress.resumed += worklist->resumed;
    run->progress.fraction += worklist->share * worklist->resumed / worklist->count;
    return true;
}

static ts_next start_phase(ts_runner *run, ts_error *error) {
    run->current = run->first_read;
    run->first_read = NULL;
    if (run->current == NULL) {
        ts_next next = run->read_all ? TS_NEXT_END : read_phase(run, &run->current, error);
        if (next != TS_NEXT_ITEM) {
            return next;
        }
    }
    return resume(run, run->current, error) ? TS_NEXT_ITEM : TS_NEXT_ERROR;
}

static ts_next start_job(void *context, ts_arena *arena, void **started, ts_error *error) {
    ts_runner *run = context;
    sweep_job *next = *started = TS_NEW(arena, sweep_job, 1);
    if (run->to_draw != NULL) {
        *next = (sweep_job){DRAW, .worklist = run->to_draw};
        run->to_draw = run->to_draw->next_to_draw;
        return TS_NEXT_ITEM;
    }
    uint32_t position = run->current != NULL ? ts_worklist_start(run->current) : TS_NONE;
    if (position != TS_NONE) {
        *next = (sweep_job){MEASURE, run->current, .position = position};
        return TS_NEXT_ITEM;
    }
    ts_next read = start_phase(run, error);
    *next = (sweep_job){DESCRIBE, .worklist = run->current};
    return read;
}

static bool draw_leader(const ts_sweep *sweep, ts_arena *arena, const ts_worklist *worklist,
                        ts_error *error) {
    const ts_sweep_point *leader = worklist->leader;
    const char *name = ts_timeline_name(arena, worklist->phase.number);
    bool drawn = worklist->resumed == worklist->count &&
                 ts_path_exists(ts_path_in(arena, sweep->folder, name));
    return drawn || ts_draw_point(arena, sweep, worklist->order[leader->timings.items[0].position],
                                  leader, worklist->leader_rows, error);
}

static bool do_job(void *context, ts_arena *arena, void *started, ts_error *error) {
    const ts_runner *run = context;
    sweep_job *job = started;
    switch (job->task) {
    case DESCRIBE:
        job->traffic = ts_traffic_describe(arena, run->sweep->machine, &job->worklist->phase);
        return true;
    case MEASURE:
        // Saved here, since the calling thread may be busy reading for a long time.
        return ts_measure(arena, run->sweep, job->worklist->order[job->position], job->position,
                          &job->measurement, error) &&
               ts_journal_append(arena, run->journal, &job->measurement.points, error);
    case DRAW:
        return draw_leader(run->sweep, arena, job->worklist, error);
    }
    return false;
}

static void keep_measurement(ts_runner *run, ts_worklist *worklist,
                             const ts_point_figures *measurement) {
    ts_worklist_finish(worklist, measurement);
    for (uint32_t i = 0; i < measurement->points.count; i++) {
        *TS_PUSH(run->arena, &run->points) =
            ts_point_copy(run->arena, &measurement->points.items[i]);
    }
    run->progress.phase = worklist->phase.number;
    run->progress.done = worklist->finished;
    run->progress.total = worklist->count;
    run->progress.made++;
    run->progress.fraction += worklist->share / worklist->count;
    if (run->sweep->progress != NULL) {
        run->sweep->progress(run->sweep->context, &run->progress);
    }
}

static void draw_later(ts_runner *run, ts_worklist *worklist) {
    worklist->next_to_draw = run->to_draw;
    run->to_draw = worklist;
}

// Where a phase goes among the heaviest, or NULL if it is too light.
static contender *place_for(ts_runner *run, ts_phase_weight weight) {
    if (run->contenders < TS_HEAVIEST_PHASES) {
        return &run->heaviest[run->contenders++];
    }
    contender *lightest = run->heaviest;
    for (contender *each = run->heaviest; each < run->heaviest + run->contenders; each++) {
        lightest = ts_weighs_more(lightest->weight, each->weight) ? each : lightest;
    }
    return ts_weighs_more(weight, lightest->weight) ? lightest : NULL;
}

static void end_phase(ts_runner *run, ts_worklist *worklist) {
    const ts_sweep_point *leader = worklist->leader;
    ts_phase_weight weight = {worklist->phase.number,
                              leader != NULL ? leader->cycles * worklist->phase.iterations : 0};
    contender *place = leader != NULL && run->sweep->draw != NULL ? place_for(run, weight) : NULL;
    if (place == NULL) {
        ts_arena_free(worklist->arena);
        return;
    }
    if (place->waiting != NULL) {
        ts_arena_free(place->waiting->arena);
    }
    bool waits = ts_arena_bytes(worklist->arena) <= SMALL_PHASE_BYTES;
    *place = (contender){weight, waits ? worklist : NULL};
    if (!waits) {
        draw_later(run, worklist);
    }
}

static bool end_job(void *context, ts_arena *arena, void *started, ts_error *error) {
    (void)arena;
    (void)error;
    ts_runner *run = context;
    sweep_job *job = started;
    ts_worklist *worklist = job->worklist;
    switch (job->task) {
    case DESCRIBE:
        job->traffic.tiles = NULL;
        *TS_PUSH(run->arena, &run->traffic) = job->traffic;
        worklist->described = true;
        break;
    case MEASURE:
        keep_measurement(run, worklist, &job->measurement);
        break;
    case DRAW:
        ts_arena_free(worklist->arena);
        return true;
    }
    if (worklist->described && worklist->finished == worklist->count) {
        run->current = run->current == worklist ? NULL : run->current;
        end_phase(run, worklist);
    }
    return true;
}

bool ts_runner_run(ts_runner *run, ts_sweep_points *points, ts_traffic_list *traffic,
                   ts_error *error) {
    const ts_sweep *sweep = run->sweep;
    if (!ts_journal_open(run->arena, ts_path_in(run->arena, sweep->folder, TS_JOURNAL_FILE),
                         &run->journal, &run->earlier, error)) {
        return false;
    }
    ts_results_sort(&run->earlier);
    ts_pipeline pipeline = {.threads = sweep->threads,
                            .any_order = true,
                            .context = run,
                            .produce = start_job,
                            .work = do_job,
                            .consume = end_job};
    if (!ts_pipeline_run(run->arena, &pipeline, error)) {
        return false;
    }
    for (uint32_t i = 0; i < run->contenders; i++) {
        if (run->heaviest[i].waiting != NULL) {
            draw_later(run, run->heaviest[i].waiting);
        }
    }
    ts_report_progress(run->arena, "drawing the timelines", -1);
    if (!ts_pipeline_run(run->arena, &pipeline, error)) {
        return false;
    }
    for (uint32_t i = 0; i < sweep->configuration_count; i++) {
        if (!ts_source_finish(run->sources[i], error)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < run->earlier.count; i++) {
        *TS_PUSH(run->arena, &run->points) = run->earlier.items[i];
    }
    *points = run->points;
    *traffic = run->traffic;
    return true;
}
