#include "viz/draw/shapes.h"

#include <math.h>

ts_rect ts_rect_inset(ts_rect rect, double across, double down) {
    return (ts_rect){rect.x + across, rect.y + down, fmax(rect.width - 2 * across, 0),
                     fmax(rect.height - 2 * down, 0)};
}

ts_rect ts_rect_overlap(ts_rect a, ts_rect b) {
    double x = fmax(a.x, b.x);
    double y = fmax(a.y, b.y);
    return (ts_rect){x, y, fmax(fmin(ts_rect_right(a), ts_rect_right(b)) - x, 0),
                     fmax(fmin(ts_rect_bottom(a), ts_rect_bottom(b)) - y, 0)};
}

ts_rect ts_cut_top(ts_rect *rest, double height) {
    ts_rect slice = {rest->x, rest->y, rest->width, fmin(height, rest->height)};
    rest->y += slice.height;
    rest->height -= slice.height;
    return slice;
}

ts_rect ts_cut_bottom(ts_rect *rest, double height) {
    height = fmin(height, rest->height);
    rest->height -= height;
    return (ts_rect){rest->x, ts_rect_bottom(*rest), rest->width, height};
}

ts_rect ts_cut_left(ts_rect *rest, double width) {
    ts_rect slice = {rest->x, rest->y, fmin(width, rest->width), rest->height};
    rest->x += slice.width;
    rest->width -= slice.width;
    return slice;
}

ts_rect ts_cut_right(ts_rect *rest, double width) {
    width = fmin(width, rest->width);
    rest->width -= width;
    return (ts_rect){ts_rect_right(*rest), rest->y, width, rest->height};
}

void ts_fill_rect(cairo_t *cr, ts_rect rect, ts_colour colour) {
    ts_tint_rect(cr, rect, colour, 1);
}

void ts_tint_rect(cairo_t *cr, ts_rect rect, ts_colour colour, double opacity) {
    ts_use_tint(cr, colour, opacity);
    cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
    cairo_fill(cr);
}

void ts_outline_rect(cairo_t *cr, ts_rect rect, ts_colour colour, double line_width) {
    ts_rect middle = ts_rect_inset(rect, line_width / 2, line_width / 2);
    ts_use_colour(cr, colour);
    cairo_set_line_width(cr, line_width);
    cairo_rectangle(cr, middle.x, middle.y, middle.width, middle.height);
    cairo_stroke(cr);
}

void ts_draw_card(cairo_t *cr, ts_rect rect, ts_colour fill, ts_colour border) {
    const double radius = 4;
    ts_rect centres = ts_rect_inset(rect, radius + 0.5, radius + 0.5);
    cairo_new_sub_path(cr);
    cairo_arc(cr, ts_rect_right(centres), centres.y, radius, -M_PI_2, 0);
    cairo_arc(cr, ts_rect_right(centres), ts_rect_bottom(centres), radius, 0, M_PI_2);
    cairo_arc(cr, centres.x, ts_rect_bottom(centres), radius, M_PI_2, M_PI);
    cairo_arc(cr, centres.x, centres.y, radius, M_PI, M_PI + M_PI_2);
    cairo_close_path(cr);
    ts_use_colour(cr, fill);
    cairo_fill_preserve(cr);
    ts_use_colour(cr, border);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

void ts_begin_clip(cairo_t *cr, ts_rect rect) {
    cairo_save(cr);
    cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
    cairo_clip(cr);
}

void ts_draw_across(cairo_t *cr, double left, double right, double y, ts_colour colour) {
    ts_fill_rect(cr, (ts_rect){left, floor(y), right - left, 1}, colour);
}

void ts_draw_down(cairo_t *cr, double x, double top, double bottom, ts_colour colour) {
    ts_fill_rect(cr, (ts_rect){floor(x), top, 1, bottom - top}, colour);
}

// Narrows the stretch of a line, as shares of its length, to where it lies between two edges.
static void keep_between(double start, double change, double low, double high, double stretch[2]) {
    if (change == 0) {
        stretch[1] = start < low || start > high ? -1 : stretch[1];
        return;
    }
    double at_low = (low - start) / change;
    double at_high = (high - start) / change;
    stretch[0] = fmax(stretch[0], fmin(at_low, at_high));
    stretch[1] = fmin(stretch[1], fmax(at_low, at_high));
}

void ts_draw_line_within(cairo_t *cr, ts_rect bounds, ts_point from, ts_point to) {
    ts_point change = {to.x - from.x, to.y - from.y};
    double stretch[2] = {0, 1};
    keep_between(from.x, change.x, bounds.x, ts_rect_right(bounds), stretch);
    keep_between(from.y, change.y, bounds.y, ts_rect_bottom(bounds), stretch);
    if (stretch[0] < stretch[1]) {
        cairo_move_to(cr, from.x + stretch[0] * change.x, from.y + stretch[0] * change.y);
        cairo_line_to(cr, from.x + stretch[1] * change.x, from.y + stretch[1] * change.y);
        cairo_stroke(cr);
    }
}
