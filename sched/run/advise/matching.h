// Perfect matchings in a general graph, by Edmonds' blossom algorithm.
#ifndef TS_SCHED_RUN_ADVISE_MATCHING_H
#define TS_SCHED_RUN_ADVISE_MATCHING_H

#include "sim/base/arena.h"

// An undirected graph, as a row of bits for each vertex.
typedef struct {
    uint32_t vertex_count, row_words;
    uint64_t *bits;
} ts_bit_graph;

// It has no edges.
ts_bit_graph ts_bit_graph_new(ts_arena *arena, uint32_t vertex_count);

static inline uint64_t *ts_bit_graph_row(const ts_bit_graph *graph, uint32_t vertex) {
    return &graph->bits[(size_t)vertex * graph->row_words];
}

static inline bool ts_bit_graph_has(const ts_bit_graph *graph, uint32_t a, uint32_t b) {
    return ts_bit_graph_row(graph, a)[b / 64] >> b % 64 & 1;
}

// `mates` gives each vertex's mate, or TS_NONE. Drops the pairs that are no edges, and then matches
// every vertex, changing as little as it easily can. If that is impossible it returns false, and
// leaves a partial matching. The arena is used only for the time of the call.
bool ts_matching_complete(ts_arena *arena, const ts_bit_graph *graph, uint32_t *mates);

#endif
