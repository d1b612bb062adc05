// The frontier of a set of schedules: those worth choosing from.
#ifndef TS_SCHED_RUN_SWEEP_FRONTIER_H
#define TS_SCHED_RUN_SWEEP_FRONTIER_H

#include "sim/base/vector.h"

typedef struct {
    uint32_t cycles;
    uint64_t bytes;
} ts_tradeoff;

// The indices of the points that no other beats, by rising bytes and so by falling cycles. A point
// beats another if it is no worse in both and better in one, so equal points are all listed, in
// their given order.
TS_API ts_indices ts_non_dominated(ts_arena *arena, const ts_tradeoff *points, uint32_t count);

#endif
