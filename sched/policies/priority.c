// The priority policies: of the ready transfers, the one that can start first. They differ in how
// they count the loads that break ties.
#include "sched/policies/dispatch.h"
#include "sched/policies/policies.h"

// Transfers of one stream tie with each other, so only the first of them needs to wait in line.
static void add_streams(ts_dispatcher *dispatcher, ts_batches streams, bool moving) {
    for (uint32_t s = 0; s < streams.count; s++) {
        const ts_batch *stream = &streams.items[s];
        if (stream->depth == 0 && stream->moves == moving) {
            ts_dispatcher_add(dispatcher, stream->transfers, stream->count);
        }
    }
}

static bool by_priority(ts_job *job, ts_tie_rules rules) {
    ts_arena *arena = ts_job_arena(job);
    ts_batches streams = ts_streams_find(arena, job);
    ts_dispatcher *dispatcher = ts_dispatcher_new(arena, job, rules);
    uint32_t seen = job->ready_count;
    add_streams(dispatcher, streams, true); // moving sources first, which saves base switches
    while (ts_dispatcher_step(dispatcher)) {
    }
    add_streams(dispatcher, streams, false);
    do {
        for (; seen < job->ready_count; seen++) {
            ts_dispatcher_add(dispatcher, &job->ready[seen], 1);
        }
    } while (ts_dispatcher_step(dispatcher));
    return true;
}

bool ts_policy_combined(ts_job *job) {
    return by_priority(job, (ts_tie_rules){0});
}

bool ts_policy_directional(ts_job *job) {
    return by_priority(job, (ts_tie_rules){.directional = true});
}

bool ts_policy_remaining_combined(ts_job *job) {
    return by_priority(job, (ts_tie_rules){.shrinking = true});
}

bool ts_policy_remaining_directional(ts_job *job) {
    return by_priority(job, (ts_tie_rules){.directional = true, .shrinking = true});
}

bool ts_policy_automatic(ts_job *job) {
    return by_priority(
        job, (ts_tie_rules){.directional = true, .shrinking = true, .whole_batches = true});
}
