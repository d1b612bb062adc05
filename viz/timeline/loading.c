// What a timeline asks of the other threads, and what it does with their answers.
#include "viz/timeline/navigate.h"
#include "viz/timeline/session.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static ts_survey *listed_survey(const ts_timeline *timeline) {
    return timeline->chosen_survey ? timeline->chosen_survey : timeline->own_survey;
}

// Returns whether the status line changed.
static bool show_progress(ts_timeline *timeline) {
    const ts_request *wanted = &timeline->wanted;
    char before[sizeof timeline->view.status];
    char percent[16] = "";
    if (timeline->question) {
        return false;
    }
    memcpy(before, timeline->view.status, sizeof before);
    if (ts_loader_percent(timeline->loader) >= 0) {
        snprintf(percent, sizeof percent, ", %d%%", ts_loader_percent(timeline->loader));
    }
    ts_timeline_say(timeline, "Working on phase %u%s%s… %.0f s%s",
                    timeline->wanted_inputs->provider.phase_numbers[wanted->phase_index],
                    wanted->policy[0] ? " with " : "", wanted->policy,
                    floor(ts_loader_waited_ms(timeline->loader) / 1000), percent);
    return strcmp(before, timeline->view.status) != 0;
}

static void request(ts_timeline *timeline) {
    ts_loader_request(timeline->loader, timeline->wanted_inputs, &timeline->wanted);
    show_progress(timeline);
}

static void set_inputs(ts_inputs **held, ts_inputs *inputs) {
    ts_inputs_share(inputs);
    ts_inputs_release(*held);
    *held = inputs;
}

// The index of the phase with this number, or TS_NONE.
static uint32_t find_phase(const ts_provider *provider, uint32_t number) {
    for (uint32_t i = 0; i < provider->phase_count; i++) {
        if (provider->phase_numbers[i] == number) {
            return i;
        }
    }
    return TS_NONE;
}

// The index is one in the list, which is that of the inputs that are shown.
void ts_timeline_want_phase(ts_timeline *timeline, uint32_t index) {
    index = find_phase(&timeline->wanted_inputs->provider,
                       timeline->inputs->provider.phase_numbers[index]);
    timeline->wanted.phase_index = index != TS_NONE ? index : 0;
    timeline->wanted.iteration = timeline->applied ? TS_NONE : timeline->options.iteration;
    timeline->seeking = false;
    request(timeline);
}

void ts_timeline_want_iteration(ts_timeline *timeline, uint32_t iteration) {
    timeline->wanted.iteration = iteration;
    request(timeline);
}

void ts_timeline_want_policy(ts_timeline *timeline, const char *policy) {
    snprintf(timeline->wanted.policy, sizeof timeline->wanted.policy, "%s", policy);
    request(timeline);
}

static bool same_file(const ts_provider *a, const ts_provider *b, uint32_t file) {
    return file < a->file_count && file < b->file_count
               ? strcmp(a->files[file], b->files[file]) == 0
               : a->file_count == b->file_count;
}

static bool same_files(const ts_provider *a, const ts_provider *b) {
    bool same = true;
    for (uint32_t file = 0; file < TS_MAX(a->file_count, b->file_count); file++) {
        same &= same_file(a, b, file);
    }
    return same;
}

void ts_timeline_want_inputs(ts_timeline *timeline, ts_inputs *inputs) {
    const ts_provider *old = &timeline->wanted_inputs->provider;
    uint32_t index =
        find_phase(&inputs->provider, old->phase_numbers[timeline->wanted.phase_index]);
    if (!same_files(old, &inputs->provider)) {
        timeline->wanted.policy[0] = '\0';
    }
    if (index == TS_NONE || !same_file(old, &inputs->provider, 0)) {
        index = 0;
        timeline->wanted.iteration = TS_NONE;
    }
    timeline->wanted.phase_index = index;
    set_inputs(&timeline->wanted_inputs, inputs);
    request(timeline);
}

void ts_timeline_mark_stale(ts_timeline *timeline, const ts_error *error) {
    snprintf(timeline->view.stale, sizeof timeline->view.stale, "%.*s",
             (int)sizeof timeline->view.stale - 1, error->message);
    if (!timeline->question) {
        ts_timeline_say(timeline, "%s", "");
    }
}

static void fail(ts_timeline *timeline, const ts_error *error) {
    ts_timeline_complain(timeline, error);
    if (timeline->view.pane_count == 0 || !timeline->options.interactive) {
        timeline->failed = true;
        timeline->failure = *error;
    }
}

