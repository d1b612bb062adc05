// The priority policies: of the ready transfers, the one that can start first. They differ in how
// they count the loads that break ties. A phase of unicasts goes in rounds instead, if that is
// shorter.
#include "sched/fabric/ipu21/policies/dispatch.h"
#include "sched/fabric/ipu21/policies/policies.h"
#include "sched/fabric/ipu21/policies/rounds.h"

// Transfers of one stream tie with each other, so only the first of them needs to wait in line.
static void add_streams(ts_dispatcher *dispatcher, ts_batches streams, uint8_t tier) {
    for (const ts_stream_batch *stream = streams.items; stream < streams.items + streams.count;
         stream++) {
        if (stream->depth == 0 && stream->tier == tier) {
            ts_dispatcher_add(dispatcher, stream->pieces, stream->count);
        }
    }
}

static void dispatch(ts_job *job, ts_batches streams, ts_dispatch_rules rules) {
    ts_arena *arena = ts_job_arena(job);
    ts_dispatcher *dispatcher = ts_dispatcher_new(arena, job);
    ts_dispatcher_begin(dispatcher, rules, streams);
    uint32_t seen = job->ready_count;
    add_streams(dispatcher, streams, 0);
    while (ts_dispatcher_step(dispatcher)) {
    }
    add_streams(dispatcher, streams, 1);
    do {
        for (; seen < job->ready_count; seen++) {
            ts_piece *piece = TS_NEW_RAW(arena, ts_piece, 1);
            *piece = ts_whole_transfer(job, job->ready[seen]);
            ts_dispatcher_add(dispatcher, piece, 1);
        }
    } while (ts_dispatcher_step(dispatcher));
}

static bool by_priority(ts_job *job, ts_dispatch_rules rules) {
    ts_arena *arena = ts_job_arena(job);
    ts_batches streams = ts_streams_find(arena, job);
    rules.in_step = ts_suits_in_step(job);
    dispatch(job, streams, rules);

    int32_t dispatched = job->cycles(job);
    const ts_rounds *rounds = rules.in_step ? ts_rounds_new(arena, job, streams) : NULL;
    if (rounds && ts_rounds_cycles(rounds) < dispatched - dispatched / 64) {
        job->rollback(job, 0);
        ts_rounds_place(rounds, job);
        if (job->cycles(job) > dispatched) {
            job->rollback(job, 0);
            dispatch(job, streams, rules);
        }
    }
    return true;
}

bool ts_policy_combined(ts_job *job) {
    return by_priority(job, (ts_dispatch_rules){0});
}

bool ts_policy_directional(ts_job *job) {
    return by_priority(job, (ts_dispatch_rules){.directional = true});
}

bool ts_policy_remaining_combined(ts_job *job) {
    return by_priority(job, (ts_dispatch_rules){.shrinking = true});
}

bool ts_policy_remaining_directional(ts_job *job) {
    return by_priority(job, (ts_dispatch_rules){.directional = true, .shrinking = true});
}

// Whole streams keep the rows small.
bool ts_policy_automatic(ts_job *job) {
    return by_priority(
        job, (ts_dispatch_rules){.directional = true, .shrinking = true, .whole_batches = true});
}
