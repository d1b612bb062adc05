// What `automatic` tries, and `best` before it searches: the phase as given, its rewritten forms,
// and the gap filler. It stops as soon as a schedule is close to what the muxes need anyway.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_EXPLORE_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_EXPLORE_H

#include "sched/fabric/ipu21/search/front.h"

typedef struct {
    ts_arena *arena; // for the forms
    const ts_machine *machine;
    const ts_form *given;
    bool proven;
    // For `best`: it stops only close to `goal` cycles, and tightens each filling with this much
    // work.
    uint32_t goal;
    uint64_t tightening;

    ts_front placed, filled; // by the placer, and by the gap filler
    // The phase as given, in whole streams. Zeros if it was not tried.
    uint32_t plain_cycles, plain_row_bytes;
    ts_error error; // why there is no schedule, if there is none
} ts_exploration;

// The schedules live in `results`.
ts_exploration ts_exploration_new(ts_arena *results, ts_arena *scratch, const ts_machine *machine,
                                  const ts_phase *phase, bool proven);

// `widths` is not TS_WIDTHS_AUTO.
void ts_explore(ts_exploration *exploration, ts_widths widths);

// The fewest cycles so far with rows that a tile can hold, or UINT32_MAX.
uint32_t ts_explored_cycles(const ts_exploration *exploration);

static inline bool ts_close_to_goal(const ts_exploration *exploration, uint64_t cycles) {
    return cycles <= exploration->goal + exploration->goal / 256;
}

// Moves all that was found onto one front.
ts_front *ts_exploration_end(ts_exploration *exploration);

#endif
