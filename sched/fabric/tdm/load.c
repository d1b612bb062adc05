#include "sched/fabric/tdm/load.h"

#include <assert.h>
#include <string.h>

enum {
    MOST_CUTS = 64 // along each axis
};

static void offer(ts_tdm_load *load, uint64_t slots, uint32_t tile, const char *reason) {
    if (slots > load->slots) {
        *load = (ts_tdm_load){slots, tile, reason, load->port_slots};
    }
}

// Each phit passes a router before the links, and another after.
void ts_tdm_offer_links(const ts_tdm_traffic *traffic, ts_tdm_load *load, uint64_t phits,
                        uint64_t links, uint32_t tile, const char *reason) {
    if (phits && links) {
        uint64_t slots = (phits / traffic->unit + links - 1) / links * traffic->unit;
        offer(load, slots + (traffic->timed ? 2 * traffic->network->machine->tdm.router_depth : 0),
              tile, reason);
    }
}

static void offer_ports(ts_arena *arena, const ts_tdm_traffic *traffic, ts_tdm_load *load) {
    const ts_tdm_network *network = traffic->network;
    const ts_tdm_settings *tdm = &network->machine->tdm;
    uint32_t step = tdm->router_depth + (tdm->links ? 0 : tdm->link_depth);
    uint32_t count = 2 * network->machine->tile_count;
    uint64_t *phits = TS_NEW(arena, uint64_t, count);
    uint32_t *quickest = TS_NEW_RAW(arena, uint32_t, count);
    memset(quickest, 0xff, count * sizeof *quickest);
    uint64_t all_hops = 0;
    for (uint32_t i = 0; i < traffic->flow_count; i++) {
        const ts_tdm_flow *flow = &traffic->flows[i];
        uint32_t hops = ts_tdm_hops(network, flow->source, flow->tile);
        uint32_t latency = traffic->timed ? hops * step + tdm->router_depth : 0;
        all_hops += flow->phits * hops;
        offer(load, flow->phits + latency, flow->tile, "waits for one long transfer");
        for (uint32_t end = 0; end < 2; end++) {
            uint32_t port = 2 * (end ? flow->tile : flow->source) + end;
            phits[port] += flow->phits;
            quickest[port] = TS_MIN(quickest[port], latency);
        }
    }
    for (uint32_t port = 0; port < count; port++) {
        load->port_slots = TS_MAX(load->port_slots, phits[port]);
        offer(load, phits[port] ? phits[port] + quickest[port] : 0, port / 2,
              port % 2 ? "has the most to receive" : "has the most to send");
    }
    uint32_t links = 0;
    for (uint32_t carrier = 0; carrier < network->carrier_count; carrier++) {
        links += network->next[carrier] != TS_NONE;
    }
    ts_tdm_offer_links(traffic, load, all_hops, links, load->tile,
                       "shares the links with traffic whose hops fill them all");
}

// A band has the columns (or rows) from one on: up to the last on a mesh, and half way round a
// torus. For each tile, the result has a bit for each band that holds it. `edges` gets a tile at
// which each band begins.
static uint64_t *find_bands(ts_arena *arena, const ts_machine *machine, uint32_t axis,
                            uint32_t edges[MOST_CUTS]) {
    const ts_grid *grid = &machine->grid;
    uint32_t size = axis ? grid->height : grid->width;
    assert(size > 0);
    uint32_t count = TS_MIN(size, MOST_CUTS);
    uint64_t *of_place = TS_NEW(arena, uint64_t, size);
    for (uint32_t band = 0; band < count; band++) {
        uint32_t first = band * size / count;
        edges[band] = axis ? ts_grid_tile(grid, 0, first) : first;
        for (uint32_t i = 0; i < (grid->wraps ? size / 2 : size - first); i++) {
            of_place[(first + i) % size] |= UINT64_C(1) << band;
        }
    }
    uint64_t *of_tile = TS_NEW_RAW(arena, uint64_t, machine->tile_count);
    for (uint32_t tile = 0; tile < machine->tile_count; tile++) {
        of_tile[tile] = of_place[axis ? ts_grid_y(grid, tile) : ts_grid_x(grid, tile)];
    }
    return of_tile;
}

// Adds to what leaves and to what enters each band.
static void add_crossings(uint64_t sums[2][MOST_CUTS], uint64_t from, uint64_t to,
                          uint64_t amount) {
    for (uint64_t bands = from ^ to; bands; bands &= bands - 1) {
        int band = __builtin_ctzll(bands);
        sums[to >> band & 1][band] += amount;
    }
}

static void offer_cuts(ts_arena *arena, const ts_tdm_traffic *traffic, uint32_t axis,
                       ts_tdm_load *load) {
    const ts_tdm_network *network = traffic->network;
    uint32_t edges[MOST_CUTS] = {0};
    uint64_t phits[2][MOST_CUTS] = {0};
    uint64_t links[2][MOST_CUTS] = {0};
    const uint64_t *bands = find_bands(arena, network->machine, axis, edges);
    for (uint32_t i = 0; i < traffic->flow_count; i++) {
        const ts_tdm_flow *flow = &traffic->flows[i];
        add_crossings(phits, bands[flow->source], bands[flow->tile], flow->phits);
    }
    for (uint32_t carrier = 0; carrier < network->carrier_count; carrier++) {
        if (network->next[carrier] != TS_NONE) {
            add_crossings(links, bands[carrier / TS_TDM_PORTS], bands[network->next[carrier]], 1);
        }
    }
    for (uint32_t i = 0; i < 2 * MOST_CUTS; i++) {
        ts_tdm_offer_links(traffic, load, phits[i % 2][i / 2], links[i % 2][i / 2], edges[i / 2],
                           axis ? "lies in the row where the busiest cut begins"
                                : "lies in the column where the busiest cut begins");
    }
}

ts_tdm_load ts_tdm_load_of(ts_arena *arena, const ts_tdm_traffic *traffic) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_tdm_load load = {.tile = TS_NONE, .reason = ""};
    offer_ports(scratch, traffic, &load);
    offer_cuts(scratch, traffic, 0, &load);
    offer_cuts(scratch, traffic, 1, &load);
    ts_arena_free(scratch);
    return load;
}
