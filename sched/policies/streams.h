// Transfers with the same source and the same destination tiles are a stream. Sent back to back in
// order of destination address, they need no new selection, and often no new pointer.
#ifndef TS_SCHED_POLICIES_STREAMS_H
#define TS_SCHED_POLICIES_STREAMS_H

#include "sched/plugin/plugin.h"

// Consecutive transfers of one stream. They also agree in width, depth and whether they move.
typedef struct {
    const uint32_t *transfers;
    uint32_t count;
    uint32_t depth;
    bool moves;
    uint32_t wave;
    uint64_t stream_words; // of the whole stream
} ts_batch;

typedef struct {
    uint32_t count;
    ts_batch *items;
} ts_batches;

// A batch for each whole stream, in the order of their first transfers.
ts_batches ts_streams_find(ts_arena *arena, const ts_job *job);

// Cuts the streams into waves of some words, and orders the batches by depth, then with moving
// sources first (which saves base switches), then by wave, then by the larger stream.
ts_batches ts_streams_waves(ts_arena *arena, const ts_job *job, ts_batches streams,
                            uint32_t wave_words);

static inline bool ts_same_wave(const ts_batch *a, const ts_batch *b) {
    return a->depth == b->depth && a->moves == b->moves && a->wave == b->wave;
}

#endif
