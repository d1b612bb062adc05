// No rows are shorter than the time that the words which must move need on a tile's ports, or on
// the links across the middle of the grid.
#include "sched/fabric/packet/parts.h"
#include "sched/meaning/needs.h"
#include "sim/base/limits.h"

// `words` must pass over so many links side by side, and the last then takes `latency` cycles more.
static void raise_bound(const ts_machine *machine, ts_bound *bound, uint64_t words, uint32_t links,
                        uint32_t latency, uint32_t tile, const char *reason) {
    uint64_t each_cycle =
        (uint64_t)links * ts_plane_count(&machine->packet) * ts_flit_words(&machine->packet);
    uint32_t busy = (uint32_t)TS_MIN((words + each_cycle - 1) / each_cycle, TS_MAX_CYCLES);
    if (words && busy + latency > bound->cycles) {
        bound->cycles = busy + latency;
        bound->tile = tile;
        bound->reason = reason;
    }
}

// From a flit's leaving one tile to its arrival on the next.
static uint32_t least_latency(const ts_packet_settings *settings) {
    return settings->injection_delay + settings->link_delay + settings->ejection_delay;
}

static void bound_by_ports(ts_arena *arena, const ts_machine *machine, const ts_meaning *meaning,
                           ts_bound *bound) {
    uint32_t tiles = meaning->phase->tile_count;
    uint64_t *sent = TS_NEW(arena, uint64_t, tiles);
    uint64_t *received = TS_NEW(arena, uint64_t, tiles);
    ts_bundles *bundles = ts_bundles_open(arena, meaning);
    for (ts_bundle bundle; ts_bundles_next(bundles, &bundle);) {
        sent[bundle.origin_tile] += bundle.distinct_words;
        for (uint32_t i = 0; i < bundle.need_count; i++) {
            received[bundle.needs[i].tile] += bundle.needs[i].words;
        }
    }
    uint32_t latency = machine->packet.injection_delay + machine->packet.ejection_delay;
    for (uint32_t tile = 0; tile < tiles; tile++) {
        raise_bound(machine, bound, received[tile], 1, latency, tile, "receives the most");
        raise_bound(machine, bound, sent[tile], 1, latency, tile, "has the most to send");
    }
    bound->endpoint_items = bound->cycles ? bound->cycles - latency : 0;
}

static void bound_by_cut(ts_arena *arena, const ts_machine *machine, const ts_meaning *meaning,
                         uint32_t axis, ts_bound *bound) {
    const ts_grid *grid = &machine->grid;
    uint32_t tiles = meaning->phase->tile_count;
    uint32_t *halves = TS_NEW_RAW(arena, uint32_t, tiles);
    uint32_t a_tile_of[2] = {0};
    for (uint32_t tile = tiles; tile-- > 0;) {
        halves[tile] = axis ? ts_grid_y(grid, tile) >= grid->height / 2
                            : ts_grid_x(grid, tile) >= grid->width / 2;
        a_tile_of[halves[tile]] = tile;
    }
    bool both_ways_round = grid->wraps && !machine->packet.is_wormhole;
    uint32_t links = (axis ? grid->width : grid->height) * (both_ways_round ? 2 : 1);
    ts_crossings crossings = ts_crossings_count(arena, meaning, halves, 2);
    for (uint32_t half = 0; half < 2; half++) {
        raise_bound(machine, bound, crossings.leaving[half], links, least_latency(&machine->packet),
                    a_tile_of[half], "is in the half of the grid that sends the most to the other");
    }
}

ts_bound ts_packet_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         ts_widths widths) {
    (void)widths;
    ts_arena *scratch = ts_arena_child(arena);
    ts_bound bound = {.tile = TS_NONE, .reason = ""};
    ts_meaning meaning = ts_meaning_find(scratch, machine, phase);
    bound_by_ports(scratch, machine, &meaning, &bound);
    bound_by_cut(scratch, machine, &meaning, 0, &bound);
    bound_by_cut(scratch, machine, &meaning, 1, &bound);
    bound.without_waste = ts_packet_load_bound(scratch, machine, phase);
    ts_arena_free(scratch);
    return bound;
}
