// Fills a table greedily, the most urgent demands first. Those that came out late are then made
// more urgent, and the table is filled again.
#include "sched/fabric/tdm/occupancy.h"
#include "sched/fabric/tdm/table.h"
#include "sim/base/random.h"
#include "sim/base/sort.h"

#include <string.h>

enum {
    MOST_FILLS = 8,
    EDGE_WORK = 2,
};

// Adds to the entries of the links of one of a demand's two outermost routes, and sums them.
static double along_route(const ts_tdm_graph *graph, const ts_tdm_demand *demand, bool y_first,
                          double *by_carrier, double added) {
    double sum = 0;
    for (uint32_t at = demand->source; at != demand->tile;) {
        uint32_t link = ts_tdm_next_link(graph, at, demand->tile, y_first);
        sum += by_carrier[link] += added;
        at = graph->network->next[link];
    }
    return sum;
}

// How hard each demand would be to fit in late: the more so the longer its packets, the more links
// it takes, and the busier those and its ports are likely to be.
static double *find_urgencies(ts_arena *arena, const ts_tdm_graph *graph, const ts_tdm_plan *plan) {
    uint32_t count = plan->network->carrier_count;
    double *loads = TS_NEW(arena, double, count);
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        double phits = (double)demand->packets * demand->phits;
        along_route(graph, demand, false, loads, phits / 2);
        along_route(graph, demand, true, loads, phits / 2);
        loads[ts_tdm_carrier(demand->source, TS_TDM_INJECTION)] += phits;
        loads[ts_tdm_carrier(demand->tile, TS_TDM_EJECTION)] += phits;
    }
    for (uint32_t carrier = 0; carrier < count; carrier++) {
        loads[carrier] = plan->shared ? 1 : loads[carrier] * loads[carrier];
    }
    double *urgencies = TS_NEW_RAW(arena, double, plan->demand_count);
    ts_random random = {0};
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        double links = along_route(graph, demand, false, loads, 0) +
                       along_route(graph, demand, true, loads, 0);
        double ports = loads[ts_tdm_carrier(demand->source, TS_TDM_INJECTION)] +
                       loads[ts_tdm_carrier(demand->tile, TS_TDM_EJECTION)];
        // A little noise keeps equal demands from going in the order of their tiles.
        urgencies[i] = (links / 2 + ports) * demand->phits * (1024 + ts_random_below(&random, 48));
    }
    return urgencies;
}

static const ts_keyed *most_urgent_first(ts_arena *arena, const double *urgencies, uint32_t count) {
    double most = 1;
    for (uint32_t i = 0; i < count; i++) {
        most = TS_MAX(most, urgencies[i]);
    }
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){(uint64_t)((1 - urgencies[i] / most) * 0xfffff), i};
    }
    ts_sort_keyed(arena, order, count);
    return order;
}

// Gives each packet the first slot with a free route, as if the table had no end, and then wraps
// the end round as far as it fits. The period is TS_NONE if it would be too long.
static void fill_in_order(ts_arena *arena, ts_tdm_graph *graph, const double *urgencies,
                          ts_tdm_plan *plan, uint64_t *work) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_tdm_occupancy occupancy = ts_tdm_occupancy_new(scratch, plan->network, plan->shared);
    const ts_keyed *order = most_urgent_first(scratch, urgencies, plan->demand_count);
    uint32_t slot = 0;
    for (uint32_t i = 0; i < plan->demand_count && slot != TS_NONE; i++) {
        const ts_tdm_demand *demand = &plan->demands[order[i].index];
        ts_tdm_graph_between(graph, demand->source, demand->tile);
        *work += EDGE_WORK * (uint64_t)graph->edges.count * (demand->packets + 2);
        slot = 0;
        for (uint32_t k = 0; k < demand->packets && slot != TS_NONE; k++) {
            char *route = ts_tdm_route_of(demand, k);
            slot = ts_tdm_find_slot(&occupancy, graph, demand->phits, slot, route, demand->hops);
            if (slot != TS_NONE) {
                ts_tdm_hold(&occupancy, demand->source, route, slot, demand->phits, true);
                plan->slots[demand->first_packet + k] = slot;
            }
        }
    }
    plan->period = slot == TS_NONE ? TS_NONE : ts_tdm_fold(&occupancy);
    *work += EDGE_WORK * occupancy.work;
    ts_arena_free(scratch);
}

// A demand is late if its last packet is in the last three tenths of the period.
static void urge_late_demands(const ts_tdm_plan *plan, double *urgencies) {
    double mean = 0;
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        mean += urgencies[i] / plan->demand_count;
    }
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        double end = (double)plan->slots[demand->first_packet + demand->packets - 1] / plan->period;
        urgencies[i] += TS_MAX(end - 0.7, 0) * 2.5 * (mean + urgencies[i]);
    }
}

static void take_if_shorter(ts_tdm_plan *plan, const ts_tdm_plan *other) {
    if (other->period >= plan->period) {
        return;
    }
    plan->period = other->period;
    memcpy(plan->slots, other->slots, plan->packet_count * sizeof *plan->slots);
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        memcpy(demand->routes, other->demands[i].routes,
               (size_t)demand->packets * (demand->hops + 2));
    }
}

bool ts_tdm_fill(ts_arena *arena, ts_tdm_plan *plan, ts_tdm_budget budget) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_tdm_graph graph = ts_tdm_graph_new(scratch, plan->network);
    double *urgencies = find_urgencies(scratch, &graph, plan);
    ts_tdm_plan next = *plan;
    next.demands = TS_COPY(scratch, ts_tdm_demand, plan->demands, plan->demand_count);
    ts_tdm_make_room(scratch, &next);
    uint64_t work = 0;
    for (uint32_t fills = 1;; fills++) {
        fill_in_order(scratch, &graph, urgencies, &next, &work);
        take_if_shorter(plan, &next);
        // The search does better on a table that is near its bound.
        if (next.period == TS_NONE || plan->period <= plan->bound + plan->bound / 6 + 1 ||
            fills == MOST_FILLS || work + work / fills > budget.refills) {
            break;
        }
        urge_late_demands(&next, urgencies);
    }
    ts_arena_free(scratch);
    return plan->period != TS_NONE;
}
