// Programs with made-up rows, for the parts of planning that never run them.
#ifndef TESTS_PLAN_MADE_UP_H
#define TESTS_PLAN_MADE_UP_H

#include "sched/run/plan/candidates.h"

// Sends and then `return`. Rows with equal `shape` and `words` differ in addresses only: in the
// sends whose bits are set in `moved`, by `shift`.
ts_row made_up_row(ts_arena *arena, uint32_t shape, uint32_t words, uint32_t moved, uint32_t shift);

// Phases with no transfers, numbered from 0, that run once.
ts_workload made_up_workload(ts_arena *arena, uint32_t phase_count, uint32_t tile_count);

typedef struct {
    uint32_t phases, tiles, most_candidates;
    uint32_t kinds; // phases of one kind have rows of the same shapes, as a model's layers do
} made_up_size;

typedef struct {
    ts_workload workload;
    ts_menu *menus;
} made_up_program;

made_up_program make_up_program(ts_arena *arena, made_up_size size, uint64_t seed);

#endif
