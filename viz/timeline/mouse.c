#include "viz/scene/steering.h"
#include "viz/timeline/hit.h"
#include "viz/timeline/navigate.h"
#include "viz/timeline/notes.h"
#include "viz/timeline/scroll.h"
#include "viz/timeline/session.h"

#include <math.h>

// In units.
enum {
    CLICK_SLACK = 4, // that the pointer may move within a click
    SCROLL_NOTCH = 56,
};

// A list or the diagnosis. `scrolled` is NULL for neither.
typedef struct {
    ts_rect box;
    double content;
    double *scrolled;
} scroller;

ts_plot_place ts_plot_at(ts_view *view, ts_point at) {
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_pane_layout *parts = &view->layout.panes[pane];
        if (ts_rect_contains(parts->plot, at) || ts_rect_contains(parts->gutter, at)) {
            return (ts_plot_place){pane, parts->plot, &view->places};
        }
        if (ts_rect_contains(parts->links, at) || ts_rect_contains(parts->link_gutter, at)) {
            return (ts_plot_place){pane, parts->links, &view->links[pane]};
        }
    }
    return (ts_plot_place){0};
}

static scroller scroller_at(ts_view *view, ts_point at) {
    ts_list_kind list;
    uint32_t line;
    if (ts_list_at(view, at, &list, &line)) {
        return (scroller){view->layout.lists[list], ts_list_height(view, list),
                          &view->list_scroll[list]};
    }
    return (scroller){view->layout.report, ts_diagnosis_height(view),
                      ts_rect_contains(view->layout.report, at) ? &view->diagnosis_scroll : NULL};
}

static bool on_time_scale(const ts_view *view, ts_point at) {
    bool found = ts_rect_contains(view->layout.ruler, at);
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        found |= ts_rect_contains(view->layout.panes[pane].strip, at) ||
                 ts_rect_contains(view->layout.panes[pane].steps, at);
    }
    return found;
}

static void scroll_notes(ts_view *view, double notches) {
    ts_arena *scratch = ts_arena_child(view->arena);
    double last = ts_panel_notes(scratch, view).count - 1.0;
    ts_arena_free(scratch);
    view->notes_scroll = (uint32_t)fmax(fmin(view->notes_scroll - round(2 * notches), last), 0);
}

// Over a ruler or a gutter, it zooms that axis alone.
static bool turn_wheel(ts_view *view, const ts_event *event) {
    ts_plot_place plot = ts_plot_at(view, event->at);
    scroller part = scroller_at(view, event->at);
    if (plot.down || on_time_scale(view, event->at)) {
        ts_axis *across = event->at.x >= view->cycles.origin ? &view->cycles : NULL;
        ts_steer_wheel((ts_steering){across, plot.down, {event->at.x, event->at.y - plot.rect.y}},
                       event);
    } else if (part.scrolled) {
        *part.scrolled -= event->wheel.y * SCROLL_NOTCH;
        ts_view_limit_scrolling(view);
    } else if (ts_rect_contains(view->layout.panel, event->at)) {
        scroll_notes(view, event->wheel.y);
    } else {
        return false;
    }
    return true;
}

static uint32_t cycle_at(const ts_view *view, double x) {
    const ts_axis *cycles = &view->cycles;
    return (uint32_t)ts_axis_value(
        cycles, fmin(fmax(x, cycles->origin), cycles->origin + cycles->length - 1));
}

static void drag(ts_timeline *timeline, ts_point to) {
    ts_view *view = &timeline->view;
    ts_point from = timeline->drag_origin;
    ts_plot_place plot = ts_plot_at(view, from);
    scroller part = scroller_at(view, from);
    if (timeline->drag == TS_DRAG_CLICK && hypot(to.x - from.x, to.y - from.y) > CLICK_SLACK) {
        timeline->drag = timeline->pending_drag;
    }
    switch (timeline->drag) {
    case TS_DRAG_PAN:
        ts_steer_drag((ts_steering){.across = &view->cycles, .down = plot.down},
                      timeline->dragged_to, to);
        timeline->dragged_to = to;
        break;
    case TS_DRAG_CURSOR:
        view->playing = false;
        ts_view_set_cursor(view, cycle_at(view, to.x));
        break;
    case TS_DRAG_BOX:
        view->zoom_box = ts_rect_overlap((ts_rect){fmin(from.x, to.x), fmin(from.y, to.y),
                                                   fabs(to.x - from.x), fabs(to.y - from.y)},
                                         plot.rect);
        break;
    case TS_DRAG_MEASURE:
        ts_view_measure(view, (ts_interval){cycle_at(view, fmin(from.x, to.x)),
                                            cycle_at(view, fmax(from.x, to.x)) + 1});
        break;
    case TS_DRAG_SCROLLBAR:
        if (part.scrolled) {
            *part.scrolled = ts_scroll_to(part.box, part.content, to.y);
            ts_view_limit_scrolling(view);
        }
        break;
    case TS_DRAG_NONE:
    case TS_DRAG_CLICK:
        break;
    }
}

