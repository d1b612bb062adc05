#include "sched/run/suite/suite.h"

#include "sched/run/batch.h"
#include "sim/base/clock.h"
#include "sim/base/pipeline.h"
#include "sim/base/text.h"
#include "sim/payload/samples.h"

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_suite *suite;
    const ts_suite_options *options;
    ts_case_result *results;
    uint32_t next;
    uint32_t threads_per_case;
} suite_state;

typedef struct {
    const suite_state *state;
    ts_arena *arena;
    uint32_t index;
    ts_case_result result;
} case_job;

static void add_reason(case_job *job, const char *reason) {
    ts_case_result *result = &job->result;
    result->outcome = TS_CASE_FAILED;
    result->reason =
        ts_format(job->arena, "%s%s%s", result->reason, *result->reason ? "; " : "", reason);
}

static bool add_phase(void *context, ts_arena *arena, const ts_phase *phase, const ts_result *run,
                      ts_error *error) {
    (void)error;
    case_job *job = context;
    ts_case_result *result = &job->result;
    const ts_verdict *verdict = &run->verdict;
    result->phases++;
    result->rules |= verdict->rules;
    result->figures[TS_CEILING_CYCLES] += verdict->cycles;
    result->figures[TS_CEILING_ROW_BYTES] =
        TS_MAX(result->figures[TS_CEILING_ROW_BYTES], run->sizes.max_row_bytes);
    result->total_row_bytes += run->sizes.total_row_bytes;
    result->words_checked += verdict->words_checked;
    result->samples_checked += run->payload.samples_checked;
    if (result->outcome == TS_CASE_PASSED &&
        !ts_status_passes(verdict->status, job->state->options->strict)) {
        char rules[TS_RULE_SET_TEXT];
        add_reason(job, ts_format(arena, "phase %u breaks %s", phase->number,
                                  ts_rule_set_text(verdict->rules, rules)));
        result->diagnosis = ts_format(job->arena, "%s",
                                      ts_result_diagnosis(arena, job->state->machine, phase, run));
    }
    return true;
}

static void check_ceilings(case_job *job, const ts_case *entry) {
    static const char *const units[TS_CEILINGS] = {
        [TS_CEILING_CYCLES] = "cycles", [TS_CEILING_ROW_BYTES] = "bytes in the largest row"};
    for (uint32_t i = 0; i < TS_CEILINGS; i++) {
        if (job->result.figures[i] > entry->ceilings[i]) {
            add_reason(job, ts_format(job->arena, "%s %s, over the ceiling of %s",
                                      TS_THOUSANDS(job->result.figures[i]), units[i],
                                      TS_THOUSANDS(entry->ceilings[i])));
        }
    }
}

static bool replay_case(case_job *job, ts_arena *arena, const ts_case *entry, ts_error *error) {
    const ts_machine *machine = job->state->machine;
    ts_samples samples;
    ts_image image;
    ts_payload payload = {.samples = entry->samples ? &samples : NULL,
                          .image = entry->image ? &image : NULL};
    ts_batch batch = {
        .machine = machine,
        .capture = entry->capture,
        .read = entry->read,
        .source_count = 1,
        .sources = &entry->source,
        .run = {.payload = entry->samples || entry->image ? &payload : NULL, .skip_bound = true},
        .threads = job->state->threads_per_case,
        .report = add_phase,
        .context = job,
    };
    if ((entry->samples && !ts_samples_read(arena, machine, entry->samples, &samples, error)) ||
        (entry->image && !ts_image_read(arena, machine, entry->image, &image, error)) ||
        !ts_batch_run(arena, &batch, error)) {
        return false;
    }
    return !entry->samples || job->result.samples_checked > 0 ||
           job->result.outcome != TS_CASE_PASSED ||
           TS_FAIL(error, "%s: there are no samples for the case's phases", entry->samples);
}

static ts_next next_case(void *context, ts_arena *arena, void **item, ts_error *error) {
    (void)error;
    suite_state *state = context;
    if (state->next == state->suite->case_count) {
        return TS_NEXT_END;
    }
    case_job *job = *item = TS_NEW(arena, case_job, 1);
    *job = (case_job){state, arena, state->next++, {.reason = "", .diagnosis = ""}};
    return TS_NEXT_ITEM;
}

static bool run_case(void *context, ts_arena *arena, void *item, ts_error *error) {
    const suite_state *state = context;
    case_job *job = item;
    const ts_case *entry = &state->suite->cases[job->index];
    double start = ts_clock_ms();
    ts_arena *files = ts_arena_child(arena);
    bool replayed = replay_case(job, files, entry, error);
    ts_arena_free(files);
    if (!replayed) {
        job->result = (ts_case_result){.outcome = TS_CASE_ERROR,
                                       .reason = ts_format(arena, "%s", error->message),
                                       .diagnosis = ""};
    } else if (!state->options->ignore_ceilings) {
        check_ceilings(job, entry);
    }
    job->result.ms = ts_clock_ms() - start;
    return true;
}

static bool keep_result(void *context, ts_arena *arena, void *item, ts_error *error) {
    (void)arena, (void)error;
    const suite_state *state = context;
    const case_job *job = item;
    ts_case_result *result = &state->results[job->index];
    *result = job->result;
    result->reason = ts_format(state->arena, "%s", result->reason);
    result->diagnosis = ts_format(state->arena, "%s", result->diagnosis);
    if (state->options->report) {
        state->options->report(state->options->context, &state->suite->cases[job->index], result);
    }
    return true;
}

bool ts_suite_run(ts_arena *arena, const ts_machine *machine, const ts_suite *suite,
                  const ts_suite_options *options, ts_case_result *results, ts_error *error) {
    uint32_t threads = options->threads ? options->threads : ts_core_count();
    // With fewer cases than threads, the spare ones go to each case's phases.
    suite_state state = {
        arena, machine, suite, options, results, 0, TS_MAX(threads / suite->case_count, 1)};
    ts_pipeline pipeline = {
        .threads = threads,
        .context = &state,
        .produce = next_case,
        .work = run_case,
        .consume = keep_result,
    };
    return ts_pipeline_run(arena, &pipeline, error);
}
