// Pieces with the same source and the same destination tiles are a stream. Sent back to back in
// order of destination address, they need no new selection, and often no new pointer.
#ifndef TS_SCHED_FABRIC_IPU21_POLICIES_STREAMS_H
#define TS_SCHED_FABRIC_IPU21_POLICIES_STREAMS_H

#include "sched/plugin/plugin.h"
#include "sim/base/sort.h"

// Consecutive pieces of one stream. They also agree in width, depth and whether they move.
typedef struct {
    const ts_piece *pieces;
    uint32_t count;
    uint32_t items;
    uint32_t depth;
    uint32_t wave;
    uint32_t stream_words; // of the whole stream
    uint8_t tier; // the lower goes first: 0 for a moving source, which saves base switches, else 1
} ts_stream_batch;

typedef struct {
    uint32_t count;
    ts_stream_batch *items;
} ts_batches;

// A batch for each whole stream, in the order of their first transfers.
ts_batches ts_streams_find(ts_arena *arena, const ts_job *job);

// Cuts the streams into waves of some words, and orders the batches by depth, then tier, then wave,
// then the larger stream.
ts_batches ts_streams_waves(ts_arena *arena, ts_batches streams, uint32_t wave_words);

// Copies of the batches that `keyed` names, by rising key.
ts_batches ts_batches_by(ts_arena *arena, const ts_stream_batch *batches, ts_keyed *keyed,
                         uint32_t count);

static inline bool ts_same_wave(const ts_stream_batch *a, const ts_stream_batch *b) {
    return a->depth == b->depth && a->tier == b->tier && a->wave == b->wave;
}

static inline void ts_batch_place(ts_job *job, const ts_stream_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        job->place(job, &batch->pieces[i]);
    }
}

void ts_batches_place(ts_job *job, ts_batches batches);

#endif
