// Which transfers must wait for which: read after write, write after read and write after write,
// over the addresses of all Repeat iterations.
#ifndef TS_SCHED_DEPENDENCIES_H
#define TS_SCHED_DEPENDENCIES_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"

// Transfer t waits for before[first[t]] up to before[first[t + 1]], and through them for others.
// Nodes from the phase's transfer_count on are joins, which move nothing: they stand for all that
// they wait for, and keep many readers and many writers of one place from multiplying.
typedef struct {
    uint32_t node_count;
    const uint32_t *first_before, *before;
    const uint32_t *first_after, *after; // the same edges, the other way
    const uint32_t *depth;               // by node: transfers on the longest chain before it
    uint32_t longest_chain;              // in transfers: 1 where nothing depends on anything
} ts_dependencies;

TS_API ts_dependencies ts_dependencies_find(ts_arena *arena, const ts_machine *machine,
                                            const ts_phase *phase);

// Whether a transfer waits for nothing, and nothing waits for it.
static inline bool ts_stands_alone(const ts_dependencies *graph, uint32_t transfer) {
    return graph->first_before[transfer] == graph->first_before[transfer + 1] &&
           graph->first_after[transfer] == graph->first_after[transfer + 1];
}

// All nodes, each after those that it waits for.
const uint32_t *ts_dependencies_order(ts_arena *arena, const ts_dependencies *graph);

#endif
