#include "sched/run/sweep/runner.h"

#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/journal.h"
#include "sched/run/sweep/results.h"
#include "sched/run/sweep/worklist.h"
#include "sim/base/pipeline.h"

struct ts_runner {
    ts_arena *arena;
    const ts_sweep *sweep;
    ts_capture_reader *capture;
    ts_source_reader **sources; // by configuration
    ts_journal *journal;
    ts_sweep_points earlier; // from the journal, sorted

    ts_worklist *current; // the one whose jobs are being started
    double read_fraction;
    bool read_all;
    ts_worklist *to_draw; // the first of those with nothing left but the timeline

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
    ts_measurement measurement;
    ts_traffic traffic;
} sweep_job;

bool ts_runner_open(ts_arena *arena, const ts_sweep *sweep, ts_runner **runner, ts_error *error) {
    ts_runner *run = *runner = TS_NEW(arena, ts_runner, 1);
    run->arena = arena;
    run->sweep = sweep;
    run->sources = TS_NEW(arena, ts_source_reader *, sweep->configuration_count);
    for (uint32_t i = 0; i < sweep->configuration_count; i++) {
        if (!ts_source_open(arena, sweep->machine, &sweep->configurations[i].source, &sweep->read,
                            &run->sources[i], error)) {
            return false;
        }
    }
    return ts_capture_open(arena, sweep->machine, sweep->capture, &sweep->read, &run->capture,
                           error);
}

static bool resume(ts_runner *run, ts_worklist *worklist, ts_error *error) {
    uint32_t first = 0;
    for (uint32_t end = run->earlier.count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (run->earlier.items[middle].phase < worklist->phase.number) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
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

static ts_next read_phase(ts_runner *run, ts_error *error) {
    ts_arena *arena = ts_arena_child(run->arena);
    ts_worklist *worklist = TS_NEW(arena, ts_worklist, 1);
    worklist->arena = arena;
    ts_next next = ts_capture_next(run->capture, arena, &worklist->phase, error);
    run->read_all = next == TS_NEXT_END;
    if (next != TS_NEXT_ITEM) {
        return next;
    }
    run->current = worklist;
    double fraction = TS_MAX(ts_capture_fraction(run->capture), run->read_fraction);
    worklist->share = fraction - run->read_fraction;
    run->read_fraction = fraction;
    return ts_worklist_prepare(worklist, run->sweep, run->sources, error) &&
                   resume(run, worklist, error)
               ? TS_NEXT_ITEM
               : TS_NEXT_ERROR;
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
    run->current = NULL;
    ts_next read = run->read_all ? TS_NEXT_END : read_phase(run, error);
    *next = (sweep_job){DESCRIBE, .worklist = run->current};
    return read;
}

static bool draw_leader(const ts_sweep *sweep, ts_arena *arena, const ts_worklist *worklist,
                        ts_error *error) {
    const ts_sweep_point *leader = worklist->leader;
    const char *name = ts_timeline_name(arena, worklist->phase.number);
    bool drawn = worklist->resumed == worklist->count &&
                 ts_path_exists(ts_path_in(arena, sweep->folder, name));
    return sweep->draw == NULL || leader == NULL || drawn ||
           ts_draw_point(arena, sweep, worklist->order[leader->timings.items[0].position], leader,
                         worklist->leader_rows, error);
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
                             const ts_measurement *measurement) {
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
        worklist->next_to_draw = run->to_draw;
        run->to_draw = worklist;
        run->current = run->current == worklist ? NULL : run->current;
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
    // The last phases become ready to draw only after the last job has been started.
    do {
        if (!ts_pipeline_run(run->arena, &pipeline, error)) {
            return false;
        }
    } while (run->to_draw != NULL);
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
