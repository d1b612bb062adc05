// The body of a plot: an image on a screen, and on a page shapes as long as the bars are few.
#include "viz/draw/canvas.h"
#include "viz/network/tracks.h"
#include "viz/timeline/frame.h"

#include <math.h>

// These keep a full chip's SVG under 5 MB, with room for the die and the chain.
enum {
    MOST_SHAPES = 5000,
    MOST_PAGE_PIXELS = 2500000,
    MOST_PAGE_BYTES = 1800000, // as PNG
};

static ts_interval bars_in_view(const ts_view *view, uint32_t pane, ts_track track, uint32_t tile) {
    return ts_bars_between(&view->panes[pane]->bars, track, tile, view->cycles.start,
                           ts_axis_end(&view->cycles));
}

static uint32_t count_shapes(const ts_view *view, uint32_t pane) {
    ts_interval places = ts_view_places(view);
    uint32_t count = places.end - places.first;
    for (uint32_t place = places.first; place < places.end; place++) {
        for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
            ts_interval seen = bars_in_view(view, pane, track, view->tile_at[place]);
            count += seen.end - seen.first;
        }
    }
    return count;
}

static void paint_track(const ts_frame *frame, uint32_t pane, ts_track track, uint32_t tile) {
    const ts_view *view = frame->view;
    ts_band band = ts_view_bands(view).tracks[track];
    ts_interval seen = bars_in_view(view, pane, track, tile);
    for (uint32_t i = seen.first; i < seen.end && band.height > 0; i++) {
        const ts_bar *bar = &view->panes[pane]->bars.items[track][i];
        ts_rect rect = ts_view_band_rect(view, pane, tile, band, bar->start, bar->end);
        rect.width = rect.width >= 4 ? rect.width - 0.6 : fmax(rect.width, 0.5);
        ts_tint_rect(frame->cr, rect, ts_bar_style_of(bar->kind, ts_view_is_faded(view)).colour,
                     0.15 + 0.85 * bar->density / TS_SOLID);
    }
}

static void paint_shapes(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    ts_interval places = ts_view_places(view);
    // One path, so that no seams show between neighbours.
    for (uint32_t place = places.first; place < places.end; place++) {
        uint32_t tile = view->tile_at[place];
        ts_rect ended =
            ts_view_band_rect(view, pane, tile, (ts_band){0, ts_axis_size(&view->places)},
                              ts_indexed_trace_row_cycles(view->panes[pane], tile), INFINITY);
        cairo_rectangle(frame->cr, ended.x, ended.y, ended.width, ended.height);
    }
    ts_use_colour(frame->cr, TS_ENDED_COLOUR);
    cairo_fill(frame->cr);
    for (uint32_t place = places.first; place < places.end; place++) {
        for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
            paint_track(frame, pane, track, view->tile_at[place]);
        }
    }
}

static bool same_axis(const ts_axis *a, const ts_axis *b) {
    return a->start == b->start && a->span == b->span;
}

// A plot that is drawn as an image.
typedef struct {
    uint32_t pane;
    bool links; // or else tiles
    ts_rect rect;
    ts_layer *layer;
} body;

static void update_layer(const ts_frame *frame, body plot, double scale) {
    const ts_view *view = frame->view;
    ts_layer *layer = plot.layer;
    const ts_axis *down = plot.links ? &view->links[plot.pane] : &view->places;
    bool faded = !plot.links && ts_view_is_faded(view);
    int width = (int)fmax(round(plot.rect.width * scale), 1);
    int height = (int)fmax(round(plot.rect.height * scale), 1);
    if (!layer->surface || cairo_image_surface_get_width(layer->surface) != width ||
        cairo_image_surface_get_height(layer->surface) != height) {
        cairo_surface_destroy(layer->surface);
        layer->surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
        if (cairo_surface_status(layer->surface) != CAIRO_STATUS_SUCCESS) {
            ts_arena_exhausted(frame->arena);
        }
    } else if (layer->revision == view->revision && layer->faded == faded &&
               same_axis(&layer->cycles, &view->cycles) && same_axis(&layer->down, down)) {
        return;
    }
    if (plot.links) {
        ts_raster_tracks(frame->arena, &view->panes[plot.pane]->loads, &view->cycles, down,
                         layer->surface);
    } else {
        ts_raster_plot(frame->arena, view, plot.pane, layer->surface);
    }
    *layer = (ts_layer){layer->surface, view->revision, view->cycles, *down, faded};
}

static cairo_status_t count_bytes(void *total, const unsigned char *bytes, unsigned size) {
    (void)bytes;
    *(double *)total += size;
    return CAIRO_STATUS_SUCCESS;
}

// As sharp as it can be in its bytes. Only traffic that is as random as noise needs a second try.
static void update_page_layer(const ts_frame *frame, body plot) {
    ts_rect rect = plot.rect;
    double share = (ts_view_has_links(frame->view) ? 0.5 : 1.0) / frame->view->pane_count;
    double scale = fmin(2, sqrt(MOST_PAGE_PIXELS * share / (rect.width * rect.height)));
    scale = fmin(scale, TS_MAX_PICTURE_SIDE / fmax(rect.width, rect.height));
    for (;;) {
        double bytes = 0;
        update_layer(frame, plot, scale);
        cairo_surface_write_to_png_stream(plot.layer->surface, count_bytes, &bytes);
        if (bytes <= MOST_PAGE_BYTES * share) {
            return;
        }
        scale *= 0.9 * sqrt(MOST_PAGE_BYTES * share / bytes);
    }
}

static void paint_image(const ts_frame *frame, body plot) {
    cairo_t *cr = frame->cr;
    plot.rect = ts_snap(frame, plot.rect);
    if (ts_is_vector(cr)) {
        update_page_layer(frame, plot);
    } else {
        update_layer(frame, plot, frame->scale);
    }
    cairo_surface_t *image = plot.layer->surface;
    cairo_save(cr);
    cairo_translate(cr, plot.rect.x, plot.rect.y);
    cairo_scale(cr, plot.rect.width / cairo_image_surface_get_width(image),
                plot.rect.height / cairo_image_surface_get_height(image));
    cairo_set_source_surface(cr, image, 0, 0);
    // A page's viewer must smooth the image when it shrinks it, or thin bars would drop out.
    cairo_pattern_set_filter(cairo_get_source(cr),
                             ts_is_vector(cr) ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
    cairo_paint(cr);
    cairo_restore(cr);
}

void ts_paint_bars(const ts_frame *frame, uint32_t pane, ts_layer *layer) {
    const ts_view *view = frame->view;
    if (ts_is_vector(frame->cr) && ts_view_bands(view).apart &&
        count_shapes(view, pane) * view->pane_count <= MOST_SHAPES) {
        paint_shapes(frame, pane);
    } else {
        paint_image(frame, (body){pane, false, view->layout.panes[pane].plot, layer});
    }
}

void ts_paint_link_loads(const ts_frame *frame, uint32_t pane, ts_layer *layer) {
    paint_image(frame, (body){pane, true, frame->view->layout.panes[pane].links, layer});
}
