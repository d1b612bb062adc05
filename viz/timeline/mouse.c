#include "viz/timeline/hit.h"
#include "viz/timeline/navigate.h"
#include "viz/timeline/session.h"

#include <math.h>

enum {
    CLICK_SLACK = 4, // units that the pointer may move within a click
    PAN_NOTCH = 60,
};

static const double zoom_notch = 1.3;

// The pane whose plot or gutter lies at a point, or TS_NONE.
static uint32_t pane_at(const ts_view *view, ts_point at) {
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_pane_layout *parts = &view->layout.panes[pane];
        if (ts_rect_contains(parts->plot, at) || ts_rect_contains(parts->gutter, at)) {
            return pane;
        }
    }
    return TS_NONE;
}

static bool on_time_scale(const ts_view *view, ts_point at) {
    bool found = ts_rect_contains(view->layout.ruler, at);
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        found |= ts_rect_contains(view->layout.panes[pane].strip, at);
    }
    return found;
}

static bool turn_wheel(ts_view *view, const ts_event *event) {
    uint32_t pane = pane_at(view, event->at);
    double factor = pow(zoom_notch, event->wheel.y);
    if (pane == TS_NONE && !on_time_scale(view, event->at)) {
        return false;
    }
    bool in_gutter = event->at.x < view->cycles.origin;
    if (!in_gutter && (!event->control || pane == TS_NONE)) {
        ts_axis_zoom(&view->cycles, factor, event->at.x);
    }
    if (pane != TS_NONE && (!event->shift || in_gutter)) {
        ts_axis_zoom(&view->places, factor, event->at.y - view->layout.panes[pane].plot.y);
    }
    ts_axis_pan(&view->cycles, event->wheel.x * PAN_NOTCH);
    return true;
}

static void drag_cursor(ts_view *view, double x) {
    const ts_axis *cycles = &view->cycles;
    view->playing = false;
    x = fmin(fmax(x, cycles->origin), cycles->origin + cycles->length - 1);
    ts_view_set_cursor(view, floor(ts_axis_value(cycles, x)));
}

static void press(ts_timeline *timeline, const ts_event *event) {
    ts_view *view = &timeline->view;
    timeline->drag_start = event->at;
    timeline->drag_pane = pane_at(view, event->at);
    if (event->secondary) {
        timeline->drag = timeline->drag_pane != TS_NONE ? TS_DRAG_BOX : TS_DRAG_NONE;
    } else if (on_time_scale(view, event->at)) {
        timeline->drag = TS_DRAG_CURSOR;
        drag_cursor(view, event->at.x);
    } else {
        timeline->drag = TS_DRAG_CLICK;
    }
}

static void drag(ts_timeline *timeline, ts_point to) {
    ts_view *view = &timeline->view;
    ts_point from = timeline->drag_start;
    if (timeline->drag == TS_DRAG_CLICK && hypot(to.x - from.x, to.y - from.y) > CLICK_SLACK) {
        timeline->drag = timeline->drag_pane != TS_NONE ? TS_DRAG_PAN : TS_DRAG_NONE;
    }
    switch (timeline->drag) {
    case TS_DRAG_PAN:
        ts_axis_pan(&view->cycles, from.x - to.x);
        ts_axis_pan(&view->places, from.y - to.y);
        timeline->drag_start = to;
        break;
    case TS_DRAG_CURSOR:
        drag_cursor(view, to.x);
        break;
    case TS_DRAG_BOX:
        view->zoom_box = ts_rect_overlap((ts_rect){fmin(from.x, to.x), fmin(from.y, to.y),
                                                   fabs(to.x - from.x), fabs(to.y - from.y)},
                                         view->layout.panes[timeline->drag_pane].plot);
        break;
    case TS_DRAG_NONE:
    case TS_DRAG_CLICK:
        break;
    }
}

static void release(ts_timeline *timeline) {
    ts_view *view = &timeline->view;
    ts_point at = timeline->drag_start;
    ts_hit hit = ts_view_hit(view, at);
    ts_error error;
    if (timeline->drag == TS_DRAG_BOX &&
        fmin(view->zoom_box.width, view->zoom_box.height) > CLICK_SLACK) {
        ts_view_zoom_to(view, timeline->drag_pane, view->zoom_box);
    } else if (timeline->drag == TS_DRAG_CLICK && timeline->drag_pane != TS_NONE) {
        ts_view_select(view, &hit);
    } else if (timeline->drag == TS_DRAG_CLICK && hit.tile != TS_NONE &&
               !ts_view_go_to_tile(view, timeline->arena, hit.tile, &error)) {
        ts_timeline_complain(timeline, &error);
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
        break;
    }
    view->pointer = event->at;
    view->has_pointer = event->kind != TS_EVENT_LEAVE && timeline->drag <= TS_DRAG_CLICK;
    return used;
}
