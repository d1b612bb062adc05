// Plots of points and lines on linear axes from 0.
#ifndef TS_VIZ_PLOT_PLOT_H
#define TS_VIZ_PLOT_PLOT_H

#include "sim/base/vector.h"
#include "viz/draw/shapes.h"

typedef enum {
    TS_MARKER_ROUND,
    TS_MARKER_SQUARE,
    TS_MARKER_DIAMOND,
} ts_plot_marker;

// One with no points is left out of the legend.
typedef struct {
    const char *name;
    ts_colour colour;
    ts_plot_marker marker;
    bool joined; // by a line, in their order
    TS_VECTOR(ts_point) points;
} ts_series;

typedef struct {
    const char *x_label, *y_label;
    double y_most; // what lies above is cut off; 0 fits all points
    const ts_series *series;
    uint32_t series_count;
    // These lines are drawn if they have a name: an upright one at x = mark, and y = x.
    double mark;
    const char *mark_name, *diagonal_name;
} ts_plot;

// Draws plots side by side under a title, into a PNG, SVG or PDF file.
bool ts_write_plots(ts_arena *arena, const char *path, const char *title, const char *note,
                    const ts_plot *plots, uint32_t count, ts_error *error);

#endif
