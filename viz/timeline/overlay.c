// What is drawn over the bars: the chain of waits, the selection and the hover.
#include "viz/timeline/frame.h"

#include <math.h>

enum {
    MOST_LINKS = 1000,
    WIRE_OFFSET = 7,
};

// A stretch of one tile's band, in a colour.
typedef struct {
    uint32_t tile;
    ts_track track;
    uint32_t from, to;
    ts_bar_kind kind;
} patch;

// Collects what is in view first, so that it can be drawn in layers.
typedef struct {
    const ts_frame *frame;
    uint32_t pane;
    const ts_indexed_trace *indexed;
    ts_rect plot;
    ts_bands bands;
    ts_spotlight spotlight;
    ts_rects wires;
} highlight;

static patch patch_of_bar(const highlight *h, ts_bar_id id) {
    const ts_bar *bar = ts_bar_of(&h->indexed->bars, id);
    return (patch){ts_bar_tile(&h->indexed->bars, id), id.track, bar->start, bar->end, bar->kind};
}

static bool is_shown(const highlight *h, patch p) {
    return ts_view_place(h->frame->view, p.tile) != TS_NONE && h->bands.tracks[p.track].height > 0;
}

// It is never too thin to see.
static ts_rect patch_rect(const highlight *h, patch p) {
    ts_rect rect =
        ts_view_band_rect(h->frame->view, h->pane, p.tile, h->bands.tracks[p.track], p.from, p.to);
    return ts_rect_inset(rect, fmin(rect.width - 2, 0) / 2, fmin(rect.height - 3, 0) / 2);
}

// Widens `whole` by a sliver that lies within or beside it. Returns whether `rect` is one.
static bool absorb(ts_rect *whole, ts_rect rect) {
    if (whole->y != rect.y || whole->height != rect.height || rect.width >= 4 ||
        rect.x > ts_rect_right(*whole) || ts_rect_right(rect) < whole->x) {
        return false;
    }
    double right = fmax(ts_rect_right(rect), ts_rect_right(*whole));
    whole->x = fmin(whole->x, rect.x);
    whole->width = right - whole->x;
    return true;
}

// Adds what is in view of a rectangle.
static void add_rect(highlight *h, ts_rects *list, ts_rect rect) {
    rect = ts_rect_overlap(rect, ts_rect_inset(h->plot, -4, -4));
    if (rect.width == 0 || rect.height == 0) {
        return;
    }
    rect = ts_snap(h->frame, rect);
    if (list->count == 0 || !absorb(&list->items[list->count - 1], rect)) {
        *TS_PUSH(h->frame->arena, list) = rect;
    }
}

static void add_patch(highlight *h, patch p) {
    if (is_shown(h, p)) {
        add_rect(h, &h->spotlight.lit[p.kind], patch_rect(h, p));
    }
}

// A wire is a bracket: an upright just before the send, with an arm to it and to each write.
static void add_wires(highlight *h, patch sent, const patch *written, uint32_t count) {
    if (!is_shown(h, sent)) {
        return;
    }
    double x = patch_rect(h, sent).x - WIRE_OFFSET;
    double top = INFINITY;
    double bottom = -INFINITY;
    for (uint32_t i = 0; i <= count; i++) {
        patch end = i < count ? written[i] : sent;
        if (is_shown(h, end)) {
            ts_rect to = patch_rect(h, end);
            double y = to.y + to.height / 2;
            top = fmin(top, y);
            bottom = fmax(bottom, y);
            add_rect(h, &h->wires, (ts_rect){x, y - 0.5, fmax(to.x - x, 0), 1});
        }
    }
    add_rect(h, &h->wires, (ts_rect){x, top - 0.5, 1, bottom - top + 1});
}

// The part of its send that a write takes.
static patch sent_patch(const highlight *h, uint32_t index) {
    const ts_trace_write *write = &h->indexed->trace->writes[index];
    patch sent = patch_of_bar(h, (ts_bar_id){TS_TRACK_SENDS, write->send});
    ts_interval left = ts_write_departure(h->indexed->trace, write);
    sent.from = left.first;
    sent.to = left.end;
    return sent;
}

static void add_writes(highlight *h, const uint32_t *writes, uint32_t count) {
    patch *written = TS_NEW_RAW(h->frame->arena, patch, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        patch sent = sent_patch(h, writes[first]);
        for (; end < count; end++) {
            patch other = sent_patch(h, writes[end]);
            if (other.tile != sent.tile || other.from != sent.from || other.to != sent.to) {
                break;
            }
            written[end] = patch_of_bar(h, (ts_bar_id){TS_TRACK_WRITES, writes[end]});
            add_patch(h, written[end]);
        }
        add_wires(h, sent, written + first, end - first);
        add_patch(h, sent);
        if (sent.kind == TS_BAR_PAIRED_SEND) {
            add_patch(
                h, (patch){ts_partner(sent.tile), TS_TRACK_LENDS, sent.from, sent.to, TS_BAR_LEND});
        }
    }
}

