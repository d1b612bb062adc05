#include "viz/timeline/view.h"

#include "sim/base/sort.h"
#include "viz/timeline/navigate.h"

#include <math.h>
#include <string.h>

// In units.
enum {
    WIDEST_CYCLE = 96,
    TALLEST_TILE = 96,
    LEAST_FOR_TWO_BANDS = 4,
    LEAST_FOR_CONTROLS = 44,
};

// A phase that uses few of many tiles would be lost among the rest, so those are left out.
enum {
    MANY_TILES = 128,
    FEW_IN = 8, // one tile in this many
};

#define X(name, word) word,
const char *const ts_tile_order_words[] = {TS_TILE_ORDERS(X) NULL};
const char *const ts_traffic_filter_words[] = {TS_TRAFFIC_FILTERS(X) NULL};
#undef X

const ts_hit ts_no_hit = {
    .pane = TS_NONE,
    .tile = TS_NONE,
    .cycle = TS_NONE,
    .bar.index = TS_NONE,
    .write = TS_NONE,
    .transfer = TS_NONE,
    .control = TS_NONE,
    .fault = TS_NONE,
};

void ts_view_init(ts_view *view, const char *title, bool interactive) {
    *view = (ts_view){
        .title = title,
        .interactive = interactive,
        .phase_count = 1,
        .panel = interactive,
        .cycles.max_size = WIDEST_CYCLE,
        .places.max_size = TALLEST_TILE,
        .selection = ts_no_hit,
        .speed = 0.1,
    };
    memset(view->place_of, 0xff, sizeof view->place_of);
    ts_view_resize(view, 1, 1);
}

uint32_t ts_view_end(const ts_view *view) {
    uint32_t end = 0;
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        end = TS_MAX(end, view->panes[pane]->end);
    }
    return end;
}

uint32_t ts_view_tile_count(const ts_view *view) {
    uint32_t count = 0;
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        count = TS_MAX(count, view->panes[pane]->trace->tile_count);
    }
    return count;
}

// Lower keys go higher up.
static uint64_t order_key(const ts_indexed_trace *indexed, ts_tile_order order, uint32_t tile) {
    switch (order) {
    case TS_BY_NUMBER:
        break;
    case TS_BY_LOAD: {
        // A tile sends and receives side by side, so the greater of the two is what holds it up.
        uint32_t sent = ts_indexed_trace_items(indexed, TS_TRACK_SENDS, tile) +
                        ts_indexed_trace_items(indexed, TS_TRACK_LENDS, tile);
        uint32_t received = ts_indexed_trace_items(indexed, TS_TRACK_WRITES, tile);
        return ~((uint64_t)TS_MAX(sent, received) << 32 | TS_MIN(sent, received));
    }
    case TS_BY_FINISH:
        return UINT32_MAX - ts_indexed_trace_row_cycles(indexed, tile);
    }
    return tile;
}

// Marks the tiles that have a row or a fault, and counts them.
static uint32_t find_used_tiles(const ts_view *view, bool used[TS_MAX_TILES]) {
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_indexed_trace *indexed = view->panes[pane];
        for (uint32_t tile = 0; tile < indexed->trace->tile_count; tile++) {
            used[tile] |= ts_indexed_trace_row_cycles(indexed, tile) > 0;
        }
        for (uint32_t i = 0; i < indexed->fault_count; i++) {
            uint32_t tile = indexed->schedule.verdict.faults[i].tile;
            if (tile < TS_MAX_TILES) {
                used[tile] = true;
            }
        }
    }
    uint32_t count = 0;
    for (uint32_t tile = 0; tile < ts_view_tile_count(view); tile++) {
        count += used[tile];
    }
    return count;
}

static void order_tiles(ts_view *view, ts_arena *arena) {
    ts_keyed shown[TS_MAX_TILES];
    bool used[TS_MAX_TILES] = {false};
    uint32_t used_count = find_used_tiles(view, used);
    uint32_t count = ts_view_tile_count(view);
    bool only_used = !view->every_tile && ts_selection_is_all(&view->tile_choice) &&
                     count > MANY_TILES && used_count > 0 && used_count <= count / FEW_IN;
    view->place_count = 0;
    for (uint32_t tile = 0; tile < count; tile++) {
        if (only_used ? used[tile] : ts_selection_has(&view->tile_choice, tile)) {
            shown[view->place_count++] =
                (ts_keyed){order_key(view->panes[0], view->order, tile), tile};
        }
    }
    ts_sort_keyed(arena, shown, view->place_count);
    memset(view->place_of, 0xff, sizeof view->place_of);
    for (uint32_t place = 0; place < view->place_count; place++) {
        view->tile_at[place] = shown[place].index;
        view->place_of[shown[place].index] = place;
    }
}

