// stream-N: wave after wave, the larger stream first. Streams of one size go as the capture lists
// them or, if that is shorter, as their endpoints come free.
#include "sched/fabric/ipu21/policies/dispatch.h"
#include "sched/fabric/ipu21/policies/policies.h"

static void dispatch_ties(ts_job *job, ts_batches waves) {
    ts_dispatch_rules rules = {.directional = true, .whole_batches = true, .in_step = true};
    ts_dispatcher *dispatcher = ts_dispatcher_new(ts_job_arena(job), job);
    ts_dispatcher_begin(dispatcher, rules, waves);
    for (uint32_t first = 0, end = 0; first < waves.count; first = end) {
        const ts_stream_batch *leader = &waves.items[first];
        while (end < waves.count && ts_same_wave(leader, &waves.items[end]) &&
               leader->stream_words == waves.items[end].stream_words) {
            end++;
        }
        ts_dispatcher_run_waves(dispatcher, (ts_batches){end - first, &waves.items[first]});
    }
}

bool ts_policy_stream(ts_job *job) {
    ts_arena *arena = ts_job_arena(job);
    ts_batches waves =
        ts_streams_waves(arena, ts_streams_find(arena, job), job->policy->wave_words);
    ts_batches_place(job, waves);
    if (ts_suits_in_step(job)) {
        int32_t as_listed = job->cycles(job);
        job->rollback(job, 0);
        dispatch_ties(job, waves);
        if (job->cycles(job) > as_listed) {
            job->rollback(job, 0);
            ts_batches_place(job, waves);
        }
    }
    return true;
}
