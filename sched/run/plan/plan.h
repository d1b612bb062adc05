// A whole program with one schedule for each phase: laid out, replayed and timed.
#ifndef TS_SCHED_RUN_PLAN_PLAN_H
#define TS_SCHED_RUN_PLAN_PLAN_H

#include "sched/run/plan/candidates.h"
#include "sched/run/plan/layout.h"
#include "sim/program/program.h"

typedef struct {
    const ts_candidate *candidate;
    ts_result result; // of the rows as they are laid out, with their addresses
} ts_planned_phase;

typedef struct {
    const ts_workload *workload;
    ts_planned_phase *phases;
    const ts_tile_layout *tiles;
    uint32_t fullest; // the first of the tiles that hold the most
    ts_program program;
} ts_plan;

// `picks` has an index into each phase's menu; see choice.h. A replay that fails is no error.
TS_API bool ts_plan_make(ts_arena *arena, const ts_machine *machine, const ts_workload *workload,
                         const ts_menu *menus, const uint32_t *picks, ts_layout_options options,
                         uint32_t threads, ts_plan *plan, ts_error *error);

#endif
