// stream-N: wave after wave, the larger stream first.
#include "sched/policies/policies.h"
#include "sched/policies/streams.h"

bool ts_policy_stream(ts_job *job) {
    ts_arena *arena = ts_job_arena(job);
    ts_batches waves =
        ts_streams_waves(arena, job, ts_streams_find(arena, job), job->policy->wave_words);
    for (const ts_batch *batch = waves.items; batch < waves.items + waves.count; batch++) {
        for (uint32_t i = 0; i < batch->count; i++) {
            ts_piece piece = ts_whole_transfer(job, batch->transfers[i]);
            job->place(job, &piece);
        }
    }
    return true;
}
