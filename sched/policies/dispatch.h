// Places, again and again, the waiting transfer that can start first.
#ifndef TS_SCHED_POLICIES_DISPATCH_H
#define TS_SCHED_POLICIES_DISPATCH_H

#include "sched/policies/streams.h"

// A tile's load is the items that it sends, lends its lane for and receives. Ties go to the
// greatest load, summed over a transfer's endpoints.
typedef struct {
    bool directional;   // a tile's sending and receiving loads are kept apart
    bool shrinking;     // loads shrink as transfers are placed
    bool busiest_end;   // only the endpoint with the greatest load counts
    bool whole_batches; // a batch goes back to back, once its first transfer has won
} ts_tie_rules;

typedef struct ts_dispatcher ts_dispatcher;

ts_dispatcher *ts_dispatcher_new(ts_arena *arena, ts_job *job, ts_tie_rules rules);

// The transfers must be ready, and the list must last.
void ts_dispatcher_add(ts_dispatcher *dispatcher, const uint32_t *transfers, uint32_t count);

// Places one transfer or batch. Returns false if nothing waits, or if the job has failed.
bool ts_dispatcher_step(ts_dispatcher *dispatcher);

#endif
