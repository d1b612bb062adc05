#include "viz/timeline/order.h"

#include "sim/base/sort.h"

#include <string.h>

// A phase that uses few of many tiles would be lost among the rest, so those are left out.
enum {
    MANY_TILES = 128,
    FEW_IN = 8, // one tile in this many
    // Beside a plot of links, there is less room.
    MANY_LINKED_TILES = 64,
    FEW_LINKED_IN = 2,
};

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
static uint32_t find_used_tiles(const ts_view *view, bool *used, uint32_t tile_count) {
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_indexed_trace *indexed = view->panes[pane];
        const ts_trace *trace = indexed->trace;
        for (uint32_t tile = 0; tile < trace->tile_count; tile++) {
            used[tile] |= trace->row_cycles[tile] > 0 ||
                          trace->first_send[tile] < trace->first_send[tile + 1] ||
                          trace->first_write[tile] < trace->first_write[tile + 1];
        }
        for (uint32_t i = 0; i < indexed->fault_count; i++) {
            uint32_t tile = indexed->schedule.verdict.faults[i].tile;
            if (tile < tile_count) {
                used[tile] = true;
            }
        }
    }
    uint32_t count = 0;
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        count += used[tile];
    }
    return count;
}

static bool is_end(const ts_view *view, uint32_t tile) {
    bool found = false;
    for (uint32_t i = 0; i < view->end_count; i++) {
        found |= view->ends[i] == tile;
    }
    return found;
}

static void give_place(ts_view *view, uint32_t tile) {
    view->place_of.items[tile] = view->place_count;
    view->tile_at[view->place_count++] = tile;
}

static void give_places(ts_view *view, const ts_keyed *sorted, uint32_t count) {
    view->place_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!is_end(view, sorted[i].index)) {
            give_place(view, sorted[i].index);
        }
        for (uint32_t j = 0; view->end_count > 0 && sorted[i].index == view->ends[0] && j < count;
             j++) {
            if (is_end(view, sorted[j].index)) {
                give_place(view, sorted[j].index);
            }
        }
    }
}

void ts_order_tiles(ts_view *view) {
    uint32_t count = ts_view_tile_count(view);
    if (count > view->place_of.capacity || !view->tile_at) {
        TS_RESERVE(view->arena, &view->place_of, count + 1);
        view->tile_at = TS_NEW_RAW(view->arena, uint32_t, view->place_of.capacity);
    }
    view->place_of.count = count;
    memset(view->place_of.items, 0xff, count * sizeof *view->place_of.items);
    view->end_count = view->ends[0] < count ? view->end_count : 0;

    ts_arena *scratch = ts_arena_child(view->arena);
    bool *used = TS_NEW(scratch, bool, count);
    uint32_t used_count = find_used_tiles(view, used, count);
    bool linked = ts_view_has_links(view);
    bool only_used = !view->every_tile && ts_selection_is_all(&view->tile_choice) &&
                     count > (linked ? MANY_LINKED_TILES : MANY_TILES) && used_count > 0 &&
                     used_count <= count / (linked ? FEW_LINKED_IN : FEW_IN);
    ts_keyed *shown = TS_NEW_RAW(scratch, ts_keyed, count);
    uint32_t shown_count = 0;
    for (uint32_t tile = 0; tile < count; tile++) {
        if (is_end(view, tile) ||
            (only_used ? used[tile] : ts_selection_has(&view->tile_choice, tile))) {
            shown[shown_count++] = (ts_keyed){order_key(view->panes[0], view->order, tile), tile};
        }
    }
    ts_sort_keyed(scratch, shown, shown_count);
    give_places(view, shown, shown_count);
    ts_arena_free(scratch);
}
