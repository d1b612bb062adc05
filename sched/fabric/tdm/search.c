// Rip-up and reroute. The search cuts the period, which leaves some packets without a place. Each
// of those takes the slot and route on which it is in the way of the least, found by dynamic
// programming over its graph, and evicts what is there. An evicted packet weighs more from then on,
// so the search does not go round in circles. When all have a place, it cuts the period again.
#include "sched/fabric/tdm/scheduler.h"
#include "sched/fabric/tdm/searcher.h"
#include "sim/base/listener.h"

#include <string.h>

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
        double weight = 1 + self->length_weight * demand->hops * demand->hops;
        own->weight = (cost)TS_MIN(weight, self->heaviest / 2.0);
        if (own->slot + in_units(self, demand->phits) > period || !ts_tdm_settle(self, index)) {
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

// On crowded links a long route is hard to find again, so short ones should give way to it. With
// room to spare it is the other way round: the long one has the more routes to choose from.
static double find_length_weight(const ts_tdm_plan *plan) {
    double held = 0;
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        held += (double)plan->demands[i].packets * plan->demands[i].phits * plan->demands[i].hops;
    }
    uint32_t tiles = plan->shared ? 1 : plan->network->machine->tile_count;
    double crowding = held / plan->bound / tiles / TS_TDM_DIRECTIONS;
    return crowding * crowding * crowding * crowding / 4;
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
    self.length_weight = find_length_weight(plan);
    prepare(&self, rows, period);
    // Steps grow while cutting takes more work than mending, and shrink when mending is hard. Only
    // a step of one slot may take all the work that is left.
    for (uint32_t step = TS_MIN((period - size.least_period) / 4, period / 40) + 1;
         period > size.least_period && self.work + size.cut_work < limit;) {
        step = TS_MIN(step, (period - size.least_period + 1) / 2);
        cut_to(&self, period - step);
        uint64_t start = TS_MIN(self.work, limit);
        uint64_t end = step == 1 ? limit : start + (limit - start) / 2;
        for (uint32_t moves = 0; self.homeless.count > 0 && self.work < end; moves++) {
            ts_tdm_move(&self);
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
        } else if (spent < 2 * size.cut_work || (spent < limit / 32 && spent < 8 * size.cut_work)) {
            step *= 2;
        }
        step = TS_MAX(step, 1);
    }
    ts_arena_free(self.arena);
}
