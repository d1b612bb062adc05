#include "sched/run/sweep/heaviest.h"

#include "sched/run/sweep/results.h"
#include "sim/base/sort.h"

ts_selection ts_heaviest_phases(ts_arena *arena, const ts_sweep_points *points) {
    TS_VECTOR(ts_keyed) order = {0};
    for (uint32_t first = 0, size; first < points->count; first += size) {
        size = ts_results_phase_size(points, first);
        const ts_sweep_point *fastest = ts_results_fastest(&points->items[first], size);
        if (fastest != NULL) {
            *TS_PUSH(arena, &order) =
                (ts_keyed){UINT64_MAX - fastest->total_cycles, (uint32_t)fastest->phase};
        }
    }
    // The sort is stable, so ties go as in ts_weighs_more.
    ts_sort_keyed(arena, order.items, order.count);
    ts_selection heaviest = {0};
    for (uint32_t i = 0; i < order.count && i < TS_HEAVIEST_PHASES; i++) {
        ts_selection_add(arena, &heaviest, order.items[i].index, order.items[i].index);
    }
    return heaviest;
}
