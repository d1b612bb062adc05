#include "viz/timeline/navigate.h"
#include "viz/timeline/session.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    PLAYING_TICK_MS = 16,
    LOADING_TICK_MS = 20,
    CLEARING_TICK_MS = 250, // while only unwanted jobs run
};

void ts_timeline_say(ts_timeline *timeline, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(timeline->view.status, sizeof timeline->view.status, format, arguments);
    va_end(arguments);
    timeline->view.status_is_error = false;
}

void ts_timeline_complain(ts_timeline *timeline, const ts_error *error) {
    ts_timeline_say(timeline, "%s", error->message);
    timeline->view.status_is_error = true;
}

// Returns whether the status line changed.
static bool show_progress(ts_timeline *timeline) {
    const ts_request *wanted = &timeline->wanted;
    char before[sizeof timeline->view.status];
    if (timeline->question) {
        return false;
    }
    memcpy(before, timeline->view.status, sizeof before);
    ts_timeline_say(timeline, "Working on phase %u%s%s… %.0f s",
                    timeline->provider->phase_numbers[wanted->phase_index],
                    wanted->policy[0] ? " with " : "", wanted->policy,
                    floor(ts_loader_waited_ms(timeline->loader) / 1000));
    return strcmp(before, timeline->view.status) != 0;
}

static void request(ts_timeline *timeline) {
    ts_loader_request(timeline->loader, &timeline->wanted);
    show_progress(timeline);
}

