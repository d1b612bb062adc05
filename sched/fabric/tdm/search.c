// Rip-up and reroute. The search cuts the period, which leaves some packets without a place. Each
// of those takes the slot and route on which it is in the way of the least, found by dynamic
// programming over its graph, and evicts what is there. An evicted packet weighs more from then on,
// so the search does not go round in circles. When all have a place, it cuts the period again.
#include "sched/fabric/tdm/occupancy.h"
#include "sched/fabric/tdm/scheduler.h"
#include "sched/fabric/tdm/table.h"
#include "sim/base/listener.h"
#include "sim/base/random.h"

#include <string.h>

typedef int16_t cost;

enum {
    LANES = 8,            // costs in a vector register
    WIDEST = 128 * LANES, // starts that one move looks at
    MOST_CELLS = 1 << 25, // carriers times slots
    HIGHEST_COST = 30000,
    // The work of an edge beside its vectors, of a move beside its edges, and of holding a cell.
    EDGE_WORK = 12,
    MOVE_WORK = 300,
    CELL_WORK = 8,
};

typedef struct {
    uint32_t demand;
    uint32_t slot; // TS_NONE while it has no place
    cost weight;
    char *route;
} packet;

typedef struct {
    ts_arena *arena;
    ts_tdm_plan *plan; // the best so far
    ts_tdm_graph graph;
    ts_random random;
    uint32_t unit;   // all lengths and link delays are multiples of it, and it is the slot here
    uint32_t period; // that is being tried
    uint32_t stride; // of `costs`
    packet *packets;
    uint32_t *owners; // at [carrier * period + slot], or TS_NONE
    cost *costs;      // the owner's weight or 0; each carrier's start again after its period
    cost heaviest;    // that a packet may get, so that no route's sum overflows
    ts_indices homeless;
    TS_VECTOR(cost) sums; // by node and start
    uint64_t work;
} searcher;

static inline uint32_t wrap(const searcher *self, uint32_t slot) {
    slot -= slot >= self->period ? self->period : 0;
    return slot < self->period ? slot : slot % self->period;
}

static inline uint32_t in_units(const searcher *self, uint32_t slots) {
    return self->unit == 1 ? slots : slots / self->unit;
}

static inline size_t row_of(const searcher *self, uint32_t carrier) {
    return ts_tdm_shared_carrier(self->plan->shared, carrier);
}

static inline void set_cell(searcher *self, size_t row, uint32_t slot, uint32_t owner,
                            cost weight) {
    self->owners[row * self->period + slot] = owner;
    for (; slot < self->stride; slot += self->period) {
        self->costs[row * self->stride + slot] = weight;
    }
}

typedef enum {
    LOOK,  // whether the packet's cells are free
    CLEAR, // them
    TAKE,  // them, evicting their owners
} action;

static void evict(searcher *self, uint32_t index);

static inline bool visit_cells(searcher *self, uint32_t index, action deed) {
    const packet *own = &self->packets[index];
    const ts_tdm_demand *demand = &self->plan->demands[own->demand];
    uint32_t phits = in_units(self, demand->phits);
    self->work += CELL_WORK * (demand->hops + 2) * phits;
    for (ts_tdm_walk at = ts_tdm_walk_from(demand->source, own->route); at.carrier != TS_NONE;
         ts_tdm_walk_on(self->plan->network, &at)) {
        size_t row = row_of(self, at.carrier);
        for (uint32_t phit = 0; phit < phits; phit++) {
            uint32_t slot = wrap(self, own->slot + in_units(self, at.delay) + phit);
            uint32_t owner = self->owners[row * self->period + slot];
            if (deed == LOOK && owner != TS_NONE) {
                return false;
            }
            if (deed == TAKE && owner != TS_NONE) {
                evict(self, owner);
            }
            if (deed != LOOK) {
                set_cell(self, row, slot, deed == TAKE ? index : TS_NONE,
                         deed == TAKE ? own->weight : 0);
            }
        }
    }
    return true;
}

static void evict(searcher *self, uint32_t index) {
    packet *own = &self->packets[index];
    visit_cells(self, index, CLEAR);
    own->slot = TS_NONE;
    own->weight = (cost)(own->weight < self->heaviest ? own->weight + 1 : own->weight / 2 + 1);
    self->homeless.items[self->homeless.count++] = index;
}

