// A move of the search: the slot and route on which a packet is in the way of the least weight.
#include "sched/fabric/tdm/occupancy.h"
#include "sched/fabric/tdm/searcher.h"

#include <string.h>

static inline uint32_t wrap(const searcher *self, uint32_t slot) {
    slot -= slot >= self->period ? self->period : 0;
    return slot < self->period ? slot : slot % TS_MAX(self->period, 1);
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
                         (cost)(deed == TAKE ? own->weight : 0));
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

void ts_tdm_move(searcher *self) {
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

bool ts_tdm_settle(searcher *self, uint32_t index) {
    return visit_cells(self, index, LOOK) && visit_cells(self, index, TAKE);
}