void ts_timeline_want_phase(ts_timeline *timeline, uint32_t index) {
    timeline->wanted.phase_index = index;
    timeline->wanted.iteration = TS_NONE;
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

bool ts_timeline_go_to_fault(ts_timeline *timeline, uint32_t number, ts_error *error) {
    ts_view *view = &timeline->view;
    if (!ts_view_go_to_fault(view, timeline->arena, number, error)) {
        return false;
    }
    const ts_indexed_trace *indexed = view->panes[view->selection.pane];
    const ts_fault *fault = &indexed->schedule.verdict.faults[view->selection.fault];
    if (!ts_fault_applies(indexed, fault)) {
        ts_timeline_want_iteration(timeline, fault->iteration);
    }
    return true;
}

static bool apply_ranges(ts_view *view, const ts_timeline_options *options, ts_error *error) {
    ts_range cycles = options->cycles;
    if (options->iteration != TS_NONE && !ts_view_has_iteration(view, options->iteration, error)) {
        return false;
    }
    if (view->place_count == 0) {
        return TS_FAIL(error, "none of the chosen tiles is in the capture: its last is %u",
                       ts_view_tile_count(view) - 1);
    }
    if (cycles.first > 0 && !ts_view_has_cycle(view, cycles.first, error)) {
        return false;
    }
    if (cycles.first > 0 || cycles.last != TS_NONE) {
        double span = fmin(cycles.last + 1.0, view->cycles.extent) - cycles.first;
        ts_axis_show(&view->cycles, cycles.first, span);
    }
    if (options->top > 0) {
        ts_axis_show(&view->places, 0, options->top);
    }
    return true;
}

// Ranges come after targets, so that they override the zoom that going to one chooses.
static bool apply_options(ts_timeline *timeline, ts_error *error) {
    const ts_timeline_options *options = &timeline->options;
    ts_view *view = &timeline->view;
    if (options->transfer != TS_NONE &&
        !ts_view_go_to_transfer(view, timeline->arena, options->transfer, error)) {
        return false;
    }
    if (options->fault > 0 && !ts_timeline_go_to_fault(timeline, options->fault - 1, error)) {
        return false;
    }
    if (options->cursor != TS_NONE && !ts_view_go_to_cycle(view, options->cursor, error)) {
        return false;
    }
    return apply_ranges(view, options, error);
}

static void show_delivery(ts_timeline *timeline, const ts_delivery *delivery) {
    bool first = timeline->view.pane_count == 0;
    ts_view_set_panes(&timeline->view, timeline->arena, delivery->panes,
                      timeline->provider->pane_count, delivery->request.phase_index);
    timeline->shown = delivery->request;
    timeline->shown.iteration = delivery->panes[0]->trace->iteration;
    timeline->wanted = timeline->shown;
    if (!timeline->question) {
        ts_timeline_say(timeline, "%s", "");
    }
    timeline->failed = first && !apply_options(timeline, &timeline->failure);
}

// Returns whether the view changed.
static bool take_delivery(ts_timeline *timeline, bool wait) {
    ts_delivery delivery;
    ts_error error;
    switch (ts_loader_poll(timeline->loader, wait, &delivery, &error)) {
    case TS_NEXT_END:
        return ts_loader_waiting(timeline->loader) && show_progress(timeline);
    case TS_NEXT_ITEM:
        show_delivery(timeline, &delivery);
        break;
    case TS_NEXT_ERROR:
        ts_timeline_complain(timeline, &error);
        timeline->failed = timeline->view.pane_count == 0;
        timeline->failure = error;
        timeline->wanted = timeline->shown;
        break;
    }
    return true;
}

static void resize(void *state, double width, double height) {
    ts_view_resize(&((ts_timeline *)state)->view, width, height);
}

static void draw(void *state, cairo_t *cr) {
    ts_timeline *timeline = state;
    ts_paint(timeline->painter, &timeline->view, cr);
}

static bool handle(void *state, const ts_event *event) {
    ts_timeline *timeline = state;
    if (event->kind == TS_EVENT_TICK) {
        bool playing = timeline->view.playing;
        ts_view_advance(&timeline->view, event->seconds);
        return take_delivery(timeline, false) || playing;
    }
    if (timeline->view.pane_count == 0) {
        return false;
    }
    if (event->kind != TS_EVENT_KEY) {
        return ts_timeline_mouse(timeline, event);
    }
    return ts_timeline_prompt_key(timeline, event->key) || ts_timeline_key(timeline, event);
}

static uint32_t tick_ms(const void *state) {
    const ts_timeline *timeline = state;
    return timeline->view.playing                ? PLAYING_TICK_MS
           : ts_loader_waiting(timeline->loader) ? LOADING_TICK_MS
           : ts_loader_busy(timeline->loader)    ? CLEARING_TICK_MS
                                                 : 0;
}

static bool check(void *state, bool wait, ts_error *error) {
    ts_timeline *timeline = state;
    while (wait && !timeline->failed && ts_loader_waiting(timeline->loader)) {
        take_delivery(timeline, true);
    }
    if (timeline->failed) {
        *error = timeline->failure;
    }
    return !timeline->failed;
}

static void title(const void *state, char *text, size_t size) {
    const ts_view *view = &((const ts_timeline *)state)->view;
    char selected[32] = "";
    if (view->pane_count == 0) {
        snprintf(text, size, "%s", view->title);
        return;
    }
    if (view->selection.transfer != TS_NONE) {
        snprintf(selected, sizeof selected, ", transfer %u", view->selection.transfer);
    } else if (view->selection.tile != TS_NONE) {
        snprintf(selected, sizeof selected, ", tile %u", view->selection.tile);
    }
    const ts_shown_schedule *schedule = &view->panes[0]->schedule;
    snprintf(text, size, "%s: phase %u, %s%s", view->title, schedule->phase->number, schedule->name,
             selected);
}

ts_timeline *ts_timeline_new(ts_arena *arena, const ts_provider *provider,
                             const ts_timeline_options *options) {
    ts_timeline *timeline = TS_NEW(arena, ts_timeline, 1);
    timeline->arena = arena;
    timeline->provider = provider;
    timeline->options = *options;
    timeline->painter = ts_painter_new(arena);
    timeline->loader = ts_loader_new(arena, provider);

    ts_view *view = &timeline->view;
    ts_view_init(view, provider->title, options->interactive);
    view->phase_count = provider->phase_count;
    view->tile_choice = options->tiles;
    view->order = options->order;
    view->filter = options->filter;
    view->chain = options->chain;
    view->panel |= options->chain || options->transfer != TS_NONE || options->fault > 0 ||
                   options->cursor != TS_NONE;
    ts_timeline_want_iteration(timeline, options->iteration);
    return timeline;
}

ts_scene ts_timeline_scene(ts_timeline *timeline) {
    timeline->type = (ts_scene_type){
        .resize = resize,
        .draw = draw,
        .handle = handle,
        .tick_ms = tick_ms,
        .check = check,
        .title = title,
        .keys = ts_timeline_keys,
        .key_count = ts_timeline_key_count,
    };
    return (ts_scene){&timeline->type, timeline};
}

const ts_view *ts_timeline_view(const ts_timeline *timeline) {
    return &timeline->view;
}

bool ts_timeline_busy(const ts_timeline *timeline) {
    return ts_loader_busy(timeline->loader);
}
