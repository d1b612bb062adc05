#include "viz/timeline/usage.h"

#include "sim/base/search.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"

// Keyed by cycle. The index is the change in density, modulo 2^32.
typedef TS_VECTOR(ts_keyed) edges;

static void add_edges(ts_arena *arena, edges *list, const ts_bar *bars, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && bars[i - 1].end == bars[i].start && bars[i - 1].density == bars[i].density) {
            list->count--; // one bar takes over from another
        } else {
            *TS_PUSH(arena, list) = (ts_keyed){bars[i].start, bars[i].density};
        }
        *TS_PUSH(arena, list) = (ts_keyed){bars[i].end, 0U - bars[i].density};
    }
}

ts_usage ts_usage_build(ts_arena *arena, const ts_bars *bars, ts_track first, ts_track last) {
    ts_arena *scratch = ts_arena_child(arena);
    edges list = {0};
    for (ts_track track = first; track <= last; track++) {
        add_edges(scratch, &list, bars->items[track], bars->first[track][bars->trace->tile_count]);
    }
    ts_sort_keyed(scratch, list.items, list.count);

    TS_VECTOR(ts_usage_step) steps = {0};
    ts_usage_step step = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t cycle = (uint32_t)list.items[i].key;
        if (cycle != step.cycle) {
            *TS_PUSH(arena, &steps) = step;
            step.before += (uint64_t)step.busy * (cycle - step.cycle);
            step.cycle = cycle;
        }
        step.busy += list.items[i].index;
    }
    *TS_PUSH(arena, &steps) = step;
    ts_arena_free(scratch);
    return (ts_usage){steps.count, steps.items};
}

static const ts_usage_step *step_at(const ts_usage *usage, double cycle) {
    uint32_t next = 0;
    TS_FIRST_WHERE(next, 1, usage->count, usage->steps[next].cycle > cycle);
    return &usage->steps[next - 1];
}

double ts_usage_mean(const ts_usage *usage, double from, double to) {
    const ts_usage_step *early = step_at(usage, from);
    const ts_usage_step *late = step_at(usage, to);
    double busy_cycles = (double)(late->before - early->before) + late->busy * (to - late->cycle) -
                         early->busy * (from - early->cycle);
    return busy_cycles / (to - from) / TS_SOLID;
}
