// A trial schedules one part anew, in some other way than the one that it has.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_TRIAL_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_TRIAL_H

#include "sched/fabric/ipu21/search/parts.h"
#include "sim/base/random.h"

typedef struct {
    ts_arena *arena;
    ts_arena *scratch; // holds what the last trial's pieces point to
    ts_job *job;
    ts_dispatcher *dispatcher;
    ts_random random;
    uint32_t most_cuts;
    bool wants_small_rows;
    ts_method last_success; // on any part: parts tend to be alike
    uint32_t successes;
    uint64_t work; // done so far, in ends placed
} ts_trials;

// Places the part on its emptied sides, and gives the method. It may give up on doing better than
// `goal` cycles.
ts_method ts_trial_run(ts_trials *trials, ts_phase_part *part, int32_t goal);

#endif
