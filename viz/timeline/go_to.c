// Going to a tile, a transfer, a packet, a fault or a cause: see navigate.h.
#include "viz/network/packets.h"
#include "viz/timeline/hit.h"
#include "viz/timeline/navigate.h"
#include "viz/timeline/scroll.h"

#include <math.h>

// The zoom, in units, at which a target can be made out.
enum {
    READABLE_TILE = 24,
    READABLE_LINK = 14,
    FAULT_TILE = 64,
    FAULT_CYCLE = 6,
    CAUSE_CYCLE = 2,
};

enum {
    NEAR_PLACES = 4 // a fault's tiles that lie further apart are moved together
};

// The least and the greatest of some values. Start with no_extent.
typedef struct {
    double low, high;
} extent;

static const extent no_extent = {INFINITY, -INFINITY};

static void include(extent *range, uint32_t value) {
    if (value != TS_NONE) {
        *range = (extent){fmin(range->low, value), fmax(range->high, value + 1.0)};
    }
}

// Zooms in until a step takes `size` units, unless the range would not fit.
static void frame_range(ts_axis *axis, extent range, double size) {
    if (range.low < range.high) {
        ts_axis_show(axis, axis->start, fmin(axis->span, axis->length / size));
        ts_axis_centre(axis, range.low, range.high);
    }
}

// So that the range takes a third of the plot.
static void frame_cycles(ts_view *view, extent cycles) {
    frame_range(&view->cycles, cycles, view->cycles.length / (3 * (cycles.high - cycles.low)));
}

// Shows the tile, and puts any that were moved back in their places.
static void uncover_tile(ts_view *view, uint32_t tile) {
    if (view->end_count > 0) {
        view->end_count = 0;
        ts_view_arrange(view);
    }
    if (tile != TS_NONE && ts_view_place(view, tile) == TS_NONE) {
        view->tile_choice = (ts_selection){0};
        view->every_tile = true;
        ts_view_arrange(view);
    }
}

void ts_view_go_to_hit(ts_view *view, const ts_hit *hit) {
    ts_view_select(view, hit);
    uncover_tile(view, hit->tile);
    extent cycles = no_extent;
    extent places = no_extent;
    include(&places, ts_view_place(view, hit->tile));
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_indexed_trace *indexed = view->panes[pane];
        for (uint32_t i = ts_first_write(indexed, hit->transfer); i != TS_NONE;
             i = indexed->next_write[i]) {
            const ts_trace_write *write = &indexed->trace->writes[i];
            include(&cycles, write->send_cycle);
            include(&cycles, write->end - 1);
            include(&places, ts_view_place(view, write->tile));
        }
    }
    frame_range(&view->places, places, READABLE_TILE);
    if (hit->carrier != TS_NONE) {
        extent track = no_extent;
        include(&track, view->panes[hit->pane]->loads.track_of[hit->carrier]);
        frame_range(&view->links[hit->pane], track, READABLE_LINK);
    }
    frame_cycles(view, cycles);
    if (hit->cycle != TS_NONE) {
        ts_view_set_cursor(view, hit->cycle);
    }
}

bool ts_view_go_to_tile(ts_view *view, uint32_t tile, ts_error *error) {
    if (tile >= ts_view_tile_count(view)) {
        return TS_FAIL(error, "there is no tile %u: the last is %u", tile,
                       ts_view_tile_count(view) - 1);
    }
    ts_hit hit = ts_no_hit;
    hit.pane = ts_view_active_pane(view);
    hit.tile = tile;
    ts_view_go_to_hit(view, &hit);
    return true;
}

bool ts_view_go_to_transfer(ts_view *view, uint32_t transfer, ts_error *error) {
    uint32_t pane = ts_view_active_pane(view);
    const ts_phase *phase = view->panes[pane]->schedule.phase;
    if (transfer >= phase->transfer_count) {
        return TS_FAIL(error, "there is no transfer %u: phase %u has %u, counted from 0", transfer,
                       phase->number, phase->transfer_count);
    }
    ts_hit hit = ts_hit_on_transfer(view, pane, transfer);
    ts_view_go_to_hit(view, &hit);
    return true;
}

bool ts_view_go_to_packet(ts_view *view, uint32_t packet, ts_error *error) {
    ts_hit hit = ts_no_hit;
    hit.pane = ts_view_active_pane(view);
    hit.pane = view->panes[hit.pane]->trace->network ? hit.pane : view->pane_count - 1 - hit.pane;
    const ts_network_trace *network = view->panes[hit.pane]->trace->network;
    if (!network || network->packet_count == 0) {
        return TS_FAIL(error, "there are no packets to follow: only a mesh or a torus has them");
    }
    hit.packet = packet == TS_NONE ? ts_slowest_packet(network) : packet;
    if (hit.packet >= network->packet_count) {
        return TS_FAIL(error, "there is no packet %u: the trace lists %u, counted from 0", packet,
                       network->packet_count);
    }
    const ts_trace_packet *chosen = &network->packets[hit.packet];
    ts_latency latency = ts_packet_latency(chosen);
    extent cycles = no_extent;
    hit.cycle = chosen->created + latency.queueing;
    include(&cycles, hit.cycle);
    include(&cycles, hit.cycle + latency.hops + latency.contention);
    ts_view_select(view, &hit);
    frame_cycles(view, cycles);
    return true;
}

