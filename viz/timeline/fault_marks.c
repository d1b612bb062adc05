// The marks of faults on a plot, and the other ends of the selected one.
#include "viz/timeline/frame.h"

#include <math.h>

enum {
    MOST_ROUND_MARKS = 100,
    MOST_MARKS = 2000,
    MARK_SPACING = 9,
};

// A failure is a filled diamond and an untested pattern a hollow one, so colour is not needed.
void ts_paint_fault_mark(cairo_t *cr, ts_point centre, double radius, ts_status status) {
    bool failed = status == TS_FAILED;
    cairo_move_to(cr, centre.x, centre.y - radius);
    cairo_line_to(cr, centre.x + radius, centre.y);
    cairo_line_to(cr, centre.x, centre.y + radius);
    cairo_line_to(cr, centre.x - radius, centre.y);
    cairo_close_path(cr);
    ts_use_colour(cr, failed ? TS_FAULT_COLOUR : TS_PAPER);
    cairo_fill_preserve(cr);
    ts_use_colour(cr, failed ? TS_PAPER : TS_FAULT_COLOUR);
    cairo_set_line_width(cr, 1.5);
    cairo_stroke(cr);
}

// Says what part a tile has in the selected fault, at the right of its track.
static void paint_part(const ts_frame *frame, uint32_t pane, uint32_t tile, const char *text) {
    if (ts_view_place(frame->view, tile) == TS_NONE) {
        return;
    }
    ts_rect track = ts_view_tile_rect(frame->view, pane, tile);
    ts_font font = {.size = 10, .colour = TS_FAULT_COLOUR, .bold = true};
    double width = ceil(ts_text_width(frame->cr, font, text)) + 12;
    ts_rect card = {ts_rect_right(track) - width - 6,
                    round(track.y + fmin(track.height / 2 - 8, 3)), width, 16};
    ts_draw_card(frame->cr, card, TS_PAPER, TS_FAULT_COLOUR);
    ts_draw_text(frame->cr, font, card.x + 6, card.y + 8, text);
}

// A dashed line leads from a ring at the other end to the fault.
static void paint_ends(const ts_frame *frame, uint32_t pane, const ts_fault *fault) {
    const ts_view *view = frame->view;
    cairo_t *cr = frame->cr;
    ts_rect plot = view->layout.panes[pane].plot;
    ts_fault other = *fault;
    other.tile = fault->other_tile;
    other.cycle = fault->other_cycle;
    ts_begin_clip(cr, plot);
    if (ts_fault_is_marked(view, pane, &other) && other.cycle != TS_NONE) {
        ts_point at = ts_fault_point(view, pane, &other);
        ts_use_colour(cr, TS_FAULT_COLOUR);
        cairo_set_line_width(cr, 2);
        if (ts_rect_contains(plot, at)) {
            cairo_arc(cr, at.x, at.y, 7, 0, 2 * M_PI);
            cairo_stroke(cr);
        }
        cairo_set_dash(cr, (const double[]){5, 4}, 2, 0);
        ts_draw_line_within(cr, plot, at, ts_fault_point(view, pane, fault));
        cairo_set_dash(cr, NULL, 0, 0);
    }
    uint32_t expected = fault->expected.tile;
    uint32_t actual = fault->actual.tile;
    if (other.tile != expected && other.tile != actual && other.tile != fault->tile) {
        paint_part(frame, pane, other.tile, "the other end");
    }
    paint_part(frame, pane, expected, expected == actual ? "the sender" : "should come from here");
    if (actual != expected) {
        paint_part(frame, pane, actual, "came from here");
    }
    cairo_restore(cr);
}

void ts_paint_faults(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    const ts_indexed_trace *indexed = view->panes[pane];
    const ts_fault *faults = indexed->schedule.verdict.faults;
    ts_rect plot = view->layout.panes[pane].plot;
    if (indexed->fault_count == 0 || plot.height < 1) {
        return;
    }
    // One mark stands for all the faults in its cell of a grid.
    double spacing = fmax(MARK_SPACING, sqrt(plot.width * plot.height / (8 * MOST_MARKS)));
    size_t columns = (size_t)(plot.width / spacing) + 1;
    bool *taken = TS_NEW(frame->arena, bool, ((size_t)(plot.height / spacing) + 1) * columns);
    uint32_t marks = 0;
    for (uint32_t i = 0; i < indexed->fault_count && marks < MOST_MARKS; i++) {
        if (!ts_fault_is_marked(view, pane, &faults[i])) {
            continue;
        }
        ts_point at = ts_fault_point(view, pane, &faults[i]);
        if (!ts_rect_contains(plot, at)) {
            continue;
        }
        bool *cell = &taken[(size_t)((at.y - plot.y) / spacing) * columns +
                            (size_t)((at.x - plot.x) / spacing)];
        if (!*cell && marks++ < MOST_ROUND_MARKS) {
            ts_paint_fault_mark(frame->cr, at, 7, ts_rule_status(faults[i].rule));
        } else if (!*cell) {
            ts_fill_rect(frame->cr, ts_snap(frame, (ts_rect){at.x - 2, at.y - 2, 5, 5}),
                         TS_FAULT_COLOUR);
        }
        *cell = true;
    }
    const ts_hit *selection = &view->selection;
    if (selection->pane == pane && selection->fault != TS_NONE &&
        ts_fault_is_marked(view, pane, &faults[selection->fault])) {
        ts_point at = ts_fault_point(view, pane, &faults[selection->fault]);
        paint_ends(frame, pane, &faults[selection->fault]);
        if (ts_rect_contains(plot, at)) {
            ts_paint_fault_mark(frame->cr, at, 11, ts_rule_status(faults[selection->fault].rule));
        }
    }
}
