// The parts of one frame of a timeline. painter.c draws them in order.
#ifndef TS_VIZ_TIMELINE_FRAME_H
#define TS_VIZ_TIMELINE_FRAME_H

#include "viz/scene/rulers.h"
#include "viz/timeline/hit.h"

typedef struct {
    cairo_t *cr;
    ts_arena *arena; // lives as long as the frame
    const ts_view *view;
    double scale; // pixels to a unit
    ts_hit hover;
    ts_ticks ticks; // of the ruler
} ts_frame;

// An image of a plot, kept from frame to frame while the view stays as it is.
typedef struct {
    cairo_surface_t *surface;
    uint32_t revision;
    ts_axis cycles, down;
    bool faded;
} ts_layer;

typedef TS_VECTOR(ts_rect) ts_rects;

// What stands out in a faded plot, by kind of bar.
typedef struct {
    ts_rects lit[TS_BAR_KIND_COUNT];
} ts_spotlight;

// Moves the edges to whole pixels, and keeps at least one between them.
ts_rect ts_snap(const ts_frame *frame, ts_rect rect);

// Fills each, grown by so many units on every side.
void ts_fill_rects(cairo_t *cr, const ts_rects *list, double grown, ts_colour colour);

ts_colour ts_status_colour(ts_status status);

// bands.c, with raster.c. The clip is the plot of tiles, or that of links.
void ts_paint_link_loads(const ts_frame *frame, uint32_t pane, ts_layer *layer);
void ts_paint_bars(const ts_frame *frame, uint32_t pane, ts_layer *layer);
void ts_raster_plot(ts_arena *arena, const ts_view *view, uint32_t pane, cairo_surface_t *image);

// detail.c, overlay.c and fault_marks.c. The clip is the plot.
void ts_paint_grid(const ts_frame *frame, uint32_t pane);
void ts_paint_labels(const ts_frame *frame, uint32_t pane, const ts_spotlight *spotlight);
void ts_paint_controls(const ts_frame *frame, uint32_t pane);
ts_spotlight ts_paint_highlights(const ts_frame *frame, uint32_t pane);
void ts_paint_faults(const ts_frame *frame, uint32_t pane);
void ts_paint_fault_mark(cairo_t *cr, ts_point centre, double radius, ts_status status);

// scales.c
void ts_paint_gutter(const ts_frame *frame, uint32_t pane);
void ts_paint_strip(const ts_frame *frame, uint32_t pane);
void ts_paint_limits(const ts_frame *frame, uint32_t pane);
void ts_paint_cursor(const ts_frame *frame);
void ts_paint_measured(const ts_frame *frame);

// captions.c
void ts_paint_header(const ts_frame *frame);
void ts_paint_caption(const ts_frame *frame, uint32_t pane);
void ts_paint_legend(const ts_frame *frame);
void ts_paint_status(const ts_frame *frame);

// network.c
void ts_paint_links(const ts_frame *frame, uint32_t pane, ts_layer *layer);
void ts_paint_link_title(const ts_frame *frame, uint32_t pane);
void ts_paint_steps(const ts_frame *frame, uint32_t pane);
void ts_paint_chip_groups(const ts_frame *frame, uint32_t pane);
void ts_paint_load_key(const ts_frame *frame, const ts_loads *loads, ts_rect line);

// lists.c
void ts_paint_lists(const ts_frame *frame);
void ts_paint_diagnosis(const ts_frame *frame);

// panel.c and map.c. The map returns how far down it reaches.
void ts_paint_panel(const ts_frame *frame);
void ts_paint_tooltip(const ts_frame *frame);
double ts_paint_map(const ts_frame *frame);

#endif
