// What appears as one zooms in: grid lines, labels on bars, and controls.
#include "sim/base/text.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/frame.h"

#include <math.h>

// In units.
enum {
    LEAST_GRID_CYCLE = 8,
    LEAST_GRID_TILE = 16,
    LEAST_LABEL_HEIGHT = 11,
    LEAST_LABEL_WIDTH = 44,
    LEAST_ADDRESS_CYCLE = 56,
};

enum {
    MOST_LABELS = 1200 // more would be a wall of text, and a large page
};

static void add_upright(const ts_frame *frame, ts_rect plot, double cycle) {
    double x = ts_axis_position(&frame->view->cycles, cycle);
    ts_rect line = ts_snap(frame, (ts_rect){x - 1, plot.y, 1, plot.height});
    cairo_rectangle(frame->cr, line.x, line.y, line.width, line.height);
}

void ts_paint_grid(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    ts_rect plot = view->layout.panes[pane].plot;
    plot.height = fmin(plot.height, ts_axis_position(&view->places, view->place_count));
    ts_ticks ticks = frame->ticks;
    if (ts_axis_size(&view->cycles) >= LEAST_GRID_CYCLE) {
        ticks = (ts_ticks){(int64_t)view->cycles.start + 1, 1, (uint32_t)view->cycles.span + 1};
    }
    for (uint32_t i = 0; i < ticks.count; i++) {
        add_upright(frame, plot, (double)(ticks.first + i * ticks.step));
    }
    ts_use_tint(frame->cr, TS_INK, 0.07);
    cairo_fill(frame->cr);

    ts_interval places = ts_view_places(view);
    for (uint32_t place = places.first;
         place < places.end && ts_axis_size(&view->places) >= LEAST_GRID_TILE; place++) {
        ts_rect tile = ts_view_tile_rect(view, pane, view->tile_at[place]);
        ts_rect line = {tile.x, ts_rect_bottom(tile) - 1, tile.width, 1};
        ts_tint_rect(frame->cr, ts_snap(frame, line), TS_INK, 0.14);
    }
}

static bool draw_if_it_fits(cairo_t *cr, ts_font font, ts_rect rect, const char *text) {
    return ts_draw_label(cr, font, ts_rect_inset(rect, 4, 0), text);
}

// Who is at the other end and, if there is room, the address.
static void label_bar(const ts_frame *frame, const ts_indexed_trace *indexed, ts_bar_id id,
                      ts_rect rect, ts_font font) {
    const char *peer = ts_peer_label(frame->arena, indexed, id);
    uint32_t address = ts_item_address(indexed, id, ts_bar_of(&indexed->bars, id)->start);
    if (address == TS_NONE || rect.width < 3 * LEAST_LABEL_WIDTH ||
        !draw_if_it_fits(frame->cr, font, rect,
                         ts_format(frame->arena, "%s   0x%x", peer, address))) {
        draw_if_it_fits(frame->cr, font, rect, peer);
    }
}

// At the closest zoom, each item has its address, below the bar's label if both fit.
static void label_items(const ts_frame *frame, const ts_indexed_trace *indexed, ts_bar_id id,
                        ts_rect rect, ts_font font) {
    const ts_axis *cycles = &frame->view->cycles;
    const ts_bar *bar = ts_bar_of(&indexed->bars, id);
    if (rect.height >= 2 * LEAST_LABEL_HEIGHT) {
        draw_if_it_fits(frame->cr, font, ts_cut_top(&rect, rect.height / 2),
                        ts_peer_label(frame->arena, indexed, id));
    }
    uint32_t first = TS_MAX(bar->start, (uint32_t)cycles->start);
    for (uint32_t cycle = first; cycle < bar->end && cycle < ts_axis_end(cycles); cycle++) {
        ts_draw_textf(frame->cr, font, ts_axis_position(cycles, cycle) + 4,
                      rect.y + rect.height / 2, "0x%x", ts_item_address(indexed, id, cycle));
    }
}

// Faded, even the darkest bars are pale.
static ts_colour label_colour(const ts_view *view, const ts_spotlight *spotlight, ts_bar_kind kind,
                              ts_rect rect) {
    bool lit = !ts_view_is_faded(view);
    for (uint32_t i = 0; i < spotlight->lit[kind].count && !lit; i++) {
        lit = ts_rect_contains(spotlight->lit[kind].items[i],
                               (ts_point){rect.x + 8, rect.y + rect.height / 2});
    }
    return lit ? ts_ink_on(ts_bar_styles[kind].colour) : TS_INK;
}

// Returns how many labels it takes. Without a spotlight it only counts them.
static uint32_t label_track(const ts_frame *frame, uint32_t pane, ts_track track, uint32_t tile,
                            const ts_spotlight *spotlight) {
    const ts_view *view = frame->view;
    const ts_indexed_trace *indexed = view->panes[pane];
    ts_band band = ts_view_bands(view).tracks[track];
    double size = ts_axis_size(&view->cycles);
    ts_interval seen = ts_bars_between(&indexed->bars, track, tile, view->cycles.start,
                                       ts_axis_end(&view->cycles));
    uint32_t count = 0;
    for (uint32_t i = seen.first; i < seen.end && band.height >= LEAST_LABEL_HEIGHT; i++) {
        ts_bar_id id = {track, i};
        const ts_bar *bar = ts_bar_of(&indexed->bars, id);
        bool covered = (i > seen.first && bar[-1].reach > bar->start) ||
                       (i + 1 < seen.end && bar[1].start < bar->end);
        if ((bar->end - bar->start) * size < LEAST_LABEL_WIDTH || covered) {
            continue;
        }
        ts_rect rect =
            ts_view_band_rect(view, pane, tile, band, fmax(bar->start, view->cycles.start),
                              fmin(bar->end, ts_axis_end(&view->cycles)));

        bool by_item = size >= LEAST_ADDRESS_CYCLE && band.height >= 2 * LEAST_LABEL_HEIGHT &&
                       ts_item_address(indexed, id, bar->start) != TS_NONE &&
                       ts_bar_items(&indexed->bars, id) == bar->end - bar->start;
        count += 1 + (by_item ? (uint32_t)(rect.width / size) : 0);
        if (spotlight) {
            ts_font font = {.size = 10, .colour = label_colour(view, spotlight, bar->kind, rect)};
            font.colour = bar->density < TS_SOLID / 2 ? TS_INK : font.colour;
            (by_item ? label_items : label_bar)(frame, indexed, id, rect, font);
        }
    }
    return count;
}

