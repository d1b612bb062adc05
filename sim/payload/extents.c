#include "sim/payload/extents.h"

#include "sim/base/sort.h"

static bool absorb(ts_extents *extents, ts_extent extent) {
    ts_extent *last = extents->count ? &extents->items[extents->count - 1] : NULL;
    if (!last || last->tile != extent.tile || extent.start > last->end ||
        extent.end < last->start) {
        return false;
    }
    last->start = TS_MIN(last->start, extent.start);
    last->end = TS_MAX(last->end, extent.end);
    return true;
}

void ts_extents_add(ts_arena *arena, ts_extents *extents, ts_extent extent) {
    if (extent.start < extent.end && !absorb(extents, extent)) {
        *TS_PUSH(arena, extents) = extent;
    }
}

void ts_extents_join(ts_arena *arena, ts_extents *extents) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t count = extents->count;
    const ts_extent *given = TS_COPY(scratch, ts_extent, extents->items, count);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){ts_byte_key(given[i].tile, given[i].start), i};
    }
    ts_sort_keyed(scratch, order, count);
    extents->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        ts_extents_add(arena, extents, given[order[i].index]);
    }
    ts_arena_free(scratch);
}
