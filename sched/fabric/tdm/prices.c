// Give each link any price. All traffic then pays at least for its cheapest shortest routes, and
// one slot of all links is worth the sum of the prices, so the quotient is a bound. Good prices are
// found in rounds, each of which raises those of the links that the cheapest routes crowd.
#include "sched/fabric/tdm/load.h"
#include "sim/base/sort.h"

#include <math.h>

enum {
    LEAST_ROUNDS = 4,
    MOST_ROUNDS = 96,
    MOST_WORK = 25000000, // routers, flows and carriers that the rounds look at
};

// A router on the way to the receiver at hand.
typedef struct {
    uint32_t receiver; // for which the rest holds, counted through all rounds
    uint32_t link;     // that it takes
    double cost;       // from here to the receiver
    double phits;      // that pass it
} router;

typedef struct {
    const ts_tdm_traffic *traffic;
    ts_tdm_graph graph;
    const ts_keyed *order;  // the flows by receiver
    double *prices, *loads; // by carrier
    router *routers;
    uint32_t receiver;
    uint32_t *stack, *known, known_count; // tiles; each known one comes after its next
    uint64_t work;
} market;

// Finds the cheapest way from a tile, and from all on its ways, depth first.
static void find_costs(market *self, uint32_t source, uint32_t tile) {
    const uint32_t *next = self->traffic->network->next;
    uint32_t depth = 0;
    self->stack[depth++] = source;
    while (self->routers[source].receiver != self->receiver) {
        uint32_t at = self->stack[depth - 1];
        router best = {self->receiver, TS_NONE, INFINITY, 0};
        uint32_t ways = ts_tdm_ways(&self->graph, at, tile);
        for (; ways; ways &= ways - 1) {
            uint32_t link = ts_tdm_carrier(at, (ts_tdm_port)__builtin_ctz(ways));
            const router *after = &self->routers[next[link]];
            if (after->receiver != self->receiver) {
                self->stack[depth++] = next[link];
                break;
            }
            double cost = after->cost + self->prices[link];
            best.link = cost < best.cost ? link : best.link;
            best.cost = TS_MIN(cost, best.cost);
        }
        if (!ways) {
            self->routers[at] = best;
            self->known[self->known_count++] = at;
            depth--;
        }
    }
}

// Sends all flows on their cheapest routes, and returns what they pay. Each phit raises the price
// of its links by the share `growth`.
static double route_all(market *self, double growth) {
    const ts_tdm_traffic *traffic = self->traffic;
    double paid = 0;
    for (uint32_t i = 0; i < traffic->flow_count;) {
        uint32_t tile = (uint32_t)self->order[i].key;
        self->routers[tile] = (router){++self->receiver, TS_NONE, 0, 0};
        self->known_count = 0;
        for (; i < traffic->flow_count && self->order[i].key == tile; i++) {
            const ts_tdm_flow *flow = &traffic->flows[self->order[i].index];
            find_costs(self, flow->source, tile);
            self->routers[flow->source].phits += (double)flow->phits;
            paid += self->routers[flow->source].cost * (double)flow->phits;
        }
        for (uint32_t k = self->known_count; k-- > 0;) {
            const router *at = &self->routers[self->known[k]];
            self->loads[at->link] += at->phits;
            self->prices[at->link] *= 1 + growth * at->phits;
            self->routers[traffic->network->next[at->link]].phits += at->phits;
        }
        self->work += self->known_count;
    }
    self->work += traffic->flow_count + traffic->network->carrier_count;
    return paid;
}

static uint32_t highest(const double *values, uint32_t count) {
    uint32_t best = 0;
    for (uint32_t i = 0; i < count; i++) {
        best = values[i] > values[best] ? i : best;
    }
    return best;
}

