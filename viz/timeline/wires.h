// Who sends to whom in one cycle, as lines on a map.
#ifndef TS_VIZ_TIMELINE_WIRES_H
#define TS_VIZ_TIMELINE_WIRES_H

#include "viz/timeline/map.h"

typedef struct {
    uint32_t sender, receiver;
} ts_wire;

typedef TS_VECTOR(ts_wire) ts_wires;

// For each item that leaves in a cycle, the tiles that will write it.
ts_wires ts_wires_in_cycle(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t cycle);

// Those of the map's focus stand out from the rest. Returns how many there are.
uint32_t ts_paint_wires(const ts_frame *frame, const ts_map *map, uint32_t cycle);

#endif