// Fixed inner loops, which compilers turn into vector instructions.
static inline void add_costs(cost *restrict sums, const cost *restrict costs, uint32_t width) {
    for (uint32_t first = 0; first < width; first += LANES, sums += LANES, costs += LANES) {
        for (uint32_t i = 0; i < LANES; i++) {
            sums[i] = (cost)(sums[i] + costs[i]);
        }
    }
}

static inline void relax(cost *restrict to, const cost *restrict from, const cost *restrict costs,
                         uint32_t width, bool is_first) {
    cost floor = is_first ? INT16_MAX : 0;
    for (uint32_t first = 0; first < width;
         first += LANES, to += LANES, from += LANES, costs += LANES) {
        for (uint32_t i = 0; i < LANES; i++) {
            cost sum = (cost)(from[i] + costs[i]);
            cost known = (cost)(to[i] | floor);
            to[i] = (cost)(sum < known ? sum : known);
        }
    }
}

static inline const cost *costs_at(const searcher *self, uint32_t carrier, uint32_t slot) {
    return &self->costs[row_of(self, carrier) * self->stride + wrap(self, slot)];
}

// For each node, the least cost of getting there for each of `width` starts from `base` on.
static void sum_costs(searcher *self, uint32_t phits, uint32_t base, uint32_t width) {
    const ts_tdm_graph *graph = &self->graph;
    size_t size = (size_t)(graph->nodes.count + 1) * width;
    if (size > self->sums.capacity) {
        self->sums.items = TS_NEW(self->arena, cost, 2 * size);
        self->sums.capacity = (uint32_t)(2 * size);
    }
    cost *sums = self->sums.items;
    cost *spare = &sums[size - width];
    memset(sums, 0, width * sizeof *sums);
    for (uint32_t phit = 0; phit < phits; phit++) {
        add_costs(sums,
                  costs_at(self, ts_tdm_carrier(graph->source, TS_TDM_INJECTION), base + phit),
                  width);
    }
    uint32_t reached = 0;
    for (const ts_tdm_edge *edge = graph->edges.items;
         edge < graph->edges.items + graph->edges.count; edge++) {
        uint32_t slot = base + in_units(self, edge->delay);
        const cost *from = &sums[(size_t)edge->from * width];
        if (phits > 1) {
            from = memcpy(spare, from, width * sizeof *spare);
        }
        for (uint32_t phit = 1; phit < phits; phit++) {
            add_costs(spare, costs_at(self, edge->carrier, slot + phit), width);
        }
        relax(&sums[(size_t)edge->to * width], from, costs_at(self, edge->carrier, slot), width,
              edge->to > reached);
        reached = TS_MAX(reached, edge->to);
    }
}

// Whether to take the latest of `ties` equal choices, so that each is as likely.
static inline bool wins_tie(searcher *self, uint32_t ties) {
    return ties == 1 || ts_random_below(&self->random, ties) == 0;
}

static uint32_t cheapest_start(searcher *self, uint32_t phits, uint32_t base, uint32_t width) {
    const cost *sums = &self->sums.items[(size_t)(self->graph.nodes.count - 1) * width];
    uint32_t best = 0;
    cost least = INT16_MAX;
    for (uint32_t i = 0, ties = 0; i < TS_MIN(width, self->period); i++) {
        if (sums[i] <= least && wrap(self, base + i) + phits <= self->period) {
            ties = sums[i] < least ? 1 : ties + 1;
            least = sums[i];
            best = wins_tie(self, ties) ? i : best;
        }
    }
    return best;
}

static void trace_back(searcher *self, const packet *own, uint32_t start, uint32_t width) {
    const ts_tdm_demand *demand = &self->plan->demands[own->demand];
    const ts_tdm_edge *edges = self->graph.edges.items;
    const cost *sums = &self->sums.items[start];
    uint32_t phits = in_units(self, demand->phits);
    uint32_t node = self->graph.nodes.count - 1;
    uint32_t end = self->graph.edges.count;
    for (uint32_t letter = demand->hops + 1; letter-- > 0;) {
        uint32_t best = 0;
        // The edges into a node lie close together, so the search ends soon after the first.
        for (uint32_t i = end, ties = 0; i-- > 0 && (ties == 0 || i + TS_TDM_DIRECTIONS >= best);) {
            if (edges[i].to != node) {
                continue;
            }
            int32_t sum = sums[(size_t)edges[i].from * width];
            for (uint32_t phit = 0; phit < phits; phit++) {
                sum += *costs_at(self, edges[i].carrier,
                                 own->slot + in_units(self, edges[i].delay) + phit);
            }
            best = sum == sums[(size_t)node * width] && wins_tie(self, ++ties) ? i : best;
        }
        own->route[letter] = ts_tdm_edge_letter(&edges[best]);
        node = edges[best].from;
        end = best;
    }
}

