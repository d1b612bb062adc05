// The map of the die: the spine runs across its middle, with one half above and one below.
#ifndef TS_VIZ_TIMELINE_DIE_H
#define TS_VIZ_TIMELINE_DIE_H

#include "viz/timeline/view.h"

// The map shows only the part of the die that the phase's tiles lie in.
ts_rect ts_die_cell(const ts_view *view, uint32_t tile);

// Or TS_NONE.
uint32_t ts_die_tile_at(const ts_view *view, ts_point point);

typedef struct {
    uint32_t sender, receiver;
} ts_wire;

typedef TS_VECTOR(ts_wire) ts_wires;

// For each item that leaves in a cycle, the tiles that will write it.
ts_wires ts_wires_in_cycle(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t cycle);

#endif
