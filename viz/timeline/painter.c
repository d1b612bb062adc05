#include "viz/timeline/painter.h"

#include "viz/draw/canvas.h"
#include "viz/timeline/frame.h"

#include <math.h>

struct ts_painter {
    ts_arena *arena;
    ts_layer layers[TS_MAX_PANES], link_layers[TS_MAX_PANES];
};

static void release_layers(void *resource) {
    ts_painter *painter = resource;
    for (uint32_t pane = 0; pane < TS_MAX_PANES; pane++) {
        cairo_surface_destroy(painter->layers[pane].surface);
        cairo_surface_destroy(painter->link_layers[pane].surface);
    }
}

ts_painter *ts_painter_new(ts_arena *arena) {
    ts_painter *painter = TS_NEW(arena, ts_painter, 1);
    painter->arena = arena;
    ts_arena_defer(arena, release_layers, painter);
    return painter;
}

ts_rect ts_snap(const ts_frame *frame, ts_rect rect) {
    double left = round(rect.x * frame->scale);
    double top = round(rect.y * frame->scale);
    double width = fmax(round(ts_rect_right(rect) * frame->scale) - left, 1);
    double height = fmax(round(ts_rect_bottom(rect) * frame->scale) - top, 1);
    return (ts_rect){left / frame->scale, top / frame->scale, width / frame->scale,
                     height / frame->scale};
}

void ts_fill_rects(cairo_t *cr, const ts_rects *list, double grown, ts_colour colour) {
    ts_use_colour(cr, colour);
    for (uint32_t i = 0; i < list->count; i++) {
        ts_rect rect = ts_rect_inset(list->items[i], -grown, -grown);
        cairo_rectangle(cr, rect.x, rect.y, rect.width, rect.height);
        cairo_fill(cr);
    }
}

static void paint_tiles(const ts_frame *frame, uint32_t pane, ts_layer *layer) {
    ts_rect plot = frame->view->layout.panes[pane].plot;
    if (plot.width < 1 || plot.height < 1) {
        return;
    }
    ts_begin_clip(frame->cr, ts_snap(frame, plot));
    ts_paint_bars(frame, pane, layer);
    ts_paint_grid(frame, pane);
    ts_spotlight spotlight = ts_paint_highlights(frame, pane);
    ts_paint_labels(frame, pane, &spotlight);
    ts_paint_controls(frame, pane);
    cairo_restore(frame->cr);
    ts_outline_rect(frame->cr, ts_rect_inset(plot, -1, -1), TS_BORDER, 1);
    ts_paint_gutter(frame, pane);
    ts_paint_chip_groups(frame, pane);
}

static void paint_panes(ts_painter *painter, const ts_frame *frame) {
    const ts_view *view = frame->view;
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        ts_paint_caption(frame, pane);
        paint_tiles(frame, pane, &painter->layers[pane]);
        ts_paint_links(frame, pane, &painter->link_layers[pane]);
        ts_paint_strip(frame, pane);
        ts_paint_steps(frame, pane);
        ts_paint_limits(frame, pane);
    }
    ts_draw_cycle_ruler(
        frame->cr, &view->cycles, view->layout.ruler,
        view->has_cursor ? ts_axis_position(&view->cycles, floor(view->cursor) + 0.5) : INFINITY);
    ts_paint_measured(frame);
    ts_paint_cursor(frame);
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        ts_paint_faults(frame, pane);
        ts_paint_link_title(frame, pane);
    }
    ts_paint_legend(frame);
    ts_paint_panel(frame);
    ts_paint_lists(frame);
    ts_paint_diagnosis(frame);
    if (view->zoom_box.width > 0) {
        ts_tint_rect(frame->cr, view->zoom_box, TS_BLUE, 0.15);
        ts_outline_rect(frame->cr, ts_snap(frame, view->zoom_box), TS_INK, 1);
    }
}

void ts_paint(ts_painter *painter, const ts_view *view, cairo_t *cr) {
    ts_frame frame = {
        .cr = cr,
        .arena = ts_arena_child(painter->arena),
        .view = view,
        .scale = ts_pixel_scale(cr),
        .hover = view->has_pointer ? ts_view_hit(view, view->pointer) : ts_no_hit,
        .ticks = ts_cycle_ticks(&view->cycles),
    };
    ts_fill_rect(cr, (ts_rect){0, 0, ceil(view->width), ceil(view->height)}, TS_PAPER);
    ts_paint_header(&frame);
    ts_paint_status(&frame);
    if (view->pane_count > 0) {
        paint_panes(painter, &frame);
        ts_paint_tooltip(&frame);
    } else {
        ts_font font = {
            .size = 15, .colour = TS_MUTED, .align = TS_ALIGN_CENTRE, .max_width = view->width};
        ts_draw_text(cr, font, view->width / 2, view->height / 2, view->status);
    }
    ts_arena_free(frame.arena);
}
