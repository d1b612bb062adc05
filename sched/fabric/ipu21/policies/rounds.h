// Unicasts as rounds, in each of which a sender has at most one receiver and a receiver one sender.
// Where every tile is busy, taking whatever can start first leaves some of them stuck at the end.
// Rounds do not: there are only as many as the busiest endpoint has batches.
#ifndef TS_SCHED_FABRIC_IPU21_POLICIES_ROUNDS_H
#define TS_SCHED_FABRIC_IPU21_POLICIES_ROUNDS_H

#include "sched/fabric/ipu21/policies/streams.h"
#include "sim/base/random.h"

typedef struct ts_rounds ts_rounds;

// The largest batches go into the first rounds. Gives NULL unless all are independent unicasts, or
// if an endpoint has so many that dispatching does as well.
ts_rounds *ts_rounds_new(ts_arena *arena, const ts_job *job, ts_batches batches);

// The cycles that they take, with routes, but without what else may hold a piece up.
int32_t ts_rounds_cycles(const ts_rounds *rounds);

// Tries exchanges between rounds, about `work` batches' worth of them, or until `goal` is met.
// Returns the work done.
uint64_t ts_rounds_improve(ts_rounds *rounds, int32_t goal, uint64_t work, ts_random *random);

void ts_rounds_place(const ts_rounds *rounds, ts_job *job);

#endif
