// The part of a range that is in view, along one side of a plot: zooming, panning and mapping.
#ifndef TS_VIZ_SCENE_AXIS_H
#define TS_VIZ_SCENE_AXIS_H

#include "isa/api.h"

typedef struct {
    double start, span;    // what is in view
    double extent;         // the whole range, from 0
    double max_size;       // units that one step of the range takes at the closest zoom
    double origin, length; // where the plot lies, in units
} ts_axis;

// Each of these keeps the view within the range and the closest zoom.
void ts_axis_show(ts_axis *axis, double start, double span);
void ts_axis_fit(ts_axis *axis);
void ts_axis_pan(ts_axis *axis, double units);

// A factor above 1 zooms in. What lies at `about`, in units, stays there.
void ts_axis_zoom(ts_axis *axis, double factor, double about);

// Centres a stretch, and zooms out if it does not fit.
void ts_axis_centre(ts_axis *axis, double from, double to);

// Changes the range or the plot. A view of the whole stays a view of the whole.
void ts_axis_reshape(ts_axis *axis, double extent, double origin, double length);

// Units to one step of the range.
static inline double ts_axis_size(const ts_axis *axis) {
    return axis->length / axis->span;
}

static inline double ts_axis_end(const ts_axis *axis) {
    return axis->start + axis->span;
}

static inline double ts_axis_position(const ts_axis *axis, double value) {
    return axis->origin + (value - axis->start) * ts_axis_size(axis);
}

static inline double ts_axis_value(const ts_axis *axis, double position) {
    return axis->start + (position - axis->origin) / ts_axis_size(axis);
}

#endif
