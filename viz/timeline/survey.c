#include "viz/timeline/survey.h"

#include "sim/base/pipeline.h"

#include <stdio.h>
#include <string.h>

static void add_outcome(ts_phase_summary *phase, uint32_t pane, const ts_shown_schedule *schedule) {
    phase->number = schedule->phase->number;
    phase->iterations = schedule->phase->iterations;
    phase->judged = true;
    phase->panes[pane] = ts_phase_result_of(schedule);
}

static ts_next next_phase(void *context, ts_arena *arena, void **job, ts_error *error) {
    (void)arena;
    (void)error;
    ts_survey *survey = context;
    if (survey->produced == survey->inputs->provider.phase_count ||
        atomic_load(&survey->cancelled)) {
        return TS_NEXT_END;
    }
    *job = &survey->results[survey->produced++];
    return TS_NEXT_ITEM;
}

static bool judge_phase(void *context, ts_arena *arena, void *job, ts_error *error) {
    const ts_survey *survey = context;
    const ts_provider *provider = &survey->inputs->provider;
    ts_phase_summary *phase = job;
    ts_request request = {.phase_index = (uint32_t)(phase - survey->results), .verdict_only = true};
    memcpy(request.policy, survey->policy, sizeof request.policy);
    for (uint32_t pane = 0; pane < provider->pane_count && !atomic_load(&survey->cancelled);
         pane++) {
        ts_shown_schedule schedule;
        if (!provider->load(provider->context, arena, &request, pane, &schedule, error)) {
            return false;
        }
        add_outcome(phase, pane, &schedule);
    }
    return true;
}

static bool publish_phase(void *context, ts_arena *arena, void *job, ts_error *error) {
    (void)job;
    (void)error;
    ts_survey *survey = context;
    double finished = atomic_fetch_add(&survey->finished, 1) + 1.0;
    ts_report_progress(arena, "judging the phases",
                       finished / survey->inputs->provider.phase_count);
    return true;
}

static bool judge_phases(void *context, ts_arena *arena, ts_error *error) {
    const ts_survey *survey = context;
    ts_pipeline pipeline = {
        .threads = survey->inputs->provider.threads,
        .context = context,
        .produce = next_phase,
        .work = judge_phase,
        .consume = publish_phase,
    };
    return ts_pipeline_run(arena, &pipeline, error);
}

static void release_survey(void *resource) {
    ts_survey *survey = resource;
    ts_survey_cancel(survey);
    ts_task_join(&survey->task, true);
    ts_arena_free(survey->task.arena);
    ts_inputs_release(survey->inputs);
}

bool ts_survey_start(ts_arena *arena, ts_inputs *inputs, const char *policy, bool shown,
                     ts_survey **survey, ts_error *error) {
    const ts_provider *provider = &inputs->provider;
    ts_arena *own = ts_arena_child(arena);
    ts_survey *started = *survey = TS_NEW(own, ts_survey, 1);
    started->arena = own;
    started->phases = TS_NEW(own, ts_phase_summary, provider->phase_count);
    started->results = TS_NEW(own, ts_phase_summary, provider->phase_count);
    started->task =
        (ts_task){.body = judge_phases, .context = started, .outer = provider->listener};
    snprintf(started->policy, sizeof started->policy, "%s", policy);
    for (uint32_t i = 0; i < provider->phase_count; i++) {
        started->phases[i].number = provider->phase_numbers[i];
    }
    ts_arena_defer(own, release_survey, started);
    started->inputs = ts_inputs_share(inputs);
    return (shown && provider->phase_count == 1) || ts_task_start(&started->task, error);
}

ts_next ts_survey_poll(ts_survey *survey, bool wait, ts_error *error) {
    bool ended = survey->task.running && ts_task_join(&survey->task, wait);
    uint32_t before = survey->in_order;
    for (; survey->in_order < atomic_load(&survey->finished); survey->in_order++) {
        survey->phases[survey->in_order] = survey->results[survey->in_order];
    }
    if (ended && !survey->task.succeeded) {
        *error = survey->task.error;
        return TS_NEXT_ERROR;
    }
    return ended || survey->in_order > before ? TS_NEXT_ITEM : TS_NEXT_END;
}

void ts_survey_put(ts_survey *survey, uint32_t index, uint32_t pane,
                   const ts_shown_schedule *schedule) {
    add_outcome(&survey->phases[index], pane, schedule);
}

uint32_t ts_survey_find(const ts_survey *survey, ts_status status) {
    for (uint32_t i = 0; i < survey->in_order; i++) {
        if (ts_summary_status(&survey->phases[i]) >= status) {
            return i;
        }
    }
    return TS_NONE;
}

void ts_survey_cancel(ts_survey *survey) {
    atomic_store(&survey->cancelled, true);
}
