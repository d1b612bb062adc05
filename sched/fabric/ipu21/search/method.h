// One way to schedule a part of a phase. The search varies the method that has done best so far.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_METHOD_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_METHOD_H

#include "sched/fabric/ipu21/policies/dispatch.h"
#include "sched/fabric/ipu21/search/pairing.h"
#include "sched/fabric/ipu21/search/serve.h"

// What goes before everything else. Each change of width or base costs cycles.
typedef enum {
    TS_NOTHING_FIRST,
    TS_MOVING_FIRST,
    TS_ORDINARY_FIRST,
    TS_PAIRED_FIRST,
    TS_FIRSTS,
} ts_first;

// The fixed orders are slow, but pointers carry over and sends join in them, so rows are small.
typedef enum {
    TS_DISPATCHED,
    TS_SERVED,
    TS_IN_ROUNDS,
    TS_BY_SIZE,
    TS_BY_DESTINATION, // address
    TS_BY_SOURCE,
    TS_ORDERS,
} ts_batch_order;

typedef struct {
    uint32_t lane_weight; // see ts_pairing_choose; with 0, nothing more is paired
    uint32_t cuts;        // the longest stream is cut into this many batches, and others alike
    ts_first first;
    ts_batch_order order;
    ts_dispatch_rules rules; // where it is dispatched
    ts_serving_rules serving;
} ts_method;

// The streams in the forms, lengths and order that the method asks for.
ts_batches ts_method_batches(ts_arena *arena, const ts_job *job, const ts_method *method,
                             const ts_stream_forms *streams, uint32_t count);

#endif
