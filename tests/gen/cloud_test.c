#include "tests/gen/support.h"

#include "tools/gen/cloud.h"

enum {
    SEED = 3,
    FEATURES = 4,
};

static gen_cloud cloud_of(uint32_t points, uint32_t tiles) {
    return gen_cloud_new(test_arena(), &(ts_random){SEED}, points, tiles);
}

static void brute_force(const gen_cloud *cloud, uint32_t point, uint32_t most, uint64_t reach,
                        gen_found *found) {
    found->count = 0;
    for (uint32_t other = 0; other < cloud->point_count; other++) {
        uint64_t distance = 0;
        for (int axis = 0; axis < 3; axis++) {
            int64_t gap = (int64_t)cloud->points[point].at[axis] - cloud->points[other].at[axis];
            distance += (uint64_t)(gap * gap);
        }
        if (other != point && distance <= reach) {
            *TS_PUSH(test_arena(), found) = (ts_keyed){distance, other};
        }
    }
    ts_sort_keyed(test_arena(), found->items, found->count);
    found->count = TS_MIN(found->count, most);
}

static bool has_point(const gen_found *found, uint32_t point) {
    for (uint32_t i = 0; i < found->count; i++) {
        if (found->items[i].index == point) {
            return true;
        }
    }
    return false;
}

static void assert_edges(const gen_cloud *cloud, uint32_t step, uint32_t most, uint64_t reach) {
    gen_found found = {0};
    gen_found expected = {0};
    uint32_t edges = 0;
    uint32_t wrong = 0;
    for (uint32_t point = 0; point < cloud->point_count; point += step) {
        gen_cloud_search(test_arena(), cloud, point, most, reach, &found);
        brute_force(cloud, point, most, reach, &expected);
        wrong += found.count != expected.count;
        for (uint32_t i = 0; i < expected.count; i++, edges++) {
            wrong += !has_point(&found, expected.items[i].index);
        }
    }
    cr_assert(edges > 0 && wrong == 0, "%u of %u edges are wrong", wrong, edges);
}

Test(cloud, edges_are_those_of_brute_force, .timeout = 300) {
    static const uint32_t sizes[][2] = {{1000, 7}, {500, 1}, {10, 64}};
    for (size_t i = 0; i < TS_COUNT(sizes); i++) {
        gen_cloud cloud = cloud_of(sizes[i][0], sizes[i][1]);
        assert_edges(&cloud, 1, 1, UINT64_MAX);
        assert_edges(&cloud, 1, 16, UINT64_MAX);
        assert_edges(&cloud, 1, TS_NONE, 25000ULL * 25000);
    }
}

Test(cloud, so_they_are_in_the_largest_cloud, .timeout = 300) {
    gen_cloud cloud = cloud_of(GEN_MOST_POINTS, TS_MAX_TILES);
    assert_edges(&cloud, 4001, 16, UINT64_MAX);
    assert_edges(&cloud, 4001, TS_NONE, 2000ULL * 2000);
}

// Adds one for each time that the capture brings a point's features to a tile.
static void count_deliveries(const ts_phase *phase, const gen_cloud *cloud, int *times) {
    uint32_t area =
        ts_element_start(test_machine(), ts_element(test_machine(), phase->source_addresses[0]));
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[i];
        uint32_t first =
            cloud->tile_starts[transfer->source] +
            (ts_source_address(phase, transfer, 0) - area) / (FEATURES * TS_WORD_BYTES);
        for (uint32_t point = first; point < first + transfer->words / FEATURES; point++) {
            for (uint32_t j = 0; j < transfer->destination_count; j++) {
                times[point * phase->tile_count + ts_destinations(phase, transfer)[j].tile]++;
            }
        }
    }
}

static void assert_gathers_neighbours(const char *pattern, uint32_t most, uint64_t reach) {
    gen_settings settings = {.tiles = 11,
                             .points = 800,
                             .neighbours = 6,
                             .radius = 0.125,
                             .features = FEATURES,
                             .seed = SEED};
    gen_cloud cloud = cloud_of(settings.points, settings.tiles);
    size_t pairs = (size_t)settings.points * settings.tiles;
    int *needed = TS_NEW(test_arena(), int, pairs);
    gen_found found = {0};
    for (uint32_t point = 0, tile = 0; point < settings.points; point++) {
        tile += point == cloud.tile_starts[tile + 1];
        brute_force(&cloud, point, most, reach, &found);
        for (uint32_t i = 0; i < found.count; i++) {
            uint32_t other = found.items[i].index;
            needed[other * settings.tiles + tile] =
                other < cloud.tile_starts[tile] || other >= cloud.tile_starts[tile + 1];
        }
    }
    int *delivered = TS_NEW(test_arena(), int, pairs);
    count_deliveries(generate(pattern, settings).phases, &cloud, delivered);
    cr_assert_arr_eq(delivered, needed, pairs * sizeof *needed);
}

Test(cloud, each_tile_gathers_its_remote_neighbours_once, .timeout = 300) {
    assert_gathers_neighbours("knn", 6, UINT64_MAX);
    assert_gathers_neighbours("radius", TS_NONE, 8192ULL * 8192);
}

Test(cloud, the_partition_keeps_most_neighbours_at_home, .timeout = 300) {
    gen_settings settings = {.tiles = 8, .points = 16000, .features = 1};
    cr_assert_lt(delivered_words(generate("knn", settings)), settings.points / 2);
}

Test(cloud, features_too_long_for_memory_go_in_slices, .timeout = 300) {
    gen_settings settings = {.tiles = 2, .points = 4096, .features = 1};
    uint64_t points = delivered_words(generate("knn", settings));
    settings.features = 201;
    ts_capture capture = generate("knn", settings);
    cr_assert(capture.phase_count > 1 && delivered_words(capture) == 201 * points);
}
