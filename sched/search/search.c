#include "sched/search/search.h"

#include "sched/bound.h"
#include "sched/plugin/job.h"
#include "sched/policies/policies.h"

static void try_standard_policies(ts_front *front, ts_placer *placer, ts_widths widths) {
    for (uint32_t i = 0; i < TS_STANDARD_POLICIES; i++) {
        ts_policy policy;
        ts_policy_find(front->arena, ts_standard_policy(i), &policy, &placer->error);
        policy.widths = widths;
        policy.plugin->schedule(ts_job_open(placer, &policy, false));
        ts_front_offer(front, placer);
    }
}

ts_front ts_search(ts_placer *placer, const ts_policy *policy, bool until_bound, bool *stopped) {
    const ts_phase *phase = placer->job.phase;
    ts_front front = {.arena = placer->arena};
    if (policy->widths != TS_WIDTHS_AUTO) {
        try_standard_policies(&front, placer, policy->widths);
    } else {
        try_standard_policies(&front, placer, TS_WIDTHS_ORDINARY);
        if (ts_anything_pairs(phase)) {
            try_standard_policies(&front, placer, TS_WIDTHS_PAIRED);
        }
    }
    ts_bound bound = ts_lower_bound(placer->arena, placer->job.machine, phase, policy->widths);
    *stopped = until_bound && front.kept.count &&
               ts_front_pick(&front, policy->max_row_bytes)->cycles == (int32_t)bound.cycles;
    return front;
}
