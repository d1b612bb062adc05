// Sorting indices by integer keys: stable, and linear in their number.
#ifndef TS_SIM_BASE_SORT_H
#define TS_SIM_BASE_SORT_H

#include "sim/base/arena.h"

typedef struct {
    uint64_t key;
    uint32_t index;
} ts_keyed;

// Sorts by rising key. The arena is used only for the time of the call.
TS_API void ts_sort_keyed(ts_arena *arena, ts_keyed *entries, size_t count);

#endif
