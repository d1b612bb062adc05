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
} ts_mark;

typedef struct {
    ts_rect area;
    ts_scale cycles, bytes;
    uint32_t bound; // the lowest of the points', or 0 if none has one
    double bound_x;
    // A bound far from the frontier would squeeze it, so the axis is then cut between the two.
    bool broken;
    ts_steps steps;
    TS_VECTOR(ts_point) staircase;
    TS_VECTOR(ts_mark) marks; // in the order of drawing
    TS_VECTOR(ts_label) labels;
    uint32_t beyond; // points outside the axes
} ts_panel_layout;

#define TS_LABEL_FONT ((ts_font){.size = 10.5, .colour = TS_INK, .max_width = 250})

enum {
    TS_BOUND_TEXT_WIDTH = 15 // it runs up the left of its line
};

// `cr` only measures text.
ts_panel_layout ts_panel_lay_out(ts_arena *arena, cairo_t *cr, const ts_report_phase *phase,
                                 ts_storage storage, ts_rect area);

#endif
