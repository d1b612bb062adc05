// A seeded cloud of points in a cube, in a k-d tree whose upper levels divide it among the tiles.
// Coordinates are whole numbers, so distances are exact and the same on every platform.
#ifndef TOOLS_GEN_CLOUD_H
#define TOOLS_GEN_CLOUD_H

#include "sim/base/random.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"

enum {
    GEN_CLOUD_SIDE = 1 << 16,
    GEN_MOST_POINTS = 1 << 17,
    GEN_MOST_NEIGHBOURS = 1024,
};

typedef struct {
    uint32_t at[3];
} gen_point;

typedef struct {
    uint32_t begin, end; // of its points
    uint32_t axis, split;
    uint32_t children[2]; // 0 in a leaf
} gen_node;

typedef struct {
    uint32_t point_count;
    gen_point *points;     // tile after tile
    uint32_t *tile_starts; // and the end of the last
    TS_VECTOR(gen_node) nodes;
} gen_cloud;

gen_cloud gen_cloud_new(ts_arena *arena, ts_random *random, uint32_t point_count, uint32_t tiles);

// Neighbours, with their squared distances as keys.
typedef TS_VECTOR(ts_keyed) gen_found;

// Replaces `found` by the nearest other points within a squared distance: at most `most` of them,
// or with TS_NONE all. Of points equally far, the earlier are nearer.
void gen_cloud_search(ts_arena *arena, const gen_cloud *cloud, uint32_t point, uint32_t most,
                      uint64_t reach, gen_found *found);

#endif
