// The search behind the policy `best`.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_SEARCH_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_SEARCH_H

#include "sched/fabric/ipu21/search/front.h"

enum {
    TS_DEFAULT_EFFORT = 100
};

typedef struct {
    ts_front front; // empty only if the placer has failed
    bool stopped_at_bound;
} ts_findings;

// The steps depend only on the phase, the widths and the effort. With `all_trades` it takes them
// all. Without, it stops once the rest could not give a faster schedule within the policy's limit.
ts_findings ts_search(ts_placer *placer, const ts_policy *policy, bool all_trades);

#endif
