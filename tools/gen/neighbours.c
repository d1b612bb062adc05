// Each tile gathers the features of its points' neighbours on other tiles, once each. Features too
// long for memory go in slices, a phase for each.
#include "tools/gen/cloud.h"
#include "tools/gen/gen.h"

#include <math.h>

typedef struct {
    gen_cloud cloud;
    gen_found needs;      // a point as the key, and a tile that needs it; by point, then tile
    uint32_t *first_need; // of each point, and the end of the last
    uint32_t most_owned, most_needed;
} graph;

static void find_needs(const generator *gen, graph *edges, uint32_t most, uint64_t reach) {
    const gen_cloud *cloud = &edges->cloud;
    uint32_t *needed_by = TS_NEW(gen->arena, uint32_t, cloud->point_count); // the last tile, plus 1
    gen_found found = {0};
    for (uint32_t tile = 0; tile < gen->settings.tiles; tile++) {
        uint32_t begin = cloud->tile_starts[tile];
        uint32_t end = cloud->tile_starts[tile + 1];
        uint32_t needs_before = edges->needs.count;
        for (uint32_t point = begin; point < end; point++) {
            gen_cloud_search(gen->arena, cloud, point, most, reach, &found);
            for (uint32_t i = 0; i < found.count; i++) {
                uint32_t other = found.items[i].index;
                if ((other < begin || other >= end) && needed_by[other] != tile + 1) {
                    needed_by[other] = tile + 1;
                    *TS_PUSH(gen->arena, &edges->needs) = (ts_keyed){other, tile};
                    edges->first_need[other + 1]++;
                }
            }
        }
        edges->most_owned = TS_MAX(edges->most_owned, end - begin);
        edges->most_needed = TS_MAX(edges->most_needed, edges->needs.count - needs_before);
    }
    ts_sort_keyed(gen->arena, edges->needs.items, edges->needs.count);
    for (uint32_t point = 0; point < cloud->point_count; point++) {
        edges->first_need[point + 1] += edges->first_need[point];
    }
}

static bool needed_like_previous(const graph *edges, uint32_t point) {
    const uint32_t *first = &edges->first_need[point - 1];
    bool alike = first[1] - first[0] == first[2] - first[1];
    for (uint32_t i = 0; alike && i < first[1] - first[0]; i++) {
        alike = edges->needs.items[first[0] + i].index == edges->needs.items[first[1] + i].index;
    }
    return alike;
}

// Points in a row that the same tiles need are one transfer.
static void send_points(generator *gen, const graph *edges, uint32_t tile, uint32_t words,
                        uint32_t *received) {
    uint32_t begin = edges->cloud.tile_starts[tile];
    uint32_t end = edges->cloud.tile_starts[tile + 1];
    for (uint32_t point = begin, next = 0; point < end; point = next) {
        for (next = point + 1; next < end && needed_like_previous(edges, next);) {
            next++;
        }
        gen_send(gen, tile, (point - begin) * words, (next - point) * words, GEN_FORWARDS);
        for (uint32_t i = edges->first_need[point]; i < edges->first_need[point + 1]; i++) {
            uint32_t receiver = edges->needs.items[i].index;
            gen_to(gen, receiver, received[receiver]);
            received[receiver] += (next - point) * words;
        }
        gen_end_multicast(gen);
    }
}

static bool gather_neighbours(generator *gen, uint32_t most, uint64_t reach, ts_error *error) {
    const gen_settings *settings = &gen->settings;
    graph edges = {
        .needs = {TS_NEW(gen->arena, ts_keyed, settings->points), 0, settings->points},
        .cloud = gen_cloud_new(gen->arena, &gen->random, settings->points, settings->tiles),
        .first_need = TS_NEW(gen->arena, uint32_t, settings->points + 1),
    };

    find_needs(gen, &edges, most, reach);
    uint64_t slice = settings->features;
    while (slice > 1 && !gen_fits(gen, edges.most_owned * slice, edges.most_needed * slice)) {
        slice = (slice + 1) / 2;
    }
    for (uint64_t done = 0; done < settings->features; done += slice) {
        if (!gen_begin(gen, edges.most_owned * slice, edges.most_needed * slice, error)) {
            return false;
        }
        uint32_t *received = TS_NEW(gen->builder.arena, uint32_t, settings->tiles);
        for (uint32_t tile = 0; tile < settings->tiles; tile++) {
            send_points(gen, &edges, tile, (uint32_t)TS_MIN(slice, settings->features - done),
                        received);
        }
        if (!gen_end(gen, error)) {
            return false;
        }
    }
    return true;
}

bool gen_knn(generator *gen, ts_error *error) {
    return gather_neighbours(gen, gen->settings.neighbours, UINT64_MAX, error);
}

// The radius of a ball that holds so many points on average, with the cube's side as 1.
static double radius_for(uint32_t neighbours, uint32_t points) {
    return cbrt(neighbours / (4 * M_PI / 3 * points));
}

bool gen_radius(generator *gen, ts_error *error) {
    const gen_settings *settings = &gen->settings;
    double radius = settings->radius > 0 ? settings->radius
                                         : radius_for(settings->neighbours, settings->points);
    double largest = radius_for(GEN_MOST_NEIGHBOURS, settings->points);
    if (settings->points > GEN_MOST_NEIGHBOURS && radius > largest) {
        return TS_FAIL(error,
                       "a radius of %g gives each point more than %d neighbours; the cube's side "
                       "is 1, and the most for %u points is %.3f",
                       radius, GEN_MOST_NEIGHBOURS, settings->points, floor(largest * 1000) / 1000);
    }
    uint64_t units = (uint64_t)(fmin(radius, 2) * GEN_CLOUD_SIDE); // 2 is past the far corner
    return gather_neighbours(gen, TS_NONE, units * units, error);
}