static uint32_t width_for(uint32_t period) {
    return TS_MIN((period + LANES - 1) / LANES * LANES, WIDEST);
}

// In a long period a move looks only at the starts around one at which a port is free.
static uint32_t choose_base(searcher *self, const ts_tdm_demand *demand, uint32_t phits) {
    if (self->period <= WIDEST) {
        return 0;
    }
    const ts_tdm_edge *last = &self->graph.edges.items[self->graph.edges.count - 1];
    uint32_t slot = ts_random_below(&self->random, self->period);
    uint32_t delay = in_units(self, last->delay);
    uint32_t injection = ts_tdm_carrier(demand->source, TS_TDM_INJECTION);
    for (uint32_t tried = 0; tried < WIDEST; tried++, slot = wrap(self, slot + 1), self->work++) {
        if (*costs_at(self, injection, slot) == 0 &&
            *costs_at(self, last->carrier, slot + delay) == 0) {
            break;
        }
    }
    return slot + phits <= self->period ? slot : 0;
}

// Places the heavier of two packets without a place.
static void move(searcher *self) {
    uint32_t *homeless = self->homeless.items;
    uint32_t pick = ts_random_below(&self->random, self->homeless.count);
    uint32_t rival = ts_random_below(&self->random, self->homeless.count);
    pick =
        self->packets[homeless[rival]].weight > self->packets[homeless[pick]].weight ? rival : pick;
    uint32_t index = homeless[pick];
    homeless[pick] = homeless[--self->homeless.count];
    packet *own = &self->packets[index];
    const ts_tdm_demand *demand = &self->plan->demands[own->demand];
    uint32_t phits = in_units(self, demand->phits);
    uint32_t width = width_for(self->period);
    ts_tdm_graph_between(&self->graph, demand->source, demand->tile);
    uint32_t base = choose_base(self, demand, phits);
    sum_costs(self, phits, base, width);
    uint32_t start = cheapest_start(self, phits, base, width);
    own->slot = wrap(self, base + start);
    trace_back(self, own, start, width);
    visit_cells(self, index, TAKE);
    self->work +=
        MOVE_WORK + width + (uint64_t)self->graph.edges.count * (EDGE_WORK + phits * width / LANES);
}

// Starts from the best plan, and keeps the packets that still fit in the shorter period.
static void cut_to(searcher *self, uint32_t period) {
    const ts_tdm_plan *plan = self->plan;
    size_t rows = plan->shared ? TS_TDM_PORTS : plan->network->carrier_count;
    self->period = period;
    self->stride = period + width_for(period);
    self->homeless.count = 0;
    self->work += rows * period;
    memset(self->owners, 0xff, rows * period * sizeof *self->owners);
    memset(self->costs, 0, rows * self->stride * sizeof *self->costs);
    for (uint32_t index = 0; index < plan->packet_count; index++) {
        packet *own = &self->packets[index];
        const ts_tdm_demand *demand = &plan->demands[own->demand];
        memcpy(own->route, ts_tdm_route_of(demand, index - demand->first_packet), demand->hops + 2);
        own->slot = in_units(self, plan->slots[index]);
        // A long route is hard to find again, so short ones should give way to it.
        own->weight = (cost)TS_MIN(1 + demand->hops * demand->hops / 4, self->heaviest / 2U);
        if (own->slot + in_units(self, demand->phits) <= period && visit_cells(self, index, LOOK)) {
            visit_cells(self, index, TAKE);
        } else {
            own->slot = TS_NONE;
            self->homeless.items[self->homeless.count++] = index;
        }
    }
}

static void keep(const searcher *self) {
    ts_tdm_plan *plan = self->plan;
    plan->period = self->period * self->unit;
    for (uint32_t index = 0; index < plan->packet_count; index++) {
        const packet *own = &self->packets[index];
        const ts_tdm_demand *demand = &plan->demands[own->demand];
        memcpy(ts_tdm_route_of(demand, index - demand->first_packet), own->route, demand->hops + 2);
        plan->slots[index] = own->slot * self->unit;
    }
}