static extent places_of_ends(const ts_view *view, const uint32_t *tiles, uint32_t count) {
    extent places = no_extent;
    for (uint32_t i = 0; i < count; i++) {
        include(&places, ts_view_place(view, tiles[i]));
    }
    return places;
}

// A fault that names no other end has its transfer's sender for one.
static void bring_ends(ts_view *view, const ts_fault *fault) {
    const ts_hit *hit = &view->selection;
    uint32_t other = fault->other_tile == TS_NONE && hit->transfer != TS_NONE
                         ? view->panes[hit->pane]->schedule.phase->transfers[hit->transfer].source
                         : fault->other_tile;
    const uint32_t named[TS_MOST_ENDS] = {fault->tile, other, fault->expected.tile,
                                          fault->actual.tile};
    uint32_t count = 0;
    bool hidden = false;
    uncover_tile(view, TS_NONE);
    for (uint32_t i = 0; i < TS_MOST_ENDS; i++) {
        if (named[i] < ts_view_tile_count(view)) {
            view->ends[count++] = named[i];
            hidden |= ts_view_place(view, named[i]) == TS_NONE;
        }
    }
    extent places = places_of_ends(view, view->ends, count);
    if (hidden || places.high - places.low > NEAR_PLACES) {
        view->end_count = count;
        ts_view_arrange(view);
    }
    frame_range(&view->places, places_of_ends(view, view->ends, count), FAULT_TILE);
}

static bool find_line(const ts_view *view, ts_list_kind list, uint32_t number, ts_error *error) {
    const char *noun = list == TS_LIST_CAUSES ? "cause" : "fault";
    uint32_t phase = view->panes[0]->schedule.phase->number;
    uint32_t count = ts_view_list_length(view, list);
    if (count == 0) {
        return TS_FAIL(error, "phase %u has no %ss", phase, noun);
    }
    return number < count || TS_FAIL(error, "there is no %s %u: the last to see in phase %u is %u",
                                     noun, number + 1, phase, count);
}

bool ts_view_go_to_fault(ts_view *view, uint32_t number, ts_error *error) {
    if (!find_line(view, TS_LIST_FAULTS, number, error)) {
        return false;
    }
    uint32_t pane = ts_view_list_pane(view, TS_LIST_FAULTS, &number);
    const ts_fault *fault = &view->panes[pane]->schedule.verdict.faults[number];
    ts_hit hit = ts_hit_on_fault(view, pane, number);
    ts_view_select(view, &hit);
    ts_view_reveal_choice(view, TS_LIST_FAULTS);
    if (hit.tile != TS_NONE) {
        extent cycles = no_extent;
        include(&cycles, hit.cycle);
        include(&cycles, fault->other_tile != TS_NONE ? fault->other_cycle : TS_NONE);
        bring_ends(view, fault);
        frame_range(&view->cycles, cycles,
                    fmin(FAULT_CYCLE, view->cycles.length / (2 * (cycles.high - cycles.low))));
    }
    return true;
}

bool ts_view_go_to_cause(ts_view *view, uint32_t number, ts_error *error) {
    if (!find_line(view, TS_LIST_CAUSES, number, error)) {
        return false;
    }
    ts_hit hit = ts_no_hit;
    hit.pane = ts_view_list_pane(view, TS_LIST_CAUSES, &number);
    hit.cause = number;
    const ts_indexed_trace *indexed = view->panes[hit.pane];
    uint32_t tile = ts_cause_at(&indexed->schedule, number)->tile;
    hit.tile = tile < ts_view_tile_count(view) ? tile : TS_NONE;
    ts_arena *scratch = ts_arena_child(view->arena);
    hit.cycle = ts_cause_cycle(scratch, indexed, number);
    ts_arena_free(scratch);
    ts_view_select(view, &hit);
    ts_view_reveal_choice(view, TS_LIST_CAUSES);
    uncover_tile(view, hit.tile);
    extent cycles = no_extent;
    include(&cycles, hit.cycle);
    frame_range(&view->places, places_of_ends(view, &hit.tile, 1), FAULT_TILE);
    ts_axis_fit(&view->cycles);
    frame_range(&view->cycles, cycles, CAUSE_CYCLE);
    return true;
}
