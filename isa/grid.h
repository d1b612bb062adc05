// The grid of a routed network. Tile x + width * y is at (x, y).
#ifndef TS_ISA_GRID_H
#define TS_ISA_GRID_H

#include "isa/api.h"

typedef struct {
    uint32_t width, height;
    bool wraps; // a torus: links join the two ends of each row and column
} ts_grid;

static inline uint32_t ts_grid_x(const ts_grid *grid, uint32_t tile) {
    return tile % grid->width;
}

static inline uint32_t ts_grid_y(const ts_grid *grid, uint32_t tile) {
    return tile / grid->width;
}

static inline uint32_t ts_grid_tile(const ts_grid *grid, uint32_t x, uint32_t y) {
    return x + grid->width * y;
}

// The fewest links between two places on one axis of that size.
static inline uint32_t ts_grid_axis_hops(const ts_grid *grid, uint32_t size, uint32_t from,
                                         uint32_t to) {
    uint32_t straight = from > to ? from - to : to - from;
    return grid->wraps && size - straight < straight ? size - straight : straight;
}

// The fewest links between two tiles, if all neighbours are joined both ways.
static inline uint32_t ts_grid_hops(const ts_grid *grid, uint32_t from, uint32_t to) {
    return ts_grid_axis_hops(grid, grid->width, ts_grid_x(grid, from), ts_grid_x(grid, to)) +
           ts_grid_axis_hops(grid, grid->height, ts_grid_y(grid, from), ts_grid_y(grid, to));
}

#endif
