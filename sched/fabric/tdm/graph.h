// All shortest routes between two tiles, as a graph. A node is a router at some delay after the
// injection, and an edge is a link or the ejection port. Node 0 is the sender's router, and the
// last node is the receiving tile.
#ifndef TS_SCHED_FABRIC_TDM_GRAPH_H
#define TS_SCHED_FABRIC_TDM_GRAPH_H

#include "sim/base/vector.h"
#include "sim/rows/tdm/writer.h"

typedef struct {
    uint32_t from, to; // nodes
    uint32_t carrier;
    uint32_t delay; // from the injection to the holding of the carrier
} ts_tdm_edge;

typedef struct {
    uint32_t tile, delay;
    uint32_t sibling; // an earlier node of the same tile, or TS_NONE
} ts_tdm_node;

// One graph serves for pair after pair.
typedef struct {
    ts_arena *arena;
    const ts_tdm_network *network;
    bool untimed; // a tile is one node whatever the delay, so that no route is left out
    uint32_t source, tile;
    TS_VECTOR(ts_tdm_node) nodes;
    TS_VECTOR(ts_tdm_edge) edges; // by rising `from`
    uint32_t *node_of;            // by tile: its latest node, or TS_NONE
    uint32_t *places;             // by tile: y << 16 | x
} ts_tdm_graph;

ts_tdm_graph ts_tdm_graph_new(ts_arena *arena, const ts_tdm_network *network);

// Bit 0 is set if going forwards along an axis is a shortest way, and bit 1 if going backwards is.
static inline uint32_t ts_tdm_ways_on_axis(bool wraps, uint32_t size, uint32_t from, uint32_t to) {
    if (!wraps || from == to) {
        return (uint32_t)(to > from) | (uint32_t)(to < from) << 1;
    }
    uint32_t ahead = to > from ? to - from : to + size - from;
    return (uint32_t)(2 * ahead <= size) | (uint32_t)(2 * ahead >= size) << 1;
}

// A bit for each direction that brings a packet nearer.
static inline uint32_t ts_tdm_ways(const ts_tdm_graph *graph, uint32_t from, uint32_t to) {
    const ts_tdm_network *network = graph->network;
    if (!network->hops) {
        const ts_grid *grid = &network->machine->grid;
        uint32_t here = graph->places[from];
        uint32_t there = graph->places[to];
        return ts_tdm_ways_on_axis(grid->wraps, grid->width, here & UINT16_MAX,
                                   there & UINT16_MAX) |
               ts_tdm_ways_on_axis(grid->wraps, grid->height, here >> 16, there >> 16) << 2;
    }
    uint32_t ways = 0;
    for (uint32_t direction = 0; direction < TS_TDM_DIRECTIONS; direction++) {
        uint32_t next = network->next[ts_tdm_carrier(from, direction)];
        bool nearer =
            next != TS_NONE && ts_tdm_hops(network, next, to) < ts_tdm_hops(network, from, to);
        ways |= (uint32_t)nearer << direction;
    }
    return ways;
}

// The tile must be reachable.
void ts_tdm_graph_between(ts_tdm_graph *graph, uint32_t source, uint32_t tile);

// Makes it the graph of one route, which must have all its links.
void ts_tdm_graph_along(ts_tdm_graph *graph, uint32_t source, const char *route);

// The carrier of a link that brings a packet nearer: one along x if there is any, or along y.
uint32_t ts_tdm_next_link(const ts_tdm_graph *graph, uint32_t from, uint32_t to, bool y_first);

// The route that goes along x first, as far as the links allow.
const char *ts_tdm_first_route(ts_arena *arena, const ts_tdm_graph *graph, uint32_t source,
                               uint32_t tile);

static inline char ts_tdm_edge_letter(const ts_tdm_edge *edge) {
    return TS_TDM_LETTERS[edge->carrier % TS_TDM_PORTS];
}

#endif
