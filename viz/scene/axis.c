#include "viz/scene/axis.h"

#include <math.h>

static double allowed_span(const ts_axis *axis, double span) {
    return fmax(fmin(span, axis->extent), axis->length / axis->max_size);
}

void ts_axis_show(ts_axis *axis, double start, double span) {
    axis->span = allowed_span(axis, span);
    axis->start = fmax(fmin(start, axis->extent - axis->span), 0);
}

void ts_axis_fit(ts_axis *axis) {
    ts_axis_show(axis, 0, axis->extent);
}

void ts_axis_pan(ts_axis *axis, double units) {
    ts_axis_show(axis, axis->start + units / ts_axis_size(axis), axis->span);
}

void ts_axis_zoom(ts_axis *axis, double factor, double about) {
    double span = allowed_span(axis, axis->span / factor);
    double share = (about - axis->origin) / axis->length;
    ts_axis_show(axis, ts_axis_value(axis, about) - share * span, span);
}

void ts_axis_centre(ts_axis *axis, double from, double to) {
    double span = fmax(axis->span, (to - from) * 1.2);
    ts_axis_show(axis, (from + to - span) / 2, span);
}

void ts_axis_reshape(ts_axis *axis, double extent, double origin, double length) {
    bool whole = axis->span >= axis->extent;
    axis->extent = extent;
    axis->origin = origin;
    axis->length = fmax(length, 1);
    ts_axis_show(axis, axis->start, whole ? extent : axis->span);
}
