// The search behind the policy `best`.
#ifndef TS_SCHED_SEARCH_SEARCH_H
#define TS_SCHED_SEARCH_SEARCH_H

#include "sched/search/front.h"

enum {
    TS_DEFAULT_EFFORT = 100
};

// Its steps depend only on the phase, the widths and the effort. With `until_bound` it stops once a
// schedule within the policy's row limit meets the lower bound, and says so in `stopped`. The front
// is empty only if the placer has failed.
ts_front ts_search(ts_placer *placer, const ts_policy *policy, bool until_bound, bool *stopped);

#endif
