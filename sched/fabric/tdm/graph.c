#include "sched/fabric/tdm/graph.h"

#include <string.h>

enum {
    // Links of different depths can bring a packet to one router at many delays. Routes that would
    // make more than this many are left out.
    MOST_DELAYS = 8
};

ts_tdm_graph ts_tdm_graph_new(ts_arena *arena, const ts_tdm_network *network) {
    const ts_machine *machine = network->machine;
    ts_tdm_graph graph = {
        .arena = arena,
        .network = network,
        .source = TS_NONE,
        .node_of = TS_NEW_RAW(arena, uint32_t, machine->tile_count),
        .places = TS_NEW_RAW(arena, uint32_t, machine->tile_count),
    };
    for (uint32_t tile = 0; tile < machine->tile_count; tile++) {
        graph.node_of[tile] = TS_NONE;
        graph.places[tile] =
            ts_grid_y(&machine->grid, tile) << 16 | ts_grid_x(&machine->grid, tile);
    }
    return graph;
}

// TS_NONE if the tile has too many nodes already.
static inline uint32_t node_at(ts_tdm_graph *graph, uint32_t tile, uint32_t delay) {
    uint32_t count = 0;
    for (uint32_t node = graph->node_of[tile]; node != TS_NONE;
         node = graph->nodes.items[node].sibling, count++) {
        if (graph->nodes.items[node].delay == delay || graph->untimed) {
            return node;
        }
    }
    if (count == MOST_DELAYS) {
        return TS_NONE;
    }
    *TS_PUSH(graph->arena, &graph->nodes) = (ts_tdm_node){tile, delay, graph->node_of[tile]};
    return graph->node_of[tile] = graph->nodes.count - 1;
}

// Nodes are found breadth first, so those of the receiver's router come last.
void ts_tdm_graph_between(ts_tdm_graph *graph, uint32_t source, uint32_t tile) {
    if (graph->source == source && graph->tile == tile) {
        return;
    }
    const ts_tdm_network *network = graph->network;
    graph->source = source;
    graph->tile = tile;
    graph->nodes.count = graph->edges.count = 0;
    node_at(graph, source, 0);
    for (uint32_t from = 0; from < graph->nodes.count; from++) {
        ts_tdm_node node = graph->nodes.items[from];
        graph->node_of[node.tile] = TS_NONE;
        TS_RESERVE(graph->arena, &graph->edges, graph->edges.count + TS_TDM_DIRECTIONS);
        uint32_t ways =
            node.tile == tile ? 1U << TS_TDM_EJECTION : ts_tdm_ways(graph, node.tile, tile);
        for (; ways; ways &= ways - 1) {
            uint32_t carrier = ts_tdm_carrier(node.tile, (ts_tdm_port)__builtin_ctz(ways));
            uint32_t delay = node.delay + network->delay[carrier];
            uint32_t to = node.tile == tile ? graph->nodes.count
                                            : node_at(graph, network->next[carrier], delay);
            if (to != TS_NONE) {
                graph->edges.items[graph->edges.count++] = (ts_tdm_edge){from, to, carrier, delay};
            }
        }
    }
    *TS_PUSH(graph->arena, &graph->nodes) = (ts_tdm_node){tile, 0, TS_NONE};
}

void ts_tdm_graph_along(ts_tdm_graph *graph, uint32_t source, const char *route) {
    graph->source = TS_NONE;
    graph->nodes.count = graph->edges.count = 0;
    for (ts_tdm_walk at = ts_tdm_walk_from(source, route); at.carrier != TS_NONE;
         ts_tdm_walk_on(graph->network, &at)) {
        uint32_t node = graph->nodes.count;
        if (node > 0) {
            *TS_PUSH(graph->arena, &graph->edges) =
                (ts_tdm_edge){node - 1, node, at.carrier, at.delay};
        }
        *TS_PUSH(graph->arena, &graph->nodes) = (ts_tdm_node){at.tile, at.delay, TS_NONE};
    }
}

uint32_t ts_tdm_next_link(const ts_tdm_graph *graph, uint32_t from, uint32_t to, bool y_first) {
    uint32_t ways = ts_tdm_ways(graph, from, to);
    return ts_tdm_carrier(from,
                          (ts_tdm_port)(y_first ? 31 - __builtin_clz(ways) : __builtin_ctz(ways)));
}

const char *ts_tdm_first_route(ts_arena *arena, const ts_tdm_graph *graph, uint32_t source,
                               uint32_t tile) {
    uint32_t hops = ts_tdm_hops(graph->network, source, tile);
    char *route = TS_NEW_RAW(arena, char, hops + 2);
    for (uint32_t hop = 0, at = source; hop < hops; hop++) {
        uint32_t link = ts_tdm_next_link(graph, at, tile, false);
        route[hop] = TS_TDM_LETTERS[link % TS_TDM_PORTS];
        at = graph->network->next[link];
    }
    memcpy(route + hops, "L", 2);
    return route;
}
