// The links of a TDM machine, the distances over them, and the slots in which a packet holds each.
#ifndef TS_ISA_TDM_NETWORK_H
#define TS_ISA_TDM_NETWORK_H

#include "isa/description.h"

enum {
    TS_TDM_MAX_DEPTH = 255, // of a router or a link
    TS_TDM_MAX_PHITS = 4095,
    TS_TDM_MAX_PERIOD = 1 << 24,
    TS_TDM_MAX_CUSTOM_TILES = 4096, // since distances over custom links are kept in a table
};

// What can be held in a slot, on each tile: the links that leave it and its two local ports. The
// opposite of direction d is d ^ 1.
typedef enum {
    TS_TDM_EAST,  // to x + 1
    TS_TDM_WEST,  // to x - 1
    TS_TDM_SOUTH, // to y + 1
    TS_TDM_NORTH, // to y - 1
    TS_TDM_EJECTION,
    TS_TDM_INJECTION,
} ts_tdm_port;

enum {
    TS_TDM_DIRECTIONS = 4,
    TS_TDM_PORTS = 6,
};

// A route is text: a letter for the output that it takes at each router, as in "EESL".
#define TS_TDM_LETTERS "EWSNL"

static inline ts_tdm_port ts_tdm_port_of(char letter) {
    static const uint8_t after[256] = {['E'] = 1, ['W'] = 2, ['S'] = 3, ['N'] = 4};
    uint32_t direction = after[(uint8_t)letter];
    return direction ? (ts_tdm_port)(direction - 1) : TS_TDM_EJECTION;
}

// Whether the text is up to 65,535 directions and then L.
bool ts_tdm_is_route(const char *text);

// Links and ports are called carriers, and numbered through all tiles.
static inline uint32_t ts_tdm_carrier(uint32_t tile, ts_tdm_port port) {
    return tile * TS_TDM_PORTS + port;
}

typedef struct {
    const ts_machine *machine;
    uint32_t carrier_count;
    // Both by carrier: the tile that a link leads to, or else TS_NONE; and the slots from a phit's
    // last step to its holding this link or ejection port.
    const uint32_t *next, *delay;
    const uint16_t *hops; // at [to * tile_count + from], for custom links only
} ts_tdm_network;

// Why a grid can have no such link, or NULL.
const char *ts_tdm_link_problem(const ts_grid *grid, const ts_tdm_link *link);

// The network lives in `memory`, which has ts_tdm_network_words words.
size_t ts_tdm_network_words(const ts_machine *machine);
ts_tdm_network ts_tdm_network_of(const ts_machine *machine, uint32_t *memory);

// The fewest links from one tile to another, or TS_NONE if there is no way.
static inline uint32_t ts_tdm_hops(const ts_tdm_network *network, uint32_t from, uint32_t to) {
    if (!network->hops) {
        return ts_grid_hops(&network->machine->grid, from, to);
    }
    uint16_t hops = network->hops[to * network->machine->tile_count + from];
    return hops == UINT16_MAX ? TS_NONE : hops;
}

// Goes through the carriers that a packet holds, from the injection port to the ejection port:
//
//     for (ts_tdm_walk at = ts_tdm_walk_from(tile, route); at.carrier != TS_NONE;
//          ts_tdm_walk_on(network, &at))
//
// It ends early, with `rest` at that letter, where the route asks for a link that is not there.
typedef struct {
    uint32_t carrier;
    uint32_t delay; // from the injection to the holding of this carrier
    uint32_t tile;  // at whose router the packet is after it
    const char *rest;
} ts_tdm_walk;

static inline ts_tdm_walk ts_tdm_walk_from(uint32_t tile, const char *route) {
    return (ts_tdm_walk){ts_tdm_carrier(tile, TS_TDM_INJECTION), 0, tile, route};
}

static inline void ts_tdm_walk_on(const ts_tdm_network *network, ts_tdm_walk *at) {
    ts_tdm_port port = ts_tdm_port_of(*at->rest);
    uint32_t carrier = ts_tdm_carrier(at->tile, port);
    uint32_t next = port == TS_TDM_EJECTION ? at->tile : network->next[carrier];
    if (*at->rest == '\0' || next == TS_NONE) {
        at->carrier = TS_NONE;
        return;
    }
    *at = (ts_tdm_walk){carrier, at->delay + network->delay[carrier], next, at->rest + 1};
}

// The walk after its last carrier. For a whole route, its delay is the packet's latency.
ts_tdm_walk ts_tdm_walk_to_end(const ts_tdm_network *network, uint32_t tile, const char *route);

// "(3,4)", for use as an argument: the text lasts until the end of the full expression.
typedef struct {
    char text[24];
} ts_tdm_node_name;

ts_tdm_node_name ts_tdm_name_node(const ts_grid *grid, uint32_t tile);

#define TS_TDM_NODE(grid, tile) (ts_tdm_name_node(grid, tile).text)

#endif
