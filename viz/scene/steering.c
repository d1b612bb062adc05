#include "viz/scene/steering.h"

#include <math.h>

enum {
    PAN_NOTCH = 60 // units
};

static const double zoom_notch = 1.3;
static const double zoom_step = 1.6;

static void zoom(ts_steering plot, double across, double down) {
    if (plot.across && across != 1) {
        ts_axis_zoom(plot.across, across, plot.about.x);
    }
    if (plot.down && down != 1) {
        ts_axis_zoom(plot.down, down, plot.about.y);
    }
}

void ts_steer_drag(ts_steering plot, ts_point from, ts_point to) {
    if (plot.across) {
        ts_axis_pan(plot.across, from.x - to.x);
    }
    if (plot.down) {
        ts_axis_pan(plot.down, from.y - to.y);
    }
}

void ts_steer_wheel(ts_steering plot, const ts_event *event) {
    double factor = pow(zoom_notch, event->wheel.y);
    zoom(plot, event->control && plot.down ? 1 : factor, event->shift && plot.across ? 1 : factor);
    ts_steer_drag(plot, (ts_point){event->wheel.x * PAN_NOTCH, 0}, (ts_point){0, 0});
}

static void pan_share(ts_axis *axis, double share) {
    if (axis) {
        ts_axis_pan(axis, axis->length * share);
    }
}

bool ts_steer_key(ts_steering plot, const ts_event *event) {
    static const struct {
        int in, out;
        bool across, down;
    } zooms[] = {
        {'+', '-', true, true},
        {'=', '_', true, true},
        {'x', 'X', true, false},
        {'y', 'Y', false, true},
    };
    int key = event->key;
    for (size_t i = 0; i < TS_COUNT(zooms); i++) {
        if (key == zooms[i].in || key == zooms[i].out) {
            double factor = key == zooms[i].in ? zoom_step : 1 / zoom_step;
            zoom(plot, zooms[i].across ? factor : 1, zooms[i].down ? factor : 1);
            return true;
        }
    }
    double share = event->shift ? 1 : 0.125;
    switch (key) {
    case TS_KEY_LEFT:
    case TS_KEY_RIGHT:
        pan_share(plot.across, key == TS_KEY_LEFT ? -share : share);
        return true;
    case TS_KEY_UP:
    case TS_KEY_DOWN:
        pan_share(plot.down, key == TS_KEY_UP ? -share : share);
        return true;
    case '0':
    case TS_KEY_HOME:
        zoom(plot, 1e-30, 1e-30);
        return true;
    default:
        return false;
    }
}

void ts_add_zoom_tools(ts_arena *arena, ts_tools *tools) {
    *TS_PUSH(arena, tools) = (ts_tool){"−", "-", "Zoom out (-)", .apart = true};
    *TS_PUSH(arena, tools) =
        (ts_tool){"+", "+", .hint = "Zoom in (+); the wheel over a ruler zooms that axis alone"};
    *TS_PUSH(arena, tools) = (ts_tool){"Fit", "0", .hint = "Show everything (0)"};
}
