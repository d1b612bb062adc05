// Which streams to pair. Few multicasts have only whole pairs for receivers, but most have mainly
// those. Sending to the pairs paired and to the rest ordinary costs the sender half as much again,
// and halves the work of most receivers.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_PAIRING_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_PAIRING_H

#include "sched/fabric/ipu21/policies/streams.h"

// A stream goes either whole, or as its paired and its remaining form. Those two may be empty.
typedef struct {
    ts_stream_batch whole, paired, rest;
} ts_stream_forms;

// Fills in the other forms of a whole, ordinary stream. A patched source is never sent twice.
void ts_pairing_split(ts_arena *arena, const ts_job *job, ts_stream_forms *stream);

// The forms that best relieve the busiest lanes and muxes. A lane's load counts `lane_weight`
// sixteenths of a mux's. Which weight does best differs from phase to phase.
ts_batches ts_pairing_choose(ts_arena *arena, const ts_job *job, const ts_stream_forms *streams,
                             uint32_t count, uint32_t lane_weight);

#endif