static double sum_of(const double *values, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

static void offer_prices(market *self, ts_tdm_load *load) {
    const ts_tdm_traffic *traffic = self->traffic;
    uint32_t count = traffic->network->carrier_count;
    // The margin keeps rounding errors from raising the bound.
    double slots = route_all(self, 0) / sum_of(self->prices, count) * (1 - 1e-9);
    ts_tdm_offer_links(traffic, load, (uint64_t)ceil(slots / traffic->unit) * traffic->unit, 1,
                       highest(self->prices, count) / TS_TDM_PORTS,
                       "lies at the links that shortest routes crowd most");
}

static market open_market(ts_arena *arena, const ts_tdm_traffic *traffic) {
    const ts_tdm_network *network = traffic->network;
    uint32_t tiles = network->machine->tile_count;
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, traffic->flow_count);
    for (uint32_t i = 0; i < traffic->flow_count; i++) {
        order[i] = (ts_keyed){traffic->flows[i].tile, i};
    }
    ts_sort_keyed(arena, order, traffic->flow_count);
    market self = {.traffic = traffic,
                   .graph = ts_tdm_graph_new(arena, network),
                   .order = order,
                   .prices = TS_NEW(arena, double, network->carrier_count),
                   .loads = TS_NEW(arena, double, network->carrier_count),
                   .routers = TS_NEW(arena, router, tiles),
                   .stack = TS_NEW(arena, uint32_t, tiles),
                   .known = TS_NEW(arena, uint32_t, tiles)};
    for (uint32_t carrier = 0; carrier < network->carrier_count; carrier++) {
        self.prices[carrier] = network->next[carrier] != TS_NONE;
    }
    return self;
}

// Prices swing from round to round, so `mean` gathers them, the later ones with more weight.
// Returns false if the traffic has been found to fit in the slots, so that no prices can give more.
static bool run_rounds(market *self, double slots, double *mean) {
    uint32_t count = self->traffic->network->carrier_count;
    double busiest = 0;
    for (uint32_t round = 1; round <= MOST_ROUNDS && self->work < MOST_WORK; round++) {
        route_all(self, 2 / sqrt(round) / TS_MAX(slots, busiest));
        busiest = self->loads[highest(self->loads, count)] / round;
        if (busiest == 0 || (busiest <= slots && round >= LEAST_ROUNDS)) {
            return false;
        }
        double worth = sum_of(self->prices, count);
        for (uint32_t carrier = 0; carrier < count; carrier++) {
            self->prices[carrier] /= worth;
            mean[carrier] += self->prices[carrier] * round * round;
        }
    }
    return true;
}

// Equal traffic between all tiles of a whole grid has its bottleneck at a straight cut.
static bool is_uniform(const ts_tdm_traffic *traffic) {
    const ts_machine *machine = traffic->network->machine;
    bool uniform = !machine->tdm.links &&
                   traffic->flow_count == machine->tile_count * (machine->tile_count - 1);
    for (uint32_t i = 1; i < traffic->flow_count && uniform; i++) {
        uniform = traffic->flows[i].phits == traffic->flows[0].phits;
    }
    return uniform;
}

void ts_tdm_raise_load(ts_arena *arena, const ts_tdm_traffic *traffic, ts_tdm_load *load) {
    if (load->slots == 0 || is_uniform(traffic)) {
        return;
    }
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t count = traffic->network->carrier_count;
    market self = open_market(scratch, traffic);
    double *mean = TS_NEW(scratch, double, count);
    bool may_rise = run_rounds(&self, (double)load->slots, mean);
    double top = mean[highest(mean, count)];
    if (may_rise) {
        offer_prices(&self, load);
        // The best prices are often the same on all links of a bottleneck, so tops are cut off too.
        self.prices = mean;
        for (uint32_t i = 0; i < 3; i++) {
            offer_prices(&self, load);
            top /= 3;
            for (uint32_t carrier = 0; carrier < count; carrier++) {
                mean[carrier] = TS_MIN(mean[carrier], top);
            }
        }
    }
    ts_arena_free(scratch);
}
