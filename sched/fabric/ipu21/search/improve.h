// Improving a schedule by trials, one part of the phase at a time.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_IMPROVE_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_IMPROVE_H

#include "sched/fabric/ipu21/search/front.h"

typedef struct {
    const ts_machine *machine;
    const ts_policy *policy; // its widths, and whether it is proven
    int32_t goal;            // cycles that cannot be beaten
    uint32_t steps;          // for fewer cycles; each is about the work of placing the phase once
    uint32_t shrinking_steps;
    bool all_trades;        // it also looks for smaller rows at a cost in cycles
    uint32_t max_row_bytes; // if not 0, it gains no cycles with larger rows
} ts_improvement;

// Starts from the front's fastest schedule within the limit, which the placer must have made, and
// adds what it finds.
void ts_improve(ts_arena *arena, ts_front *front, const ts_improvement *request);

#endif