static uint32_t label_plot(const ts_frame *frame, uint32_t pane, const ts_spotlight *spotlight) {
    ts_interval places = ts_view_places(frame->view);
    uint32_t count = 0;
    for (uint32_t place = places.first; place < places.end; place++) {
        for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
            count += label_track(frame, pane, track, frame->view->tile_at[place], spotlight);
        }
    }
    return count;
}

void ts_paint_labels(const ts_frame *frame, uint32_t pane, const ts_spotlight *spotlight) {
    if (ts_axis_size(&frame->view->places) >= LEAST_LABEL_HEIGHT &&
        label_plot(frame, pane, NULL) * frame->view->pane_count <= MOST_LABELS) {
        label_plot(frame, pane, spotlight);
    }
}

// A tick that is as wide as its cycle, within limits, so that it reads as lying in that cycle.
static ts_rect control_mark(const ts_frame *frame, uint32_t pane, const ts_bands *bands,
                            const ts_trace_control *control) {
    ts_rect cell =
        ts_view_band_rect(frame->view, pane, control->tile, ts_control_band(bands, control->kind),
                          control->cycle, control->cycle + 1);
    return (ts_rect){cell.x, cell.y + 2, fmin(fmax(cell.width - 1, 1), 4), cell.height - 3};
}

static ts_colour control_colour(ts_control_kind kind) {
    return ts_is_xpic(kind) ? TS_INK : TS_VERMILLION;
}

// At the left edge, a selection that was made before the view starts and still holds.
static void paint_held_selection(const ts_frame *frame, uint32_t pane, uint32_t tile,
                                 uint32_t first_seen, double limit) {
    const ts_view *view = frame->view;
    const ts_trace *trace = view->panes[pane]->trace;
    ts_bands bands = ts_view_bands(view);
    uint32_t first = ts_controls_between(trace, tile, 0, view->cycles.start).first;
    uint32_t end = first_seen;
    while (end > first && !ts_is_xpic(trace->controls[end - 1].kind)) {
        end--;
    }
    if (end > first && trace->controls[end - 1].value != TS_NONE) {
        const ts_trace_control *held = &trace->controls[end - 1];
        ts_rect room = ts_view_band_rect(view, pane, tile, ts_control_band(&bands, held->kind),
                                         view->cycles.start, ts_axis_end(&view->cycles));
        room.width = fmin(room.width, limit - room.x);
        draw_if_it_fits(frame->cr, (ts_font){.size = 10, .colour = TS_MUTED}, room,
                        ts_format(frame->arena, "%s since cycle %s",
                                  ts_control_label(frame->arena, held), TS_THOUSANDS(held->cycle)));
    }
}

// Goes from right to left, so that each label knows the room before the next mark on its line.
static void paint_tile_controls(const ts_frame *frame, uint32_t pane, uint32_t tile,
                                uint32_t *labels_left) {
    const ts_view *view = frame->view;
    const ts_trace *trace = view->panes[pane]->trace;
    ts_bands bands = ts_view_bands(view);
    ts_interval seen =
        ts_controls_between(trace, tile, floor(view->cycles.start), ts_axis_end(&view->cycles));
    double right = ts_rect_right(view->layout.panes[pane].plot);
    double next[2] = {right, right};
    for (uint32_t i = seen.end; i-- > seen.first;) {
        const ts_trace_control *control = &trace->controls[i];
        ts_rect mark = ts_snap(frame, control_mark(frame, pane, &bands, control));
        double *limit = &next[ts_control_band(&bands, control->kind).top > bands.controls.top];
        if (*limit - mark.x < 1) {
            continue; // another mark is there already
        }
        ts_fill_rect(frame->cr, mark, control_colour(control->kind));
        ts_rect room = {ts_rect_right(mark) - 1, mark.y, *limit - ts_rect_right(mark), mark.height};
        if (room.width >= LEAST_LABEL_WIDTH && *labels_left > 0) {
            --*labels_left;
            draw_if_it_fits(frame->cr, (ts_font){.size = 10, .colour = TS_INK}, room,
                            ts_control_label(frame->arena, control));
        }
        *limit = mark.x;
    }
    paint_held_selection(frame, pane, tile, seen.first, next[0]);
}

void ts_paint_controls(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    if (ts_view_bands(view).controls.height == 0) {
        return;
    }
    ts_interval places = ts_view_places(view);
    uint32_t labels_left = MOST_LABELS / view->pane_count;
    for (uint32_t place = places.first; place < places.end; place++) {
        paint_tile_controls(frame, pane, view->tile_at[place], &labels_left);
    }
}