void ts_view_resize(ts_view *view, double width, double height) {
    view->width = width;
    view->height = height;
    view->layout = ts_layout_of((ts_rect){0, 0, width, height}, view->panes, view->pane_count,
                                view->panel, view->interactive);
    ts_rect plot = view->layout.panes[0].plot;
    // A margin after the end keeps the last cycle and the bound's line clear of the edge.
    ts_axis_reshape(&view->cycles, ceil(ts_view_end(view) * 1.01) + 1, plot.x, plot.width);
    ts_axis_reshape(&view->places, view->place_count, 0, plot.height);
    view->revision++;
}

void ts_view_arrange(ts_view *view, ts_arena *arena) {
    order_tiles(view, arena);
    ts_view_resize(view, view->width, view->height);
}

void ts_view_set_panes(ts_view *view, ts_arena *arena, const ts_indexed_trace *const *panes,
                       uint32_t count, uint32_t phase_index) {
    bool same_phase = view->pane_count > 0 && view->phase_index == phase_index;
    ts_hit selected = view->selection;
    // Iterations share their timing and their verdict, so there a selection means what it did.
    bool same_rows =
        same_phase && selected.pane != TS_NONE &&
        view->panes[selected.pane]->schedule.rows == panes[selected.pane]->schedule.rows &&
        panes[selected.pane]->schedule.rows != NULL;
    view->every_tile &= same_phase;
    view->pane_count = count;
    view->phase_index = phase_index;
    for (uint32_t pane = 0; pane < count; pane++) {
        view->panes[pane] = panes[pane];
    }
    view->selection = ts_no_hit;
    ts_view_arrange(view, arena);
    if (same_phase) {
        view->cursor = fmin(view->cursor, ts_view_end(view));
        ts_view_reselect(view, &selected, same_rows);
    } else {
        view->has_cursor = view->playing = false;
        view->cursor = 0;
        ts_axis_fit(&view->cycles);
        ts_axis_fit(&view->places);
    }
}

ts_stretch ts_view_places(const ts_view *view) {
    return (ts_stretch){(uint32_t)view->places.start,
                        (uint32_t)fmin(ceil(ts_axis_end(&view->places)), view->place_count)};
}

ts_rect ts_view_tile_rect(const ts_view *view, uint32_t pane, uint32_t tile) {
    ts_rect plot = view->layout.panes[pane].plot;
    return (ts_rect){plot.x, plot.y + ts_axis_position(&view->places, view->place_of[tile]),
                     plot.width, ts_axis_size(&view->places)};
}

ts_bands ts_view_bands(const ts_view *view) {
    double height = ts_axis_size(&view->places);
    double gap = height >= 24 ? 4 : height >= 8 ? 1 : 0;
    double controls = height >= LEAST_FOR_CONTROLS ? (height >= 64 ? 28 : 14) : 0;
    ts_band traffic = {floor(gap / 2), height - gap - controls};
    ts_bands bands = {
        .apart = height >= LEAST_FOR_TWO_BANDS,
        .controls = {traffic.top + traffic.height, controls},
    };
    ts_band sends = traffic;
    ts_band receives = traffic;
    if (view->filter == TS_SHOW_SENDS) {
        receives.height = 0;
    } else if (view->filter == TS_SHOW_RECEIVES) {
        sends.height = 0;
    } else if (bands.apart) {
        sends.height = receives.height = traffic.height / 2;
        receives.top += sends.height;
    }
    bands.tracks[TS_TRACK_SENDS] = bands.tracks[TS_TRACK_LENDS] = sends;
    bands.tracks[TS_TRACK_WRITES] = receives;
    return bands;
}

ts_rect ts_view_band_rect(const ts_view *view, uint32_t pane, uint32_t tile, ts_band band,
                          double from, double to) {
    const double margin = 16;
    ts_rect whole = ts_view_tile_rect(view, pane, tile);
    double low = whole.x - margin;
    double high = ts_rect_right(whole) + margin;
    double left = fmin(fmax(ts_axis_position(&view->cycles, from), low), high);
    double right = fmin(fmax(ts_axis_position(&view->cycles, to), low), high);
    return (ts_rect){left, whole.y + band.top, right - left, band.height};
}
