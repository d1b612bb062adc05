// The reads and writes of a phase that may meet in memory. Most phases have none.
#ifndef TS_SCHED_OVERLAPS_H
#define TS_SCHED_OVERLAPS_H

#include "sim/base/vector.h"
#include "sim/capture/phase.h"

// Memory is cut into cells at the ends of all accesses, and the cells are numbered through all
// tiles.
typedef struct {
    uint32_t transfer, tile;
    uint32_t first_cell, end_cell;
    uint32_t destination; // of a write: its index in the phase
    bool writes;
    bool in_first_iteration;
} ts_access;

typedef struct {
    // Every access of each tile on which a write meets another access, in the order that the phase
    // means: by transfer, and a transfer's reads first.
    TS_VECTOR(ts_access) accesses;
    const uint32_t *first_cell;     // by tile, with one more entry; NULL if there are no accesses
    const uint32_t *cell_addresses; // where each starts. A tile's last cell only ends the others.
} ts_overlaps;

ts_overlaps ts_overlaps_find(ts_arena *arena, const ts_machine *machine, const ts_phase *phase);

#endif
