// What differs most between two schedules of one phase.
#ifndef TS_SCHED_RUN_COMPARE_H
#define TS_SCHED_RUN_COMPARE_H

#include "sched/run/driver.h"

enum {
    TS_LARGEST_MOVES = 5
};

typedef struct {
    uint32_t index;     // of a tile or a transfer
    uint32_t values[2]; // in each schedule
} ts_move;

typedef struct {
    uint32_t total; // how many differ
    uint32_t count;
    ts_move largest[TS_LARGEST_MOVES]; // largest first; ties go to the lower index
} ts_moves;

typedef struct {
    ts_moves row_cycles, row_bytes; // by tile
    ts_moves starts;                // by transfer: the cycle in which its first item leaves
} ts_comparison;

// Both results need a trace. A transfer that either schedule never delivers is left out.
TS_API ts_comparison ts_compare(ts_arena *arena, const ts_phase *phase, const ts_result *first,
                                const ts_result *second);

#endif
