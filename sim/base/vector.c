#include "sim/base/vector.h"

void *ts_vector_grow(ts_arena *arena, void *items, uint32_t *capacity, size_t needed, size_t size) {
    if (needed >= UINT32_MAX) {
        ts_arena_exhausted(arena);
    }
    size_t doubled = TS_MIN(TS_MAX(2 * (size_t)*capacity, 4), UINT32_MAX - 1);
    size_t longer = TS_MAX(doubled, needed);
    items = ts_grow(arena, items, *capacity, longer, size);
    *capacity = (uint32_t)longer;
    return items;
}
