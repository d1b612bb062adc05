// Each standard policy's cycles and largest row, over the baseline's under the same policy.
#include "sched/run/driver.h"
#include "sim/base/pipeline.h"
#include "tools/bench/baseline.h"

#include <stdio.h>
#include <string.h>

enum {
    ORDINARY,
    PAIRED,
    WIDTH_KINDS,
};

enum {
    CYCLES,
    BYTES,
    MEASURES,
};

typedef struct {
    bench_context *bench;
    ts_capture capture;
    baseline_points points;
    uint32_t next;
    mean_ratio means[TS_STANDARD_POLICIES][WIDTH_KINDS][MEASURES];
} survey;

typedef struct {
    const baseline_point *point;
    const ts_phase *phase;
    ts_result result;
} trial;

static ts_next next_trial(void *context, ts_arena *arena, void **item, ts_error *error) {
    survey *state = context;
    if (state->next == state->points.count) {
        return TS_NEXT_END;
    }
    trial *job = *item = TS_NEW(arena, trial, 1);
    job->point = &state->points.items[state->next++];
    for (uint32_t i = 0; i < state->capture.phase_count; i++) {
        job->phase = &state->capture.phases[i];
        if (job->phase->number == job->point->phase) {
            return TS_NEXT_ITEM;
        }
    }
    ts_error_set(error, "the baseline has a phase %u, but the capture has none", job->point->phase);
    return TS_NEXT_ERROR;
}

static bool run_trial(void *context, ts_arena *arena, void *item, ts_error *error) {
    const survey *state = context;
    trial *job = item;
    ts_policy policy;
    if (!ts_policy_find(arena, job->point->policy, &policy, error)) {
        return false;
    }
    policy.widths = job->point->widths;
    if (!ts_run_phase(arena, state->bench->machine, job->phase, &(ts_recipe){.policy = &policy},
                      &(ts_run_options){.skip_bound = true}, &job->result, error)) {
        return false;
    }
    return job->result.verdict.status == TS_PASS ||
           TS_FAIL(error, "phase %u does not pass under %s at %s widths", job->phase->number,
                   policy.name, ts_widths_name(policy.widths));
}

static bool record_trial(void *context, ts_arena *arena, void *item, ts_error *error) {
    (void)arena;
    survey *state = context;
    const trial *job = item;
    for (uint32_t i = 0; i < TS_STANDARD_POLICIES; i++) {
        if (strcmp(ts_standard_policy(i), job->point->policy) == 0) {
            mean_ratio *means = state->means[i][job->point->widths == TS_WIDTHS_PAIRED];
            mean_ratio_add(&means[CYCLES], job->result.verdict.cycles, job->point->cycles);
            mean_ratio_add(&means[BYTES], job->result.sizes.max_row_bytes,
                           job->point->max_row_bytes);
            return true;
        }
    }
    return TS_FAIL(error, "%s is not a standard policy", job->point->policy);
}

static void survey_capture(survey *state, const char *name) {
    ts_arena *arena = ts_arena_child(state->bench->arena);
    state->capture = bench_load(state->bench, arena, name);
    state->points = baseline_of(state->bench, name);
    state->next = 0;
    ts_pipeline pipeline = {
        .context = state, .produce = next_trial, .work = run_trial, .consume = record_trial};
    ts_error error;
    if (!ts_pipeline_run(arena, &pipeline, &error)) {
        bench_fail("%s: %s", name, error.message);
    }
    ts_arena_free(arena);
}

static void report_worst(const survey *state, uint32_t widths, uint32_t measure) {
    uint32_t worst = 0;
    double worst_ratio = 0;
    for (uint32_t i = 0; i < TS_STANDARD_POLICIES; i++) {
        double ratio = mean_ratio_value(state->means[i][widths][measure]);
        if (ratio > worst_ratio) {
            worst = i;
            worst_ratio = ratio;
        }
    }
    bench_figure(
        ts_format(state->bench->arena, "worst %s %s: %s", widths == PAIRED ? "paired" : "ordinary",
                  measure == CYCLES ? "cycles" : "max row bytes", ts_standard_policy(worst)),
        worst_ratio, "of baseline", BENCH_AT_MOST(1.01));
}

static void run(bench_context *bench) {
    survey state = {.bench = bench};
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        survey_capture(&state, bench_capture_names[i]);
    }
    printf("    %-24s %17s %17s\n", "", "ordinary", "paired");
    printf("    %-24s %8s %8s %8s %8s\n", "geometric mean", "cycles", "max row", "cycles",
           "max row");
    for (uint32_t i = 0; i < TS_STANDARD_POLICIES; i++) {
        printf("    %-24s", ts_standard_policy(i));
        for (uint32_t widths = 0; widths < WIDTH_KINDS; widths++) {
            printf(" %8.4f %8.4f", mean_ratio_value(state.means[i][widths][CYCLES]),
                   mean_ratio_value(state.means[i][widths][BYTES]));
        }
        putchar('\n');
    }
    for (uint32_t widths = 0; widths < WIDTH_KINDS; widths++) {
        report_worst(&state, widths, CYCLES);
        report_worst(&state, widths, BYTES);
    }
}

const bench_case bench_quality = {"quality", "cycles and row bytes against the baseline", true,
                                  run};
