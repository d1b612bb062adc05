#include "sim/payload/ranges.h"

#include "sim/base/sort.h"

static bool absorb(ts_ranges *ranges, ts_range range) {
    ts_range *last = ranges->count ? &ranges->items[ranges->count - 1] : NULL;
    if (!last || last->tile != range.tile || range.start > last->end || range.end < last->start) {
        return false;
    }
    last->start = TS_MIN(last->start, range.start);
    last->end = TS_MAX(last->end, range.end);
    return true;
}

void ts_ranges_add(ts_arena *arena, ts_ranges *ranges, ts_range range) {
    if (range.start < range.end && !absorb(ranges, range)) {
        *TS_PUSH(arena, ranges) = range;
    }
}

void ts_ranges_join(ts_arena *arena, ts_ranges *ranges) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t count = ranges->count;
    const ts_range *given = TS_COPY(scratch, ts_range, ranges->items, count);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){ts_byte_key(given[i].tile, given[i].start), i};
    }
    ts_sort_keyed(scratch, order, count);
    ranges->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        ts_ranges_add(arena, ranges, given[order[i].index]);
    }
    ts_arena_free(scratch);
}
