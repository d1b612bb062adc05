#include "sched/run/batch.h"

#include "sim/base/pipeline.h"
#include "sim/capture/builder.h"
#include "sim/machine/spec.h"

#include <string.h>

typedef struct {
    ts_source_reader *reader;
} open_source;

typedef struct {
    const ts_batch *batch;
    const char *capture_name;
    ts_capture_reader *capture;
    open_source *sources;
} batch_state;

typedef struct {
    ts_phase phase;
    ts_recipe *recipes;
    ts_result *results;
    double fraction;
} phase_job;

static ts_next read_phase(void *context, ts_arena *arena, void **result, ts_error *error) {
    batch_state *state = context;
    uint32_t count = state->batch->source_count;
    phase_job *job = TS_NEW(arena, phase_job, 1);
    *result = job;
    ts_next next = ts_capture_next(state->capture, arena, &job->phase, error);
    if (next != TS_NEXT_ITEM) {
        return next;
    }
    job->fraction = ts_capture_fraction(state->capture);
    job->recipes = TS_NEW(arena, ts_recipe, count);
    job->results = TS_NEW(arena, ts_result, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!ts_source_recipe(state->sources[i].reader, arena, &job->phase, &job->recipes[i],
                              error)) {
            return TS_NEXT_ERROR;
        }
    }
    return TS_NEXT_ITEM;
}

static const ts_machine *machine_of(const ts_batch *batch, uint32_t source) {
    return batch->sources[source].machine ? batch->sources[source].machine : batch->machine;
}

// Schedules on one machine are all shown against the lowest of their bounds, so that their gaps
// rank them as their cycles do.
static void share_bounds(const ts_batch *batch, ts_result *results) {
    for (uint32_t i = 0; i < batch->source_count; i++) {
        for (uint32_t k = 0; k < batch->source_count; k++) {
            if (machine_of(batch, i) == machine_of(batch, k) &&
                results[k].bound.cycles < results[i].bound.cycles) {
                results[i].bound = results[k].bound;
                results[i].widths = results[k].widths;
            }
        }
    }
}

static bool run_phase(void *context, ts_arena *arena, void *item, ts_error *error) {
    const batch_state *state = context;
    const ts_batch *batch = state->batch;
    phase_job *job = item;
    for (uint32_t i = 0; i < batch->source_count; i++) {
        const ts_machine *machine = machine_of(batch, i);
        if (machine != batch->machine && !ts_phase_validate(machine, &job->phase, error)) {
            return TS_FAIL_AT(error, "%s, on %s", state->capture_name,
                              ts_machine_spec(arena, machine));
        }
        if (!ts_run_phase(arena, machine, &job->phase, &job->recipes[i], &batch->run,
                          &job->results[i], error)) {
            return job->recipes[i].file ? false : TS_FAIL_AT(error, "%s", state->capture_name);
        }
    }
    share_bounds(batch, job->results);
    return true;
}

static bool report_phase(void *context, ts_arena *arena, void *item, ts_error *error) {
    const ts_batch *batch = ((const batch_state *)context)->batch;
    const phase_job *job = item;
    if (!batch->report(batch->context, arena, &job->phase, job->results, error)) {
        return false;
    }
    if (batch->progress) {
        batch->progress(batch->context, job->fraction);
    }
    return true;
}

static bool check_standard_input(const ts_batch *batch, ts_error *error) {
    uint32_t readers = strcmp(batch->capture, "-") == 0;
    for (uint32_t i = 0; i < batch->source_count; i++) {
        const ts_source *source = &batch->sources[i];
        readers +=
            source->kind != TS_SOURCE_POLICY && source->name && strcmp(source->name, "-") == 0;
    }
    return readers <= 1 || TS_FAIL(error, "only one file can come from standard input");
}

static bool open_files(ts_arena *arena, batch_state *state, ts_error *error) {
    const ts_batch *batch = state->batch;
    ts_input *input = NULL;
    if (!check_standard_input(batch, error) ||
        !ts_input_open(arena, batch->capture, &input, error) ||
        !ts_capture_open_input(arena, batch->machine, input, &batch->read, &state->capture,
                               error)) {
        return false;
    }
    state->capture_name = ts_input_name(input);
    state->sources = TS_NEW(arena, open_source, batch->source_count);
    for (uint32_t i = 0; i < batch->source_count; i++) {
        if (!ts_source_open(arena, machine_of(batch, i), &batch->sources[i], &batch->read,
                            &state->sources[i].reader, error)) {
            return false;
        }
    }
    return true;
}

bool ts_batch_run(ts_arena *arena, const ts_batch *batch, ts_error *error) {
    batch_state state = {.batch = batch};
    ts_pipeline pipeline = {
        .threads = batch->threads,
        .keep_arenas = batch->keep,
        .context = &state,
        .produce = read_phase,
        .work = run_phase,
        .consume = report_phase,
    };
    if (batch->progress) {
        batch->progress(batch->context, 0);
    }
    bool succeeded = open_files(arena, &state, error) && ts_pipeline_run(arena, &pipeline, error);
    for (uint32_t i = 0; succeeded && i < batch->source_count; i++) {
        succeeded = ts_source_finish(state.sources[i].reader, error);
    }
    return succeeded;
}
