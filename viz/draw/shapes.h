// Rectangles and lines. cairo draws nothing at coordinates past about eight million, so whatever
// can lie far outside the picture goes through ts_rect_overlap or ts_draw_line_within first.
#ifndef TS_VIZ_DRAW_SHAPES_H
#define TS_VIZ_DRAW_SHAPES_H

#include "viz/draw/palette.h"

typedef struct {
    double x, y;
} ts_point;

typedef struct {
    double x, y, width, height;
} ts_rect;

static inline double ts_rect_right(ts_rect rect) {
    return rect.x + rect.width;
}

static inline double ts_rect_bottom(ts_rect rect) {
    return rect.y + rect.height;
}

static inline bool ts_rect_contains(ts_rect rect, ts_point point) {
    return point.x >= rect.x && point.x < ts_rect_right(rect) && point.y >= rect.y &&
           point.y < ts_rect_bottom(rect);
}

// A side that would be negative is 0.
ts_rect ts_rect_inset(ts_rect rect, double across, double down);
ts_rect ts_rect_overlap(ts_rect a, ts_rect b);

// Each takes a slice off one edge of `rest`, as much of it as there is, and returns the slice.
ts_rect ts_cut_top(ts_rect *rest, double height);
ts_rect ts_cut_bottom(ts_rect *rest, double height);
ts_rect ts_cut_left(ts_rect *rest, double width);
ts_rect ts_cut_right(ts_rect *rest, double width);

void ts_fill_rect(cairo_t *cr, ts_rect rect, ts_colour colour);
void ts_tint_rect(cairo_t *cr, ts_rect rect, ts_colour colour, double opacity);
void ts_outline_rect(cairo_t *cr, ts_rect rect, ts_colour colour, double line_width); // inside it

// A rounded box with a border, as behind a tooltip.
void ts_draw_card(cairo_t *cr, ts_rect rect, ts_colour fill, ts_colour border);

// Saves cairo's state and clips. End with cairo_restore.
void ts_begin_clip(cairo_t *cr, ts_rect rect);

// Lines one unit thick, on whole units so that they are sharp.
void ts_draw_across(cairo_t *cr, double left, double right, double y, ts_colour colour);
void ts_draw_down(cairo_t *cr, double x, double top, double bottom, ts_colour colour);

// Strokes the part of a line that lies in `bounds`, in the current colour and width.
void ts_draw_line_within(cairo_t *cr, ts_rect bounds, ts_point from, ts_point to);

#endif
