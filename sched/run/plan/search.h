// What the two searches behind ts_choose share.
#ifndef TS_SCHED_RUN_PLAN_SEARCH_H
#define TS_SCHED_RUN_PLAN_SEARCH_H

#include "sched/run/plan/choice.h"
#include "sched/run/plan/tile_storage.h"

typedef struct {
    ts_arena *arena;
    ts_tile_storage storage;
    uint32_t *chosen; // by phase: the option that `storage` counts, or TS_NONE
    uint64_t cycles;  // of those
    ts_staircase staircase;
    uint64_t finds; // how often the staircase has changed
} ts_search;

// `option` may be TS_NONE, to leave the phase open.
void ts_search_set(ts_search *search, uint32_t phase, uint32_t option);

// Adds the present choice to the staircase, unless a step is as good. Returns its fullest tile.
uint32_t ts_search_record(ts_search *search);

// Improves the staircase by local search. Every phase must have an option.
void ts_search_locally(ts_search *search, uint64_t work);

// Completes the staircase by branch and bound. Returns false if the work ran out first.
bool ts_search_exhaustively(ts_search *search, uint64_t work);

#endif
