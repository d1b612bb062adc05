#include "sched/fabric/tdm/load.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CUTS = 64,          // along each axis
    PRICING_WORK = 40000000, // edges
    LEAST_ROUNDS = 4,
    MOST_ROUNDS = 96,
};

static void offer(ts_tdm_load *load, uint64_t slots, uint32_t tile, const char *reason) {
    if (slots > load->slots) {
        *load = (ts_tdm_load){slots, tile, reason, load->port_slots};
    }
}

// Some links must hold so many phits between them. Each phit passes a router before and after.
static void offer_links(const ts_tdm_traffic *traffic, ts_tdm_load *load, uint64_t phits,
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
    offer_links(traffic, load, all_hops, links, load->tile,
                "shares the links with traffic whose hops fill them all");
}

// Band b has the columns (or rows) from first[b] to first[b] + length[b] - 1, counting round. The
// result has a bit for each band that holds the tile.
static uint64_t *find_bands(ts_arena *arena, const ts_machine *machine, uint32_t axis,
                            uint32_t edges[MOST_CUTS]) {
    const ts_grid *grid = &machine->grid;
    uint32_t size = axis ? grid->height : grid->width;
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
        offer_links(traffic, load, phits[i % 2][i / 2], links[i % 2][i / 2], edges[i / 2],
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

// Give each link any price. All traffic then pays at least for its cheapest shortest routes, and
// one slot of all links is worth the sum of the prices, so the quotient is a bound. Good prices are
// found by raising those of the links that the cheapest routes crowd.
typedef struct {
    const ts_tdm_traffic *traffic;
    ts_tdm_graph graph;
    double *prices, *loads;  // by carrier
    TS_VECTOR(double) costs; // by node
    ts_indices via;
    uint64_t work;
} market;

// Adds the flow to the links of its cheapest route, and returns that route's price.
static double route_flow(market *self, const ts_tdm_flow *flow) {
    ts_tdm_graph *graph = &self->graph;
    ts_tdm_graph_between(graph, flow->source, flow->tile);
    TS_RESERVE(graph->arena, &self->costs, graph->nodes.count);
    TS_RESERVE(graph->arena, &self->via, graph->nodes.count);
    double *costs = self->costs.items;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        costs[node] = node ? INFINITY : 0;
    }
    const ts_tdm_edge *edges = graph->edges.items;
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        double cost = costs[edges[i].from] + self->prices[edges[i].carrier];
        self->via.items[edges[i].to] = cost < costs[edges[i].to] ? i : self->via.items[edges[i].to];
        costs[edges[i].to] = TS_MIN(cost, costs[edges[i].to]);
    }
    for (uint32_t node = graph->nodes.count - 2; node; node = edges[self->via.items[node]].from) {
        self->loads[edges[self->via.items[node]].carrier] += (double)flow->phits;
    }
    self->work += graph->edges.count;
    return costs[graph->nodes.count - 1];
}

// Roughly the edges of all flows' graphs.
static uint64_t round_work(const ts_tdm_traffic *traffic) {
    uint64_t work = traffic->network->carrier_count;
    for (uint32_t i = 0; i < traffic->flow_count; i++) {
        uint64_t hops =
            ts_tdm_hops(traffic->network, traffic->flows[i].source, traffic->flows[i].tile);
        work += hops * hops / 3 + 2 * hops + 1;
    }
    return work;
}

void ts_tdm_raise_load(ts_arena *arena, const ts_tdm_traffic *traffic, ts_tdm_load *load) {
    const ts_tdm_network *network = traffic->network;
    uint64_t rounds = TS_MIN(PRICING_WORK / round_work(traffic), MOST_ROUNDS);
    if (rounds < LEAST_ROUNDS) {
        return;
    }
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t count = network->carrier_count;
    market self = {.traffic = traffic,
                   .graph = ts_tdm_graph_new(scratch, network),
                   .prices = TS_NEW(scratch, double, count),
                   .loads = TS_NEW(scratch, double, count)};
    self.graph.untimed = true;
    double *totals = TS_NEW(scratch, double, count);
    for (uint32_t carrier = 0; carrier < count; carrier++) {
        self.prices[carrier] = network->next[carrier] != TS_NONE;
    }
    for (uint32_t round = 1; round <= rounds; round++) {
        double paid = 0;
        for (uint32_t i = 0; i < traffic->flow_count; i++) {
            paid += route_flow(&self, &traffic->flows[i]) * (double)traffic->flows[i].phits;
        }
        double worth = 0;
        uint32_t busiest = 0;
        for (uint32_t carrier = 0; carrier < count; carrier++) {
            worth += self.prices[carrier];
            totals[carrier] += self.loads[carrier];
            busiest = totals[carrier] > totals[busiest] ? carrier : busiest;
        }
        if (worth > 0) { // the margin keeps rounding errors from raising the bound
            double units = ceil(paid / worth / traffic->unit * (1 - 1e-9));
            offer_links(traffic, load, (uint64_t)units * traffic->unit, 1, busiest / TS_TDM_PORTS,
                        "lies at the links that shortest routes crowd most");
        }
        if (totals[busiest] <= (double)load->slots * round) {
            break; // the mean of these routings fits, so no prices can give more
        }
        double scale = TS_MAX((double)load->slots, totals[busiest] / round / 2);
        for (uint32_t carrier = 0; carrier < count; carrier++) {
            bool is_link = network->next[carrier] != TS_NONE;
            self.prices[carrier] =
                is_link ? exp(0.5 * (totals[carrier] - totals[busiest]) / scale) : 0;
            self.loads[carrier] = 0;
        }
    }
    ts_arena_free(scratch);
}