static void cancel_survey(ts_timeline *timeline, ts_survey **survey) {
    if (*survey) {
        ts_survey_cancel(*survey);
        (*survey)->next = timeline->cancelled;
        timeline->cancelled = *survey;
        *survey = NULL;
    }
}

// Keeps the survey if it is of these inputs and this policy.
static void keep_surveying(ts_timeline *timeline, ts_survey **survey, const char *policy) {
    ts_error error;
    if (*survey && (*survey)->inputs == timeline->inputs &&
        strcmp((*survey)->policy, policy) == 0) {
        return;
    }
    cancel_survey(timeline, survey);
    bool shown = strcmp(policy, timeline->wanted.policy) == 0;
    if (!ts_survey_start(timeline->arena, timeline->inputs, policy, shown, survey, &error)) {
        fail(timeline, &error);
    }
}

void ts_timeline_begin(ts_timeline *timeline) {
    const ts_timeline_options *options = &timeline->options;
    const ts_provider *provider = &timeline->inputs->provider;
    bool targeted = options->transfer != TS_NONE || options->packet != TS_NONE ||
                    options->slowest_packet || options->address || options->cursor != TS_NONE ||
                    options->iteration != TS_NONE;
    bool seeks = options->fault > 0 || (options->interactive && !targeted);
    keep_surveying(timeline, &timeline->own_survey, "");
    timeline->opens_on_fault = seeks && options->fault == 0 && !options->chain &&
                               options->cycles.last == TS_NONE && options->top == 0 &&
                               options->measured.last == TS_NONE &&
                               ts_selection_is_all(&options->tiles);
    // Where a failure is to be expected, no phase that passes is shown before it is ruled out. A
    // picture needs the totals first anyway, and can then use the schedules that they were made of.
    if (provider->phase_count == 1 ||
        (options->interactive && options->fault == 0 && !(seeks && provider->may_fail))) {
        ts_timeline_want_phase(timeline, 0);
    }
    timeline->seeking = seeks && provider->phase_count > 1;
}

static void open_on_fault(ts_timeline *timeline) {
    const ts_view *view = &timeline->view;
    ts_error error;
    for (uint32_t pane = 0, before = 0; pane < view->pane_count; pane++) {
        if (view->panes[pane]->schedule.verdict.status == TS_FAILED) {
            ts_timeline_choose(timeline, TS_LIST_FAULTS, before, &error);
            return;
        }
        before += view->panes[pane]->fault_count;
    }
}

static void show_delivery(ts_timeline *timeline, const ts_loaded *delivery) {
    ts_view *view = &timeline->view;
    const ts_provider *provider = &delivery->inputs->provider;
    const ts_provider *old = &timeline->inputs->provider;
    bool reloaded = delivery->inputs != timeline->inputs;
    bool dropped = !same_files(old, provider);
    bool same_phase =
        view->pane_count > 0 && same_file(old, provider, 0) &&
        view->panes[0]->schedule.phase->number == delivery->panes[0]->schedule.phase->number;
    set_inputs(&timeline->inputs, delivery->inputs);
    keep_surveying(timeline, &timeline->own_survey, "");
    if (delivery->request.policy[0] != '\0') {
        keep_surveying(timeline, &timeline->chosen_survey, delivery->request.policy);
    } else {
        cancel_survey(timeline, &timeline->chosen_survey);
    }
    for (uint32_t pane = 0; pane < provider->pane_count; pane++) {
        ts_survey_put(listed_survey(timeline), delivery->request.phase_index, pane,
                      &delivery->panes[pane]->schedule);
    }
    view->title = provider->title;
    view->phases = listed_survey(timeline)->phases;
    view->phase_count = provider->phase_count;
    view->some_phases = provider->some_phases;
    view->phase_index = delivery->request.phase_index;
    view->tile_choice = dropped && !same_phase ? (ts_selection){0} : view->tile_choice;
    view->panel |=
        !view->interactive && (delivery->panes[0]->trace->network ||
                               delivery->panes[provider->pane_count - 1]->trace->network);
    ts_view_set_panes(view, delivery->panes, provider->pane_count, same_phase);
    timeline->shown = delivery->request;
    timeline->shown.iteration = delivery->panes[0]->trace->iteration;
    timeline->wanted = timeline->shown;
    if (reloaded) {
        view->stale[0] = '\0';
        timeline->seeking = dropped && provider->phase_count > 1;
    }
    if (!timeline->question) {
        ts_timeline_say(timeline, "%s", reloaded && !dropped ? "Reloaded" : "");
    }
    if (!timeline->applied) {
        timeline->applied = true;
        timeline->failed = !ts_timeline_apply_options(timeline, &timeline->failure);
    }
    if (timeline->opens_on_fault || dropped) {
        open_on_fault(timeline);
    }
    timeline->opens_on_fault = false;
}

