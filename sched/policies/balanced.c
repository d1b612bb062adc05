// balanced-N: wave after wave. Within one, the stream whose endpoints are free soonest, then the
// one with the most work left at an endpoint.
#include "sched/policies/dispatch.h"
#include "sched/policies/policies.h"

bool ts_policy_balanced(ts_job *job) {
    ts_arena *arena = ts_job_arena(job);
    ts_batches waves =
        ts_streams_waves(arena, job, ts_streams_find(arena, job), job->policy->wave_words);
    ts_tie_rules rules = {
        .directional = true, .shrinking = true, .busiest_end = true, .whole_batches = true};
    ts_dispatcher *dispatcher = ts_dispatcher_new(arena, job, rules);
    for (uint32_t b = 0; b < waves.count; b++) {
        const ts_batch *batch = &waves.items[b];
        ts_dispatcher_add(dispatcher, batch->transfers, batch->count);
        if (b + 1 == waves.count || !ts_same_wave(batch, batch + 1)) {
            while (ts_dispatcher_step(dispatcher)) {
            }
        }
    }
    return true;
}
