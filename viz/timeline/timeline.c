#include "sim/base/format.h"
#include "viz/timeline/address.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/navigate.h"
#include "viz/timeline/session.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    PLAYING_TICK_MS = 16,
    LOADING_TICK_MS = 20,
    WATCHING_TICK_MS = 250, // for changed files, and for unwanted jobs to end
};

void ts_timeline_say(ts_timeline *timeline, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ts_vsnprintf(timeline->view.status, sizeof timeline->view.status, format, arguments);
    va_end(arguments);
    timeline->view.status_is_error = false;
}

void ts_timeline_complain(ts_timeline *timeline, const ts_error *error) {
    ts_timeline_say(timeline, "%s", error->message);
    timeline->view.status_is_error = true;
}

bool ts_timeline_choose(ts_timeline *timeline, ts_list_kind list, uint32_t line, ts_error *error) {
    ts_view *view = &timeline->view;
    if (list == TS_LIST_PHASES) {
        ts_timeline_want_phase(timeline, line);
        return true;
    }
    if (!(list == TS_LIST_CAUSES ? ts_view_go_to_cause : ts_view_go_to_fault)(view, line, error)) {
        return false;
    }
    const ts_indexed_trace *indexed = view->panes[view->selection.pane];
    uint32_t iteration = list == TS_LIST_CAUSES
                             ? ts_cause_at(&indexed->schedule, view->selection.cause)->iteration
                             : indexed->schedule.verdict.faults[view->selection.fault].iteration;
    if (iteration != TS_NONE && iteration != indexed->trace->iteration) {
        ts_timeline_want_iteration(timeline, iteration);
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
        for (uint32_t pane = 0; pane < view->pane_count; pane++) {
            ts_axis_show(&view->links[pane], 0, options->top);
        }
    }
    if (options->measured.last != TS_NONE) {
        if (!ts_view_has_cycle(view, options->measured.first + 1, error)) {
            return false;
        }
        ts_view_measure(view, (ts_interval){options->measured.first, options->measured.last + 1});
    }
    return true;
}

static bool apply_targets(ts_timeline *timeline, ts_error *error) {
    const ts_timeline_options *options = &timeline->options;
    ts_view *view = &timeline->view;
    if (options->transfer != TS_NONE && !ts_view_go_to_transfer(view, options->transfer, error)) {
        return false;
    }
    if ((options->packet != TS_NONE || options->slowest_packet) &&
        !ts_view_go_to_packet(view, options->packet, error)) {
        return false;
    }
    timeline->has_sought = options->address != NULL;
    if (options->address && (!ts_parse_place(options->address, &timeline->sought, error) ||
                             !ts_view_go_to_address(view, timeline->sought, false, error))) {
        return false;
    }
    return options->fault == 0 ||
           ts_timeline_choose(timeline, TS_LIST_FAULTS, options->fault - 1, error);
}

// Ranges come after targets, so that they override the zoom that going to one chooses.
bool ts_timeline_apply_options(ts_timeline *timeline, ts_error *error) {
    const ts_timeline_options *options = &timeline->options;
    ts_view *view = &timeline->view;
    if (options->plots == TS_PLOT_LINKS && !view->panes[0]->trace->network &&
        !view->panes[view->pane_count - 1]->trace->network && view->panes[0]->schedule.rows) {
        return TS_FAIL(error, "there are no links to plot: one IPU21 has none");
    }
    return (!options->chain || ts_view_show_chain(view, error)) && apply_targets(timeline, error) &&
           (options->cursor == TS_NONE || ts_view_go_to_cycle(view, options->cursor, error)) &&
           apply_ranges(view, options, error);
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
        return ts_timeline_poll(timeline, false) || playing;
    }
    if (timeline->view.pane_count == 0) {
        return false;
    }
    // Once the user has taken over, the view no longer moves by itself.
    timeline->seeking &= event->kind == TS_EVENT_MOVE || event->kind == TS_EVENT_LEAVE;
    if (event->kind == TS_EVENT_DROP) {
        ts_timeline_reload(timeline, event->path);
        return true;
    }
    if (event->kind != TS_EVENT_KEY) {
        return ts_timeline_mouse(timeline, event);
    }
    return ts_timeline_prompt_key(timeline, event->key) || ts_timeline_key(timeline, event);
}

static uint32_t tick_ms(const void *state) {
    const ts_timeline *timeline = state;
    return timeline->view.playing             ? PLAYING_TICK_MS
           : ts_timeline_is_loading(timeline) ? LOADING_TICK_MS
           : ts_timeline_busy(timeline) || timeline->inputs->provider.file_count > 0
               ? WATCHING_TICK_MS
               : 0;
}

static bool check(void *state, bool wait, ts_error *error) {
    ts_timeline *timeline = state;
    while (wait && !timeline->failed && ts_timeline_is_loading(timeline)) {
        ts_timeline_poll(timeline, true);
    }
    if (timeline->failed) {
        *error = timeline->failure;
    }
    return !timeline->failed;
}