static void add_transfer(highlight *h, uint32_t transfer) {
    ts_indices writes = {0};
    for (uint32_t i = ts_first_write(h->indexed, transfer); i != TS_NONE;
         i = h->indexed->next_write[i]) {
        *TS_PUSH(h->frame->arena, &writes) = i;
    }
    add_writes(h, writes.items, writes.count);
}

// A transfer is linked in every pane. A send that belongs to none is linked in its own.
static void add_selection(highlight *h) {
    const ts_hit *selection = &h->frame->view->selection;
    if (selection->transfer != TS_NONE) {
        add_transfer(h, selection->transfer);
    } else if (selection->pane == h->pane && selection->bar.index != TS_NONE) {
        const ts_trace *trace = h->indexed->trace;
        const ts_trace_send *send = &trace->sends[ts_bar_send(&h->indexed->bars, selection->bar)];
        add_patch(h, patch_of_bar(h, selection->bar));
        add_writes(h, trace->links + send->first_link, send->link_count);
    }
}

// Of links that are too short to be told apart, one stands for its neighbours.
static void add_chain(highlight *h) {
    const ts_axis *cycles = &h->frame->view->cycles;
    double grain = cycles->span / fmin(cycles->length, MOST_LINKS);
    double drawn = INFINITY;
    for (uint32_t i = 0; i < h->indexed->chain.count; i++) {
        const ts_link *link = &h->indexed->chain.links[i];
        const ts_bar *held = ts_bar_of(&h->indexed->bars, link->held);
        if (held->end - held->start < grain && fabs(held->start - drawn) < grain) {
            continue;
        }
        drawn = held->start;
        patch ends[2] = {patch_of_bar(h, link->holding), patch_of_bar(h, link->held)};
        if (ends[0].tile == ends[1].tile && ends[0].track == ends[1].track) {
            // One send may arrive as several writes, and the chain runs through them all.
            ends[0].from = TS_MIN(ends[0].from, ends[1].from);
            add_patch(h, ends[0]);
        } else {
            add_patch(h, ends[0]);
            ts_bar_id send = {TS_TRACK_SENDS, ts_bar_send(&h->indexed->bars, link->held)};
            add_patch(h, ends[1]);
            add_patch(h, patch_of_bar(h, send));
            add_wires(h, patch_of_bar(h, send), ends, 2);
        }
    }
}

static void paint_highlight(const highlight *h) {
    cairo_t *cr = h->frame->cr;
    ts_fill_rects(cr, &h->wires, 0, TS_INK);
    for (uint32_t kind = 0; kind < TS_BAR_KIND_COUNT; kind++) {
        ts_fill_rects(cr, &h->spotlight.lit[kind], 1, TS_INK);
    }
    for (uint32_t kind = 0; kind < TS_BAR_KIND_COUNT; kind++) {
        ts_fill_rects(cr, &h->spotlight.lit[kind], 0, ts_bar_styles[kind].colour);
    }
}

// Two rails, which leave the colours between them as they are.
static void mark_tile(const highlight *h, uint32_t tile) {
    if (ts_view_place(h->frame->view, tile) != TS_NONE) {
        ts_rect rails = ts_rect_inset(ts_view_tile_rect(h->frame->view, h->pane, tile), -8, -1);
        rails.y -= h->bands.tracks[TS_TRACK_SENDS].top > 0 ? 0.5 : 0;
        ts_outline_rect(h->frame->cr, ts_snap(h->frame, rails), TS_MUTED, 1);
    }
}

ts_spotlight ts_paint_highlights(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    highlight h = {
        .frame = frame,
        .pane = pane,
        .indexed = view->panes[pane],
        .plot = view->layout.panes[pane].plot,
        .bands = ts_view_bands(view),
    };
    if (view->chain) {
        add_chain(&h);
    }
    add_selection(&h);
    mark_tile(&h, view->selection.tile);
    paint_highlight(&h);
    if (frame->hover.pane == pane && frame->hover.bar.index != TS_NONE) {
        ts_rect rect = ts_snap(frame, patch_rect(&h, patch_of_bar(&h, frame->hover.bar)));
        ts_outline_rect(frame->cr, ts_rect_inset(rect, -1, -1), TS_INK, 1);
    }
    return h.spotlight;
}
