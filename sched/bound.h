// How short a phase could possibly be.
#ifndef TS_SCHED_BOUND_H
#define TS_SCHED_BOUND_H

#include "sched/piece.h"
#include "sim/base/arena.h"
#include "sim/capture/phase.h"

// Rows can send a paired item that only one tile of the pair needs, if the other overwrites it
// later. No policy does, so this higher bound holds for them, and for all other rows that do not.
typedef struct {
    uint32_t cycles, tile;
    const char *reason;
} ts_bound_without_waste;

typedef struct {
    // No rows that pass are shorter, if each word travels at the width that `widths` gives its
    // transfer. Under TS_WIDTHS_AUTO, none are at any widths.
    uint32_t cycles;
    uint32_t tile;      // the tile that sets it; TS_NONE in an empty phase
    const char *reason; // completes "set by tile 12, which ...": "receives the most"
    // The items of the busiest lane or mux. A borrowed lane counts as busy.
    uint32_t endpoint_items;
    ts_bound_without_waste without_waste; // only under TS_WIDTHS_AUTO; otherwise zeroed
} ts_bound;

// The bound for the policies, at the widths that it was found for.
static inline ts_bound ts_bound_for_policies(ts_bound bound) {
    if (bound.without_waste.cycles > bound.cycles) {
        bound.cycles = bound.without_waste.cycles;
        bound.tile = bound.without_waste.tile;
        bound.reason = bound.without_waste.reason;
    }
    return bound;
}

// The arena is used only for the time of the call.
TS_API ts_bound ts_lower_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               ts_widths widths);

#endif
