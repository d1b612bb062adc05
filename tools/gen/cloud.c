#include "tools/gen/cloud.h"

#include <string.h>

enum {
    AXES = 3,
    LEAF_POINTS = 12,
};

typedef struct {
    ts_arena *arena;
    gen_cloud *cloud;
    ts_keyed *order;
    gen_point *sorted;
} planter;

static uint32_t widest_axis(const gen_point *points, uint32_t count) {
    uint32_t widest = 0;
    uint32_t widest_span = 0;
    for (uint32_t axis = 0; axis < AXES; axis++) {
        uint32_t low = GEN_CLOUD_SIDE;
        uint32_t high = 0;
        for (uint32_t i = 0; i < count; i++) {
            low = TS_MIN(low, points[i].at[axis]);
            high = TS_MAX(high, points[i].at[axis]);
        }
        if (high - low > widest_span) {
            widest = axis;
            widest_span = high - low;
        }
    }
    return widest;
}

static void sort_along(const planter *plant, gen_point *points, uint32_t count, uint32_t axis) {
    for (uint32_t i = 0; i < count; i++) {
        plant->order[i] = (ts_keyed){points[i].at[axis], i};
    }
    ts_sort_keyed(plant->arena, plant->order, count);
    for (uint32_t i = 0; i < count; i++) {
        plant->sorted[i] = points[plant->order[i].index];
    }
    memcpy(points, plant->sorted, count * sizeof *points);
}

// Splits between tiles while there are several, and then in the middle.
static uint32_t add_node(const planter *plant, uint32_t begin, uint32_t end, uint32_t first_tile,
                         uint32_t tiles) {
    gen_cloud *cloud = plant->cloud;
    uint32_t index = cloud->nodes.count;
    gen_node node = {.begin = begin, .end = end};
    *TS_PUSH(plant->arena, &cloud->nodes) = node;
    if (end - begin <= (tiles > 1 ? 1 : LEAF_POINTS)) {
        return index;
    }
    uint32_t low_tiles = tiles / 2;
    uint32_t middle = tiles > 1 ? cloud->tile_starts[first_tile + low_tiles] : (begin + end) / 2;
    node.axis = widest_axis(cloud->points + begin, end - begin);
    sort_along(plant, cloud->points + begin, end - begin, node.axis);
    node.split = middle < end ? cloud->points[middle].at[node.axis] : GEN_CLOUD_SIDE;
    node.children[0] = add_node(plant, begin, middle, first_tile, low_tiles);
    node.children[1] = add_node(plant, middle, end, first_tile + low_tiles, tiles - low_tiles);
    cloud->nodes.items[index] = node;
    return index;
}

gen_cloud gen_cloud_new(ts_arena *arena, ts_random *random, uint32_t point_count, uint32_t tiles) {
    gen_cloud cloud = {
        .point_count = point_count,
        .points = TS_NEW(arena, gen_point, point_count),
        .tile_starts = TS_NEW(arena, uint32_t, tiles + 1),
    };
    for (uint32_t i = 0; i < point_count; i++) {
        for (uint32_t axis = 0; axis < AXES; axis++) {
            cloud.points[i].at[axis] = ts_random_below(random, GEN_CLOUD_SIDE);
        }
    }
    for (uint32_t tile = 1; tile <= tiles; tile++) {
        cloud.tile_starts[tile] = (uint32_t)((uint64_t)tile * point_count / tiles);
    }
    planter plant = {arena, &cloud, TS_NEW_RAW(arena, ts_keyed, point_count),
                     TS_NEW_RAW(arena, gen_point, point_count)};
    add_node(&plant, 0, point_count, 0, tiles);
    return cloud;
}

typedef struct {
    ts_arena *arena;
    const gen_cloud *cloud;
    uint32_t point, most;
    uint64_t reach;
    gen_found *found; // once it is full, a heap with the farthest on top
} search;

static uint64_t squared_gap(uint32_t from, uint32_t to) {
    uint64_t gap = from > to ? from - to : to - from;
    return gap * gap;
}

static bool is_nearer(ts_keyed one, ts_keyed other) {
    return one.key < other.key || (one.key == other.key && one.index < other.index);
}

static void sift_down(gen_found *heap, uint32_t at, ts_keyed entry) {
    for (uint32_t child; (child = 2 * at + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && is_nearer(heap->items[child], heap->items[child + 1]);
        if (!is_nearer(entry, heap->items[child])) {
            break;
        }
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = entry;
}

static void offer(search *query, ts_keyed candidate) {
    gen_found *found = query->found;
    if (found->count < query->most) {
        *TS_PUSH(query->arena, found) = candidate;
        if (found->count < query->most) {
            return;
        }
        for (uint32_t i = found->count / 2; i-- > 0;) {
            sift_down(found, i, found->items[i]);
        }
    } else if (is_nearer(candidate, found->items[0])) {
        sift_down(found, 0, candidate);
    }
    query->reach = found->items[0].key;
}

static void visit(search *query, const gen_node *node) {
    const gen_point *points = query->cloud->points;
    const uint32_t *from = points[query->point].at;
    if (node->children[0]) {
        bool high = from[node->axis] >= node->split;
        visit(query, &query->cloud->nodes.items[node->children[high]]);
        if (squared_gap(from[node->axis], node->split) <= query->reach) {
            visit(query, &query->cloud->nodes.items[node->children[!high]]);
        }
        return;
    }
    for (uint32_t i = node->begin; i < node->end; i++) {
        uint64_t distance = 0;
        for (uint32_t axis = 0; axis < AXES; axis++) {
            distance += squared_gap(from[axis], points[i].at[axis]);
        }
        if (distance <= query->reach && i != query->point) {
            offer(query, (ts_keyed){distance, i});
        }
    }
}

void gen_cloud_search(ts_arena *arena, const gen_cloud *cloud, uint32_t point, uint32_t most,
                      uint64_t reach, gen_found *found) {
    found->count = 0;
    search query = {arena, cloud, point, most, reach, found};
    visit(&query, &cloud->nodes.items[0]);
}
