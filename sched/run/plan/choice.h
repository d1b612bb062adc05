// Which candidate each phase should take, for every budget at once.
//
// The search never sees a budget. It builds a staircase of choices, each larger and faster than the
// one before, and a budget takes the last step that fits. So more budget never gives more cycles,
// and a budget of the first step's bytes always succeeds, however far the search got.
#ifndef TS_SCHED_RUN_PLAN_CHOICE_H
#define TS_SCHED_RUN_PLAN_CHOICE_H

#include "sched/run/plan/menu.h"

typedef struct {
    uint64_t bytes;  // on the fullest tile
    uint32_t tile;   // that tile
    uint64_t cycles; // each phase's, times its runs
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
TS_API bool ts_choose(ts_arena *arena, const ts_workload *workload, const ts_menu *menus,
                      bool sharing, ts_choice_limits limits, ts_staircase *staircase,
                      ts_error *error);

// The fastest step within the budget, or NULL if none fits.
TS_API const ts_step *ts_staircase_within(const ts_staircase *staircase, uint64_t budget);

#endif
