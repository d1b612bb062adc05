#include "isa/tdm/network.h"

#include <stdio.h>
#include <string.h>

bool ts_tdm_is_route(const char *text) {
    size_t hops = strspn(text, "EWSN");
    return hops <= UINT16_MAX && strcmp(text + hops, "L") == 0;
}

// The tile one step away, or TS_NONE.
static uint32_t neighbour(const ts_grid *grid, bool wraps, uint32_t tile, uint32_t direction) {
    uint32_t place[2] = {ts_grid_x(grid, tile), ts_grid_y(grid, tile)};
    uint32_t axis = direction / 2;
    uint32_t size = axis ? grid->height : grid->width;
    bool backwards = direction % 2;
    if (size == 1 || (!wraps && place[axis] == (backwards ? 0 : size - 1))) {
        return TS_NONE;
    }
    place[axis] = (place[axis] + (backwards ? size - 1 : 1)) % size;
    return ts_grid_tile(grid, place[0], place[1]);
}

// Where a side has two tiles, the straight way is meant, not the way round.
static uint32_t direction_of(const ts_grid *grid, const ts_tdm_link *link) {
    for (uint32_t i = 0; i < 2 * TS_TDM_DIRECTIONS; i++) {
        uint32_t direction = i % TS_TDM_DIRECTIONS;
        if (neighbour(grid, i >= TS_TDM_DIRECTIONS, link->from, direction) == link->to) {
            return direction;
        }
    }
    return TS_NONE;
}

const char *ts_tdm_link_problem(const ts_grid *grid, const ts_tdm_link *link) {
    uint64_t tiles = (uint64_t)grid->width * grid->height;
    if (link->from >= tiles || link->to >= tiles) {
        return "a link has an end off the grid";
    }
    if (link->depth != TS_NONE && link->depth > TS_TDM_MAX_DEPTH) {
        return "a link's depth is at most 255";
    }
    return direction_of(grid, link) == TS_NONE
               ? "a link must join neighbours, or the two ends of a row or column"
               : NULL;
}

size_t ts_tdm_network_words(const ts_machine *machine) {
    size_t tiles = machine->tile_count;
    return 2 * tiles * TS_TDM_PORTS + (machine->tdm.links ? (tiles * tiles + 1) / 2 : 0);
}

// A breadth-first search from each tile.
static void find_distances(const uint32_t *next, uint32_t tiles, uint16_t *hops) {
    memset(hops, 0xff, (size_t)tiles * tiles * sizeof *hops);
    uint16_t queue[TS_TDM_MAX_CUSTOM_TILES];
    for (uint32_t from = 0; from < tiles; from++) {
        hops[from * tiles + from] = 0;
        queue[0] = (uint16_t)from;
        for (uint32_t done = 0, count = 1; done < count; done++) {
            for (uint32_t direction = 0; direction < TS_TDM_DIRECTIONS; direction++) {
                uint32_t to = next[ts_tdm_carrier(queue[done], direction)];
                if (to != TS_NONE && hops[to * tiles + from] == UINT16_MAX) {
                    hops[to * tiles + from] = (uint16_t)(hops[queue[done] * tiles + from] + 1);
                    queue[count++] = (uint16_t)to;
                }
            }
        }
    }
}

ts_tdm_network ts_tdm_network_of(const ts_machine *machine, uint32_t *memory) {
    const ts_tdm_settings *tdm = &machine->tdm;
    const ts_grid *grid = &machine->grid;
    uint32_t count = machine->tile_count * TS_TDM_PORTS;
    uint32_t *next = memory;
    uint32_t *delay = memory + count;
    for (uint32_t carrier = 0; carrier < count; carrier++) {
        uint32_t port = carrier % TS_TDM_PORTS;
        bool is_link = port < TS_TDM_DIRECTIONS;
        next[carrier] = is_link && !tdm->links
                            ? neighbour(grid, grid->wraps, carrier / TS_TDM_PORTS, port)
                            : TS_NONE;
        delay[carrier] = tdm->router_depth + (is_link ? tdm->link_depth : 0);
    }
    if (!tdm->links) {
        return (ts_tdm_network){machine, count, next, delay, NULL};
    }
    for (const ts_tdm_link *link = tdm->links; link < tdm->links + tdm->link_count; link++) {
        uint32_t carrier = ts_tdm_carrier(link->from, direction_of(grid, link));
        next[carrier] = link->to;
        delay[carrier] =
            tdm->router_depth + (link->depth == TS_NONE ? tdm->link_depth : link->depth);
    }
    uint16_t *hops = (uint16_t *)(delay + count);
    find_distances(next, machine->tile_count, hops);
    return (ts_tdm_network){machine, count, next, delay, hops};
}

ts_tdm_walk ts_tdm_walk_to_end(const ts_tdm_network *network, uint32_t tile, const char *route) {
    ts_tdm_walk at = ts_tdm_walk_from(tile, route);
    while (at.carrier != TS_NONE) {
        ts_tdm_walk_on(network, &at);
    }
    return at;
}

ts_tdm_node_name ts_tdm_name_node(const ts_grid *grid, uint32_t tile) {
    ts_tdm_node_name name;
    snprintf(name.text, sizeof name.text, "(%u,%u)", ts_grid_x(grid, tile), ts_grid_y(grid, tile));
    return name;
}
