#include "sched/fabric/tdm/table.h"

#include "sched/fabric/tdm/scheduler.h"
#include "sim/base/sort.h"

#include <string.h>

void ts_tdm_make_room(ts_arena *arena, ts_tdm_plan *plan) {
    size_t letters = 0;
    plan->packet_count = 0;
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        ts_tdm_demand *demand = &plan->demands[i];
        demand->hops = ts_tdm_hops(plan->network, demand->source, demand->tile);
        demand->first_packet = plan->packet_count;
        plan->packet_count += demand->packets;
        letters += (size_t)demand->packets * (demand->hops + 2);
    }
    char *routes = TS_NEW_RAW(arena, char, letters);
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        plan->demands[i].routes = routes;
        routes = ts_tdm_route_of(&plan->demands[i], plan->demands[i].packets);
    }
    plan->slots = TS_NEW_RAW(arena, uint32_t, plan->packet_count);
    plan->period = TS_NONE;
}

static uint64_t find_bound(ts_arena *arena, const ts_tdm_plan *plan, bool thoroughly) {
    ts_tdm_flow *flows = TS_NEW_RAW(arena, ts_tdm_flow, plan->demand_count);
    uint32_t unit = 0;
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        flows[i] =
            (ts_tdm_flow){demand->source, demand->tile, (uint64_t)demand->packets * demand->phits};
        unit = ts_tdm_gcd(unit, demand->phits);
    }
    ts_tdm_traffic traffic = {plan->network, flows, plan->demand_count, TS_MAX(unit, 1), false};
    ts_tdm_load load = ts_tdm_load_of(arena, &traffic);
    if (thoroughly) {
        ts_tdm_raise_load(arena, &traffic, &load);
    }
    return TS_MAX(load.slots, 1);
}

// If every tile of a torus has the same demands, relative to itself, returns the demands in groups
// that hold one for each tile, in order of tile. Otherwise NULL.
static const ts_keyed *find_symmetry(ts_arena *arena, const ts_tdm_plan *plan) {
    const ts_machine *machine = plan->network->machine;
    const ts_grid *grid = &machine->grid;
    uint32_t count = plan->demand_count;
    if (!grid->wraps || machine->tdm.links || count == 0 || count % machine->tile_count) {
        return NULL;
    }
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        // A longer packet would run into its copy from the next tile.
        if (demand->phits > machine->tdm.router_depth + machine->tdm.link_depth ||
            demand->packets > UINT16_MAX) {
            return NULL;
        }
        uint32_t x = ts_grid_x(grid, demand->tile) + grid->width - ts_grid_x(grid, demand->source);
        uint32_t y = ts_grid_y(grid, demand->tile) + grid->height - ts_grid_y(grid, demand->source);
        uint64_t shape = (uint64_t)demand->phits << 32 | demand->packets << 16 |
                         ts_grid_tile(grid, x % grid->width, y % grid->height);
        order[i] = (ts_keyed){shape << 16 | demand->source, i};
    }
    ts_sort_keyed(arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t tile = i % machine->tile_count;
        if (order[i].key != (order[i - tile].key & ~(uint64_t)UINT16_MAX) + tile) {
            return NULL;
        }
    }
    return order;
}

// Solves one tile's share, and gives every tile a copy if that is shorter than what the plan has.
static void copy_one_tile(ts_arena *arena, ts_tdm_plan *plan, const ts_keyed *groups,
                          ts_tdm_budget budget) {
    uint32_t tiles = plan->network->machine->tile_count;
    ts_tdm_plan one = *plan;
    one.shared = true;
    one.demand_count /= tiles;
    one.demands = TS_NEW_RAW(arena, ts_tdm_demand, one.demand_count);
    for (uint32_t i = 0; i < one.demand_count; i++) {
        one.demands[i] = plan->demands[groups[i * tiles].index];
    }
    ts_tdm_make_room(arena, &one);
    if (!ts_tdm_fill(arena, &one, budget)) {
        return;
    }
    budget.passes *= TS_MIN(tiles, 16);
    ts_tdm_search(arena, &one, budget);
    for (uint32_t i = 0; i < plan->demand_count && one.period < plan->period; i++) {
        const ts_tdm_demand *model = &one.demands[i / tiles];
        const ts_tdm_demand *demand = &plan->demands[groups[i].index];
        memcpy(demand->routes, model->routes, (size_t)model->packets * (model->hops + 2));
        memcpy(&plan->slots[demand->first_packet], &one.slots[model->first_packet],
               model->packets * sizeof *plan->slots);
    }
    plan->period = TS_MIN(plan->period, one.period);
}

static void sort_packets(ts_arena *arena, const ts_tdm_plan *plan) {
    TS_VECTOR(ts_keyed) order = {0};
    TS_VECTOR(char) routes = {0};
    TS_RESERVE(arena, &routes, 1);
    for (uint32_t i = 0; i < plan->demand_count; i++) {
        const ts_tdm_demand *demand = &plan->demands[i];
        uint32_t *slots = &plan->slots[demand->first_packet];
        size_t size = demand->hops + 2;
        if (demand->packets < 2) {
            continue;
        }
        TS_RESERVE(arena, &order, demand->packets);
        TS_RESERVE(arena, &routes, demand->packets * size);
        memcpy(routes.items, demand->routes, demand->packets * size);
        for (uint32_t k = 0; k < demand->packets; k++) {
            order.items[k] = (ts_keyed){slots[k], k};
        }
        ts_sort_keyed(arena, order.items, demand->packets);
        for (uint32_t k = 0; k < demand->packets; k++) {
            slots[k] = (uint32_t)order.items[k].key;
            memcpy(ts_tdm_route_of(demand, k), &routes.items[order.items[k].index * size], size);
        }
    }
}

static bool fill(ts_arena *scratch, ts_tdm_plan *plan, ts_tdm_budget budget) {
    const ts_keyed *groups = find_symmetry(scratch, plan);
    if (groups) {
        copy_one_tile(scratch, plan, groups, budget);
        // Tiles that all do the same cannot share out the two ways round, which some traffic needs.
        if (plan->period <= plan->bound + plan->bound / 8 + 2) {
            budget.most /= 4;
            budget.passes /= 4;
            ts_tdm_search(scratch, plan, budget);
            return true;
        }
    }
    if (!ts_tdm_fill(scratch, plan, budget)) {
        return false;
    }
    ts_tdm_search(scratch, plan, budget);
    return true;
}

bool ts_tdm_make_table(ts_arena *arena, ts_tdm_plan *plan, ts_tdm_budget budget) {
    ts_arena *scratch = ts_arena_child(arena);
    uint64_t bound = find_bound(scratch, plan, budget.exact_bound);
    bool made = bound <= TS_TDM_MAX_PERIOD;
    if (made) {
        plan->bound = (uint32_t)bound;
        ts_tdm_make_room(arena, plan);
        made = fill(scratch, plan, budget);
    }
    if (made) {
        sort_packets(scratch, plan);
    }
    ts_arena_free(scratch);
    return made;
}
