// Where everything in one phase's panel goes: cycles across, bytes up.
#ifndef TS_VIZ_REPORT_LAYOUT_H
#define TS_VIZ_REPORT_LAYOUT_H

#include "viz/draw/text.h"
#include "viz/report/labels.h"
#include "viz/report/trades.h"

typedef struct {
    double low, high; // values
    double from, to;  // where they are drawn
} ts_scale;

static inline double ts_scale_place(ts_scale scale, double value) {
    return scale.from + (value - scale.low) / (scale.high - scale.low) * (scale.to - scale.from);
}

typedef struct {
    const ts_report_point *point;
    ts_point centre;
    bool prominent;
    ts_point towards; // for a point beyond the axes: the way to it, with a length of 1
} ts_mark;

typedef struct {
    uint32_t cycles;
    double x;
    const char *text;
    ts_rect text_rect; // it runs up the left of the line
} ts_bound_line;

typedef struct {
    ts_rect area;
    ts_scale cycles, bytes;
    ts_bound_line bound; // the one that holds for all the phase's points
    // A bound far from the frontier would squeeze it, so the axis is then cut between the two.
    bool broken;
    ts_frontier_steps steps;
    const ts_report_point *rival; // the fastest from a built-in policy without a search
    TS_VECTOR(ts_point) staircase;
    TS_VECTOR(ts_mark) marks; // in the order of drawing
    TS_VECTOR(ts_label) labels;
    uint32_t beyond; // points outside the axes
} ts_panel_layout;

#define TS_LABEL_FONT ((ts_font){.size = 10.5, .colour = TS_INK, .max_width = 250})
#define TS_NOTE_FONT ((ts_font){.size = 10.5, .colour = TS_MUTED})

enum {
    TS_LABEL_LINE = 12,
    TS_ARROW_REACH = 15, // from a marker's centre
};

// `cr` only measures text.
ts_panel_layout ts_panel_lay_out(ts_arena *arena, cairo_t *cr, const ts_report_phase *phase,
                                 ts_row_measure storage, ts_rect area);

#endif
