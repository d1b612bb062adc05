// best: the fastest schedule that the search finds within the row limit.
#include "sched/policies/policies.h"
#include "sched/search/search.h"

bool ts_policy_best(ts_job *job) {
    const ts_policy *policy = job->policy;
    ts_placer *placer = ts_placer_of(job);
    ts_front front = ts_search(placer, policy, true, &placer->stopped_at_bound);
    if (front.kept.count) {
        ts_front_restore(ts_front_pick(&front, policy->max_row_bytes), placer);
    }
    return !placer->failed;
}