static void press(ts_timeline *timeline, const ts_event *event) {
    ts_view *view = &timeline->view;
    ts_point at = event->at;
    bool on_plot = ts_plot_at(view, at).down != NULL;
    bool measuring = event->shift || timeline->tool == TS_DRAG_MEASURE;
    scroller part = scroller_at(view, at);
    timeline->drag_origin = timeline->dragged_to = at;
    timeline->drag = TS_DRAG_CLICK;
    timeline->pending_drag = !on_plot ? TS_DRAG_NONE : measuring ? TS_DRAG_MEASURE : timeline->tool;
    if (event->secondary) {
        timeline->drag = on_plot ? TS_DRAG_BOX : TS_DRAG_NONE;
    } else if (on_time_scale(view, at)) {
        timeline->drag = measuring ? TS_DRAG_MEASURE : TS_DRAG_CURSOR;
    } else if (part.scrolled && part.content > part.box.height &&
               at.x >= ts_rect_right(part.box) - TS_SCROLLBAR_WIDTH) {
        timeline->drag = TS_DRAG_SCROLLBAR;
    }
    if (!ts_timeline_is_loading(timeline) && !timeline->question) {
        ts_timeline_say(timeline, "%s", "");
    }
    drag(timeline, at);
}

// A fault's mark, a line of a list and a tile on the map are gone to. The rest is only selected.
static bool click(ts_timeline *timeline, ts_point at, ts_error *error) {
    ts_view *view = &timeline->view;
    ts_hit hit = ts_view_hit(view, at);
    ts_list_kind list;
    uint32_t line;
    if (ts_list_at(view, at, &list, &line)) {
        return line == TS_NONE || ts_timeline_choose(timeline, list, line, error);
    }
    if (hit.fault != TS_NONE) {
        return ts_timeline_choose(timeline, TS_LIST_FAULTS,
                                  hit.fault + hit.pane * view->panes[0]->fault_count, error);
    }
    if (ts_plot_at(view, at).down) {
        ts_view_select(view, &hit);
    } else if (hit.tile != TS_NONE || hit.carrier != TS_NONE) {
        ts_view_go_to_hit(view, &hit);
    }
    return true;
}

static void release(ts_timeline *timeline) {
    ts_view *view = &timeline->view;
    ts_plot_place plot = ts_plot_at(view, timeline->drag_origin);
    ts_rect box = view->zoom_box;
    ts_error error;
    if (timeline->drag == TS_DRAG_BOX && plot.down && fmin(box.width, box.height) > CLICK_SLACK) {
        ts_axis_show(&view->cycles, ts_axis_value(&view->cycles, box.x),
                     box.width / ts_axis_size(&view->cycles));
        ts_axis_show(plot.down, ts_axis_value(plot.down, box.y - plot.rect.y),
                     box.height / ts_axis_size(plot.down));
    } else if (timeline->drag == TS_DRAG_CLICK && !click(timeline, timeline->drag_origin, &error)) {
        ts_timeline_complain(timeline, &error);
    } else if (timeline->drag == TS_DRAG_MEASURE && !view->panel) {
        view->panel = true;
        ts_view_arrange(view);
    }
    view->zoom_box = (ts_rect){0};
    timeline->drag = TS_DRAG_NONE;
}

bool ts_timeline_mouse(ts_timeline *timeline, const ts_event *event) {
    ts_view *view = &timeline->view;
    bool used = true;
    switch (event->kind) {
    case TS_EVENT_MOVE:
        drag(timeline, event->at);
        break;
    case TS_EVENT_PRESS:
        press(timeline, event);
        break;
    case TS_EVENT_RELEASE:
        drag(timeline, event->at);
        release(timeline);
        break;
    case TS_EVENT_WHEEL:
        used = turn_wheel(view, event);
        break;
    case TS_EVENT_LEAVE:
    case TS_EVENT_KEY:
    case TS_EVENT_TICK:
    case TS_EVENT_DROP:
        break;
    }
    view->pointer = event->at;
    view->has_pointer = event->kind != TS_EVENT_LEAVE && timeline->drag <= TS_DRAG_CLICK;
    return used;
}
