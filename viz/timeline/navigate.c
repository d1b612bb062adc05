#include "viz/timeline/navigate.h"

#include "viz/timeline/hit.h"

#include <math.h>

// The zoom, in units, at which a target can be made out.
enum {
    READABLE_TILE = 24,
    FAULT_TILE = 64,
    FAULT_CYCLE = 6,
};

void ts_view_select(ts_view *view, const ts_hit *hit) {
    view->selection = hit->tile != TS_NONE || hit->fault != TS_NONE ? *hit : ts_no_hit;
    if (hit->cycle != TS_NONE) {
        view->playing = false;
        view->has_cursor = true;
        view->cursor = TS_MIN(hit->cycle, ts_view_end(view));
    }
}

// The hit on the first item that a transfer sends, or on its source tile if none arrives.
static ts_hit hit_on_transfer(const ts_view *view, uint32_t pane, uint32_t transfer) {
    const ts_indexed_trace *indexed = view->panes[pane];
    const ts_trace_write *first = NULL;
    for (uint32_t i = indexed->first_write[transfer]; i != TS_NONE; i = indexed->next_write[i]) {
        const ts_trace_write *write = &indexed->trace->writes[i];
        first = !first || write->send_cycle < first->send_cycle ? write : first;
    }
    ts_hit hit = ts_no_hit;
    hit.pane = pane;
    hit.tile = indexed->schedule.phase->transfers[transfer].source;
    if (first) {
        hit =
            ts_hit_on_bar(view, pane, (ts_bar_id){TS_TRACK_SENDS, first->send}, first->send_cycle);
        hit.write = (uint32_t)(first - indexed->trace->writes);
    }
    hit.transfer = transfer;
    return hit;
}

void ts_view_reselect(ts_view *view, const ts_hit *old, bool same_rows) {
    if (old->pane == TS_NONE) {
        return;
    }
    ts_hit hit = ts_no_hit;
    hit.pane = old->pane;
    hit.tile = old->tile < ts_view_tile_count(view) ? old->tile : TS_NONE;
    if (same_rows && old->fault != TS_NONE) {
        hit = *old;
    } else if (same_rows && old->bar.index != TS_NONE) {
        // Runs may be cut differently in another iteration, so indices do not carry over.
        const ts_bars *bars = &view->panes[old->pane]->bars;
        ts_bar_id bar = {old->bar.track,
                         ts_bar_near(bars, old->bar.track, old->tile, old->cycle, 0)};
        hit = bar.index != TS_NONE ? ts_hit_on_bar(view, old->pane, bar, old->cycle) : hit;
    } else if (old->transfer != TS_NONE) {
        hit = hit_on_transfer(view, old->pane, old->transfer);
    }
    if (same_rows) {
        view->selection = hit;
    } else {
        ts_view_select(view, &hit);
    }
}

static void zoom_in_to(ts_axis *axis, double size) {
    ts_axis_show(axis, axis->start, fmin(axis->span, axis->length / size));
}

static void uncover_tile(ts_view *view, ts_arena *arena, uint32_t tile) {
    if (view->place_of[tile] == TS_NONE) {
        view->tile_choice = (ts_selection){0};
        view->every_tile = true;
        ts_view_arrange(view, arena);
    }
}

static void bring_tile(ts_view *view, ts_arena *arena, uint32_t tile, double size) {
    uncover_tile(view, arena, tile);
    zoom_in_to(&view->places, size);
    ts_axis_centre(&view->places, view->place_of[tile], view->place_of[tile] + 1);
}

bool ts_view_go_to_tile(ts_view *view, ts_arena *arena, uint32_t tile, ts_error *error) {
    if (tile >= ts_view_tile_count(view)) {
        return TS_FAIL(error, "there is no tile %u: the last is %u", tile,
                       ts_view_tile_count(view) - 1);
    }
    ts_hit hit = ts_no_hit;
    hit.pane = ts_view_active_pane(view);
    hit.tile = tile;
    ts_view_select(view, &hit);
    bring_tile(view, arena, tile, READABLE_TILE);
    return true;
}

// Frames the sender and the receivers, in every pane.
static void bring_transfer(ts_view *view, uint32_t transfer) {
    double cycles[2] = {INFINITY, -INFINITY};
    double places[2] = {view->place_of[view->selection.tile], view->place_of[view->selection.tile]};
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_indexed_trace *indexed = view->panes[pane];
        for (uint32_t i = indexed->first_write[transfer]; i != TS_NONE;
             i = indexed->next_write[i]) {
            const ts_trace_write *write = &indexed->trace->writes[i];
            cycles[0] = fmin(cycles[0], write->send_cycle);
            cycles[1] = fmax(cycles[1], write->cycle + write->items);
            if (view->place_of[write->tile] != TS_NONE) {
                places[0] = fmin(places[0], view->place_of[write->tile]);
                places[1] = fmax(places[1], view->place_of[write->tile]);
            }
        }
    }
    zoom_in_to(&view->places, READABLE_TILE);
    ts_axis_centre(&view->places, places[0], places[1] + 1);
    if (cycles[0] < cycles[1]) {
        zoom_in_to(&view->cycles, view->cycles.length / (3 * (cycles[1] - cycles[0])));
        ts_axis_centre(&view->cycles, cycles[0], cycles[1]);
    }
}

