// How short a phase could possibly be.
#ifndef TS_SCHED_BOUND_H
#define TS_SCHED_BOUND_H

#include "sched/piece.h"
#include "sim/base/arena.h"
#include "sim/capture/phase.h"

typedef struct {
    // No rows that pass are shorter, if each word travels at the width that `widths` gives its
    // transfer. Under TS_WIDTHS_AUTO, none are at any widths.
    uint32_t cycles;
    uint32_t tile;      // the tile that sets it; TS_NONE in an empty phase
    const char *reason; // completes "set by tile 12, which ...": "receives the most"
    // The items of the busiest lane or mux. A borrowed lane counts as busy.
    uint32_t endpoint_items;
} ts_bound;

// The arena is used only for the time of the call.
TS_API ts_bound ts_lower_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               ts_widths widths);

#endif
