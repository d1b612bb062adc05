// Which candidate each phase should take, for every budget at once.
//
// The search never sees a budget. It builds a staircase of choices, each larger than the one before
// and with a faster exchange. Of the steps that fit, a budget takes the one whose whole program is
// shortest: the last, unless that loses more in patching than it gains. More budget can only move
// the plan up the stairs, so neither its exchange nor its total ever grows, and a budget of the
// first step's bytes always succeeds, however far the search got.
#ifndef TS_SCHED_RUN_PLAN_CHOICE_H
#define TS_SCHED_RUN_PLAN_CHOICE_H

#include "sched/run/plan/candidates.h"

typedef struct {
    uint64_t bytes;  // on the fullest tile
    uint32_t tile;   // that tile
    uint64_t cycles; // each phase's, times its runs
    uint64_t total;  // with the compute, the patching and the barriers
    uint32_t *picks; // by phase: an index into its menu
} ts_step;

typedef struct {
    TS_VECTOR(ts_step) steps; // by rising bytes
    bool proven;              // every choice was tried or ruled out, so no better one exists
} ts_staircase;

// Steps of work, each of which is about one row counted on one tile.
typedef struct {
    uint64_t local_search, proof;
} ts_choice_limits;

#define TS_DEFAULT_CHOICE_LIMITS ((ts_choice_limits){.local_search = 200000000, .proof = 100000000})

// No menu may be empty. Fails if the weighted cycles could pass 2^62.
TS_API bool ts_choose(ts_arena *arena, const ts_machine *machine, const ts_workload *workload,
                      const ts_menu *menus, bool sharing, ts_choice_limits limits,
                      ts_staircase *staircase, ts_error *error);

// The step with the fastest exchange within the budget, or NULL if none fits.
TS_API const ts_step *ts_staircase_within(const ts_staircase *staircase, uint64_t budget);

// The step that the budget takes, or NULL if none fits.
TS_API const ts_step *ts_staircase_take(const ts_staircase *staircase, uint64_t budget);

#endif