bool ts_view_go_to_transfer(ts_view *view, ts_arena *arena, uint32_t transfer, ts_error *error) {
    const ts_phase *phase = view->panes[0]->schedule.phase;
    if (transfer >= phase->transfer_count) {
        return TS_FAIL(error, "there is no transfer %u: phase %u has %u, counted from 0", transfer,
                       phase->number, phase->transfer_count);
    }
    ts_hit hit = hit_on_transfer(view, ts_view_active_pane(view), transfer);
    ts_view_select(view, &hit);
    uncover_tile(view, arena, hit.tile);
    bring_transfer(view, transfer);
    return true;
}

bool ts_view_has_iteration(const ts_view *view, uint32_t iteration, ts_error *error) {
    const ts_phase *phase = view->panes[0]->schedule.phase;
    return iteration < phase->iterations ||
           TS_FAIL(error, "there is no iteration %u: phase %u has %u, counted from 0", iteration,
                   phase->number, phase->iterations);
}

bool ts_view_has_cycle(const ts_view *view, uint32_t cycle, ts_error *error) {
    return cycle <= ts_view_end(view) ||
           TS_FAIL(error, "there is no cycle %u: phase %u ends in cycle %u", cycle,
                   view->panes[0]->schedule.phase->number, ts_view_end(view));
}

bool ts_view_go_to_cycle(ts_view *view, uint32_t cycle, ts_error *error) {
    if (!ts_view_has_cycle(view, cycle, error)) {
        return false;
    }
    view->playing = false;
    ts_view_set_cursor(view, cycle);
    return true;
}

static uint32_t count_faults(const ts_view *view) {
    return view->panes[0]->fault_count + (view->pane_count > 1 ? view->panes[1]->fault_count : 0);
}

uint32_t ts_view_next_fault(const ts_view *view, int step) {
    uint32_t total = TS_MAX(count_faults(view), 1);
    const ts_hit *selection = &view->selection;
    if (selection->fault == TS_NONE) {
        return step > 0 ? 0 : total - 1;
    }
    uint32_t current = selection->fault + (selection->pane > 0 ? view->panes[0]->fault_count : 0);
    return (current + (step > 0 ? 1 : total - 1)) % total;
}

bool ts_view_go_to_fault(ts_view *view, ts_arena *arena, uint32_t number, ts_error *error) {
    uint32_t phase = view->panes[0]->schedule.phase->number;
    uint32_t in_first = view->panes[0]->fault_count;
    if (count_faults(view) == 0) {
        return TS_FAIL(error, "phase %u has no faults", phase);
    }
    if (number >= count_faults(view)) {
        return TS_FAIL(error, "there is no fault %u: the last to see in phase %u is %u", number + 1,
                       phase, count_faults(view));
    }
    ts_hit hit = number < in_first ? ts_hit_on_fault(view, 0, number)
                                   : ts_hit_on_fault(view, 1, number - in_first);
    ts_view_select(view, &hit);
    if (hit.tile != TS_NONE) {
        bring_tile(view, arena, hit.tile, FAULT_TILE);
        zoom_in_to(&view->cycles, FAULT_CYCLE);
        ts_axis_centre(&view->cycles, hit.cycle, hit.cycle + 1);
    }
    return true;
}

void ts_view_set_cursor(ts_view *view, double cycle) {
    ts_axis *axis = &view->cycles;
    view->has_cursor = true;
    view->cursor = fmin(fmax(cycle, 0), ts_view_end(view));
    if (floor(view->cursor) + 1 <= axis->start || floor(view->cursor) >= ts_axis_end(axis)) {
        // A playing cursor turns the page; otherwise what lies either side of it matters.
        ts_axis_show(axis, view->cursor - axis->span * (view->playing ? 0.05 : 0.5), axis->span);
    }
}

void ts_view_toggle_play(ts_view *view) {
    view->playing = !view->playing;
    if (view->playing) {
        double from = view->has_cursor ? view->cursor : view->cycles.start;
        ts_view_set_cursor(view, from < ts_view_end(view) ? from : 0);
    }
}

void ts_view_advance(ts_view *view, double seconds) {
    if (view->playing) {
        ts_view_set_cursor(view, view->cursor + seconds * view->speed * view->cycles.span);
        view->playing = view->cursor < ts_view_end(view);
    }
}

void ts_view_zoom_to(ts_view *view, uint32_t pane, ts_rect box) {
    ts_axis_show(&view->cycles, ts_axis_value(&view->cycles, box.x),
                 box.width / ts_axis_size(&view->cycles));
    ts_axis_show(&view->places,
                 ts_axis_value(&view->places, box.y - view->layout.panes[pane].plot.y),
                 box.height / ts_axis_size(&view->places));
}
