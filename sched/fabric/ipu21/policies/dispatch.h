// Places, again and again, the waiting piece that can start first.
#ifndef TS_SCHED_FABRIC_IPU21_POLICIES_DISPATCH_H
#define TS_SCHED_FABRIC_IPU21_POLICIES_DISPATCH_H

#include "sched/fabric/ipu21/policies/streams.h"

// A tile's load is the items that it sends, lends its lane for and receives. Ties go to the
// greatest load, summed over a piece's endpoints.
typedef struct {
    bool directional;   // a tile's sending and receiving loads are kept apart
    bool shrinking;     // loads shrink as pieces are placed
    bool busiest_end;   // only the endpoint with the greatest load counts
    bool whole_batches; // a batch goes back to back, once its first piece has won
    // The order is chosen on a simplified clock, which counts only the items of each lane and mux
    // and leaves out route delays. Endpoints with equal work behind them then tie, and the load
    // decides between them, where on the exact clock a few cycles of route would.
    bool in_step;
    // For a search. A piece counts as starting earlier by this many 256ths of a cycle for each item
    // of load, and by a random number of cycles below `jitter`.
    uint32_t urgency, jitter;
} ts_dispatch_rules;

// True if only busy lanes and muxes can delay a transfer, so that route delays can be ignored when
// ordering: the phase has only independent unicasts, and no tile reads and writes one element.
bool ts_suits_in_step(const ts_job *job);

typedef struct ts_dispatcher ts_dispatcher;

ts_dispatcher *ts_dispatcher_new(ts_arena *arena, ts_job *job);

// Counts the loads of all that will be added until the next call.
void ts_dispatcher_begin(ts_dispatcher *dispatcher, ts_dispatch_rules rules, ts_batches all);

// The pieces must be ready, and must last.
void ts_dispatcher_add(ts_dispatcher *dispatcher, const ts_piece *pieces, uint32_t count);

// Places one piece or batch. Returns false once nothing waits; in step, only then is all placed.
bool ts_dispatcher_step(ts_dispatcher *dispatcher);

// Adds and places one wave after another.
void ts_dispatcher_run_waves(ts_dispatcher *dispatcher, ts_batches waves);

// The ends that it has looked at since it began, as a measure of its work.
uint64_t ts_dispatcher_looks(const ts_dispatcher *dispatcher);

#endif
