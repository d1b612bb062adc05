#include "sched/run/sweep/frontier.h"

#include "sim/base/sort.h"

// The sort is stable, so sorting by the minor key first gives the order of both.
static ts_keyed *by_bytes_then_cycles(ts_arena *arena, const ts_tradeoff *points, uint32_t count) {
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){.key = points[i].cycles, .index = i};
    }
    ts_sort_keyed(arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i].key = points[order[i].index].bytes;
    }
    ts_sort_keyed(arena, order, count);
    return order;
}

ts_indices ts_non_dominated(ts_arena *arena, const ts_tradeoff *points, uint32_t count) {
    const ts_keyed *order = by_bytes_then_cycles(arena, points, count);
    ts_indices frontier = {0};
    const ts_tradeoff *last = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const ts_tradeoff *point = &points[order[i].index];
        if (last == NULL || point->cycles < last->cycles ||
            (point->cycles == last->cycles && point->bytes == last->bytes)) {
            *TS_PUSH(arena, &frontier) = order[i].index;
            last = point;
        }
    }
    return frontier;
}
