// The schedules that a search has seen and that none beats in both cycles and the largest row.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_FRONT_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_FRONT_H

#include "sched/fabric/ipu21/place/placer.h"

typedef struct {
    int32_t cycles;
    uint32_t row_bytes; // of the largest row
    uint32_t piece_count;
    const ts_piece *pieces;
    ts_arena *arena; // holds the pieces
} ts_kept;

typedef struct {
    ts_arena *arena;
    uint32_t storable;       // the largest row that a tile can hold
    TS_VECTOR(ts_kept) kept; // fastest first, so with ever smaller rows
} ts_front;

ts_front ts_front_new(ts_arena *arena, const ts_machine *machine);

// Keeps what the placer holds, if it belongs on the front. Returns whether it does.
bool ts_front_offer(ts_front *front, ts_placer *placer);

// The fastest within a limit on the largest row (0 for what a tile can hold), or else the one with
// the smallest.
const ts_kept *ts_front_pick(const ts_front *front, uint32_t max_row_bytes);

#endif
