// balanced-N: wave after wave. Inside a wave, streams go as their lanes and muxes come free, and
// the busiest endpoint wins a tie.
#include "sched/fabric/ipu21/policies/dispatch.h"
#include "sched/fabric/ipu21/policies/policies.h"

bool ts_policy_balanced(ts_job *job) {
    ts_arena *arena = ts_job_arena(job);
    ts_batches waves =
        ts_streams_waves(arena, ts_streams_find(arena, job), job->policy->wave_words);
    ts_dispatch_rules rules = {.directional = true,
                               .shrinking = true,
                               .busiest_end = true,
                               .whole_batches = true,
                               .in_step = ts_suits_in_step(job)};
    ts_dispatcher *dispatcher = ts_dispatcher_new(arena, job);
    ts_dispatcher_begin(dispatcher, rules, waves);
    ts_dispatcher_run_waves(dispatcher, waves);
    return true;
}
