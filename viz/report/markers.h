// How a point is drawn: its family gives the shape and the colour, and its widths the filling.
#ifndef TS_VIZ_REPORT_MARKERS_H
#define TS_VIZ_REPORT_MARKERS_H

#include "viz/draw/shapes.h"
#include "viz/report/report.h"

enum {
    TS_MARKER_RADIUS = 6 // no marker reaches further
};

// A point that is not `prominent` is smaller and paler.
void ts_draw_marker(cairo_t *cr, const ts_report_point *point, ts_point centre, bool prominent);

// The lines of a panel, which the legend shows too. Each strokes the current path.
void ts_stroke_frontier(cairo_t *cr);
void ts_stroke_bound(cairo_t *cr);

// Explains what occurs in the phases, in as many lines as the width of `box` needs. Returns their
// height, and draws only if the box has any.
double ts_draw_marker_legend(cairo_t *cr, const ts_report_phase *phases, uint32_t phase_count,
                             ts_rect box);

#endif