static uint32_t find_unit(const ts_tdm_plan *plan) {
    const ts_tdm_network *network = plan->network;
    uint32_t unit = 0;
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        unit = ts_tdm_gcd(unit, plan->demands[i].phits);
    }
    for (uint32_t carrier = 0; carrier < network->carrier_count && unit > 1; carrier++) {
        unit = network->next[carrier] == TS_NONE ? unit : ts_tdm_gcd(unit, network->delay[carrier]);
    }
    return TS_MAX(unit, 1);
}

// What the demands allow and need.
typedef struct {
    uint32_t least_period; // in units
    uint64_t most_cells;   // of one packet
    uint64_t pass_work, cut_work;
} extent;

static extent measure(const searcher *self) {
    const ts_tdm_plan *plan = self->plan;
    const ts_tdm_settings *tdm = &plan->network->machine->tdm;
    extent size = {.least_period = (plan->bound - 1) / self->unit + 1, .most_cells = 1};
    uint32_t vectors = width_for(plan->period / self->unit) / LANES;
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        uint64_t phits = demand->phits / self->unit;
        uint64_t cells = (demand->hops + 2) * phits;
        uint64_t edges = (uint64_t)demand->hops * demand->hops / 3 + demand->hops + 1;
        size.most_cells = TS_MAX(size.most_cells, cells);
        size.pass_work += demand->packets * (MOVE_WORK + edges * (EDGE_WORK + phits * vectors));
        size.cut_work += demand->packets * cells * 2 * CELL_WORK;
        if (plan->shared) { // a packet that lasted longer than the period could meet its own copies
            uint32_t span = demand->hops * (tdm->router_depth + tdm->link_depth);
            size.least_period = TS_MAX(size.least_period, span / self->unit);
        }
    }
    return size;
}

static void prepare(searcher *self, size_t rows, uint32_t period) {
    const ts_tdm_plan *plan = self->plan;
    self->graph = ts_tdm_graph_new(self->arena, plan->network);
    self->packets = TS_NEW_RAW(self->arena, packet, plan->packet_count);
    self->owners = TS_NEW_RAW(self->arena, uint32_t, rows * period);
    self->costs = TS_NEW_RAW(self->arena, cost, rows * (period + width_for(period)));
    TS_RESERVE(self->arena, &self->homeless, plan->packet_count);
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        char *routes = TS_NEW_RAW(self->arena, char, (size_t)demand->packets *(demand->hops + 2));
        for (uint32_t k = 0; k < demand->packets; k++, routes += demand->hops + 2) {
            self->packets[demand->first_packet + k] = (packet){.demand = i, .route = routes};
        }
    }
}

void ts_tdm_search(ts_arena *arena, ts_tdm_plan *plan, ts_tdm_budget budget) {
    searcher self = {.plan = plan, .unit = find_unit(plan)};
    extent size = measure(&self);
    uint64_t limit = budget.passes && size.pass_work > budget.most / budget.passes
                         ? budget.most
                         : size.pass_work * budget.passes;
    size_t rows = plan->shared ? TS_TDM_PORTS : plan->network->carrier_count;
    uint32_t period = (plan->period - 1) / self.unit + 1;
    if (period <= size.least_period || rows * period > MOST_CELLS ||
        size.most_cells > HIGHEST_COST / 2 || limit < 2 * size.cut_work) {
        return;
    }
    self.arena = ts_arena_child(arena);
    self.heaviest = (cost)(HIGHEST_COST / size.most_cells);
    prepare(&self, rows, period);
    // Steps grow while cutting takes more work than mending, and shrink when mending is hard. Only
    // a step of one slot may take all the work that is left.
    for (uint32_t step = period / 128 + 1;
         period > size.least_period && self.work + size.cut_work < limit;) {
        step = TS_MIN(step, (period - size.least_period + 1) / 2);
        cut_to(&self, period - step);
        uint64_t start = TS_MIN(self.work, limit);
        uint64_t end = step == 1 ? limit : start + (limit - start) / 2;
        for (uint32_t moves = 0; self.homeless.count > 0 && self.work < end; moves++) {
            move(&self);
            if (moves % 4096 == 4095) {
                ts_report_progress(arena, "shortening the period",
                                   (double)self.work / (double)limit);
            }
        }
        if (self.homeless.count == 0) {
            keep(&self);
            period = self.period;
        }
        uint64_t spent = self.work - start;
        if (self.homeless.count > 0 || spent > limit / 8) {
            step /= self.homeless.count > 0 ? 4 : 2;
        } else if (spent < limit / 32 && spent < 8 * size.cut_work) {
            step *= 2;
        }
        step = TS_MAX(step, 1);
    }
    ts_arena_free(self.arena);
}