static bool poll_loader(ts_timeline *timeline, bool wait) {
    ts_loaded delivery;
    ts_error error;
    switch (ts_loader_poll(timeline->loader, wait, &delivery, &error)) {
    case TS_NEXT_END:
        return ts_loader_waiting(timeline->loader) && show_progress(timeline);
    case TS_NEXT_ITEM:
        show_delivery(timeline, &delivery);
        break;
    case TS_NEXT_ERROR:
        if (timeline->wanted_inputs != timeline->inputs) {
            ts_timeline_mark_stale(timeline, &error);
        } else {
            fail(timeline, &error);
        }
        set_inputs(&timeline->wanted_inputs, timeline->inputs);
        timeline->wanted = timeline->shown;
        break;
    }
    return true;
}

// A failure is the first once all phases before it are judged. A fault that was asked for may also
// be an untested pattern, if nothing fails.
static void follow_survey(ts_timeline *timeline) {
    const ts_survey *survey = timeline->own_survey;
    bool nothing_asked = timeline->view.pane_count == 0 && !ts_loader_waiting(timeline->loader);
    uint32_t first = timeline->seeking ? ts_survey_find(survey, TS_FAILED) : TS_NONE;
    if (first == TS_NONE && survey->task.running) {
        if (nothing_asked) {
            ts_timeline_say(timeline, "Judging the phases… %u of %u", survey->in_order,
                            survey->inputs->provider.phase_count);
        }
        return;
    }
    if (first == TS_NONE && timeline->seeking && timeline->options.fault > 0) {
        first = ts_survey_find(survey, TS_UNTESTED);
    }
    timeline->seeking = false;
    if (nothing_asked || (first != TS_NONE && first != timeline->wanted.phase_index)) {
        timeline->opens_on_fault |= !nothing_asked;
        ts_timeline_want_phase(timeline, first != TS_NONE ? first : 0);
    }
}

static bool poll_survey(ts_timeline *timeline, ts_survey *survey, bool wait) {
    ts_error error;
    ts_next next = survey ? ts_survey_poll(survey, wait, &error) : TS_NEXT_END;
    if (next == TS_NEXT_ERROR) {
        fail(timeline, &error);
    } else if (next == TS_NEXT_ITEM && survey == timeline->own_survey) {
        follow_survey(timeline);
    }
    return next != TS_NEXT_END;
}

static void clear_cancelled(ts_timeline *timeline, bool wait) {
    for (ts_survey **link = &timeline->cancelled; *link;) {
        ts_survey *survey = *link;
        if (ts_task_join(&survey->task, wait)) {
            *link = survey->next;
            ts_arena_free(survey->arena);
        } else {
            link = &survey->next;
        }
    }
}

bool ts_timeline_poll(ts_timeline *timeline, bool wait) {
    bool changed = ts_timeline_poll_files(timeline, wait);
    changed |= poll_survey(timeline, timeline->own_survey, wait);
    changed |= poll_survey(timeline, timeline->chosen_survey, wait);
    changed |= !timeline->failed && poll_loader(timeline, wait);
    clear_cancelled(timeline, wait);
    return changed;
}

bool ts_timeline_is_loading(const ts_timeline *timeline) {
    return ts_loader_waiting(timeline->loader) || timeline->reloader.task.running ||
           timeline->own_survey->task.running || listed_survey(timeline)->task.running;
}

bool ts_timeline_verdicts(ts_timeline *timeline, const ts_phase_summary **phases, ts_error *error) {
    ts_survey *survey = timeline->own_survey;
    const ts_provider *provider = &timeline->inputs->provider;
    *phases = survey->phases;
    ts_survey_poll(survey, provider->may_fail, error);
    if (survey->task.arena && !survey->task.running && !survey->task.succeeded) {
        *error = survey->task.error;
        return false;
    }
    return true;
}