// Of all the phases, so that a window in the background tells whether the last edit has worked.
static const char *state_word(const ts_view *view) {
    ts_totals first = ts_view_totals(view, 0);
    ts_totals last = ts_view_totals(view, view->pane_count - 1);
    return view->stale[0] != '\0'               ? "not reloaded"
           : first.failed + last.failed > 0     ? ts_status_name(TS_FAILED)
           : first.judged < view->phase_count   ? "judging"
           : first.untested + last.untested > 0 ? ts_status_name(TS_UNTESTED)
                                                : ts_status_name(TS_PASS);
}

static void title(const void *state, char *text, size_t size) {
    const ts_view *view = &((const ts_timeline *)state)->view;
    const ts_hit *selection = &view->selection;
    char selected[64] = "";
    if (view->pane_count == 0) {
        snprintf(text, size, "%s", view->title);
        return;
    }
    if (selection->cause != TS_NONE) {
        snprintf(selected, sizeof selected,
                 selection->tile != TS_NONE ? ", cause %u on tile %u" : ", cause %u",
                 ts_view_list_choice(view, TS_LIST_CAUSES) + 1, selection->tile);
    } else if (selection->fault != TS_NONE) {
        snprintf(selected, sizeof selected, ", fault %u",
                 ts_view_list_choice(view, TS_LIST_FAULTS) + 1);
    } else if (selection->transfer != TS_NONE) {
        snprintf(selected, sizeof selected, ", transfer %u", selection->transfer);
    } else if (selection->tile != TS_NONE) {
        snprintf(selected, sizeof selected, ", tile %u", selection->tile);
    }
    const ts_shown_schedule *schedule = &view->panes[0]->schedule;
    snprintf(text, size, "[%s] %s: phase %u, %s%s", state_word(view), view->title,
             schedule->phase->number, schedule->name, selected);
}

static void release_timeline(void *resource) {
    ts_timeline *timeline = resource;
    ts_timeline_stop_reloading(timeline);
    ts_inputs_release(timeline->inputs);
    ts_inputs_release(timeline->wanted_inputs);
}

ts_timeline *ts_timeline_new(ts_arena *arena, const ts_provider *provider,
                             const ts_timeline_options *options) {
    ts_timeline *timeline = TS_NEW(arena, ts_timeline, 1);
    ts_inputs *inputs = TS_NEW(arena, ts_inputs, 1);
    inputs->provider = *provider;
    timeline->arena = arena;
    timeline->inputs = ts_inputs_share(inputs);
    timeline->wanted_inputs = ts_inputs_share(inputs);
    timeline->options = *options;
    timeline->painter = ts_painter_new(arena);
    timeline->loader = ts_loader_new(arena);
    timeline->tool = TS_DRAG_PAN;
    timeline->reloader.tried = provider->stamp;
    ts_arena_defer(arena, release_timeline, timeline);

    ts_view *view = &timeline->view;
    ts_view_init(view, arena, provider->title, options->interactive);
    view->tile_choice = options->tiles;
    view->order = options->order;
    view->filter = options->filter;
    view->plots = options->plots;
    view->panel |= options->chain || options->transfer != TS_NONE || options->fault > 0 ||
                   options->cursor != TS_NONE || options->address ||
                   options->measured.last != TS_NONE;
    ts_timeline_begin(timeline);
    return timeline;
}

bool ts_timeline_show_phase(ts_timeline *timeline, uint32_t index, ts_error *error) {
    uint32_t fault = timeline->options.fault;
    timeline->options.fault = 0;
    timeline->applied = false;
    ts_timeline_want_phase(timeline, index);
    bool shown = check(timeline, true, error);
    timeline->options.fault = fault;
    if (shown && fault > 0 && fault <= ts_view_list_length(&timeline->view, TS_LIST_FAULTS)) {
        shown = ts_timeline_apply_options(timeline, error) && check(timeline, true, error);
    }
    return shown;
}

const ts_provider *ts_timeline_provider(const ts_timeline *timeline) {
    return &timeline->inputs->provider;
}

ts_scene ts_timeline_scene(ts_timeline *timeline) {
    timeline->type = (ts_scene_type){
        .resize = resize,
        .draw = draw,
        .handle = handle,
        .tick_ms = tick_ms,
        .check = check,
        .title = title,
        .tools = ts_timeline_tools,
        .keys = ts_timeline_keys,
        .key_count = ts_timeline_key_count,
    };
    return (ts_scene){&timeline->type, timeline};
}

const ts_view *ts_timeline_view(const ts_timeline *timeline) {
    return &timeline->view;
}

bool ts_timeline_busy(const ts_timeline *timeline) {
    return ts_loader_busy(timeline->loader) || ts_timeline_is_loading(timeline) ||
           timeline->cancelled != NULL;
}
