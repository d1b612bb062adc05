// Keeps the muxes busy, at the cost of lanes that have time to spare. A receiver that comes free
// takes the batch that it waits least for. Only the receivers that are free as well join that send,
// and the others get the same words from a later one.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_SERVE_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_SERVE_H

#include "sched/fabric/ipu21/policies/streams.h"
#include "sim/base/random.h"

typedef struct {
    uint32_t patience;      // cycles that a send waits for more receivers
    uint32_t long_patience; // and 256ths of its length beyond those
    uint32_t precedence;    // the head start of the first tier, in cycles
    uint32_t loyalty;       // what leaving a format with work left in it costs, in cycles
    uint32_t urgency; // a batch's head start, in 256ths of a cycle for each item left on its lane
    uint32_t company; // the head start of a batch that all its receivers could join, in cycles
    uint32_t thrift;  // a lane repeats a batch only with so many 4ths of it to spare
    uint32_t leeway;  // lanes may work this many 64ths beyond the goal
    uint32_t jitter;  // random head starts are below this
} ts_serving_rules;

// Places independent batches, aiming at `goal` cycles. Returns the ends that it has looked at.
uint64_t ts_serve(ts_arena *arena, ts_job *job, ts_batches batches, ts_serving_rules rules,
                  int32_t goal, ts_random *random);

#endif
