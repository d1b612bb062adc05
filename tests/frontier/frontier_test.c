// The arithmetic of frontiers: domination, medians, trades and paybacks.
#include "sched/run/sweep/digest.h"
#include "sched/run/sweep/frontier.h"
#include "sched/run/sweep/results.h"
#include "sim/base/random.h"
#include "tests/support/files.h"
#include "viz/report/trades.h"

static bool beats(ts_tradeoff a, ts_tradeoff b) {
    return a.cycles <= b.cycles && a.bytes <= b.bytes && (a.cycles < b.cycles || a.bytes < b.bytes);
}

Test(frontier, lists_exactly_the_points_that_nothing_beats, .timeout = 120) {
    ts_random random = {1};
    for (uint32_t round = 0; round < 500; round++) {
        ts_tradeoff points[24];
        uint32_t count = round % TS_COUNT(points);
        for (uint32_t i = 0; i < count; i++) {
            points[i] = (ts_tradeoff){ts_random_below(&random, 8),
                                      (uint64_t)ts_random_below(&random, 8) << 31};
        }
        ts_indices frontier = ts_non_dominated(test_arena(), points, count);
        bool listed[TS_COUNT(points)] = {0};
        for (uint32_t i = 0; i < frontier.count; i++) {
            listed[frontier.items[i]] = true;
            cr_assert(i == 0 ||
                      points[frontier.items[i - 1]].bytes <= points[frontier.items[i]].bytes);
        }
        for (uint32_t i = 0; i < count; i++) {
            bool beaten = false;
            for (uint32_t other = 0; other < count; other++) {
                beaten = beaten || beats(points[other], points[i]);
            }
            cr_assert_neq(listed[i], beaten, "round %u, point %u", round, i);
        }
    }
}

static ts_sweep_point *add_measurement(ts_sweep_points *points, const char *name, uint64_t cycles,
                                       uint64_t bytes, uint64_t microseconds) {
    ts_sweep_point *point = TS_PUSH(test_arena(), points);
    *point = (ts_sweep_point){.configuration = name,
                              .family = "stream",
                              .widths = "ordinary",
                              .settings = "",
                              .rules = "",
                              .cycles = cycles,
                              .maximum_row_bytes = bytes,
                              .total_row_bytes = 1000 - bytes};
    *TS_PUSH(test_arena(), &point->timings) = (ts_sweep_timing){points->count, microseconds, 0};
    return point;
}

Test(frontier, a_failed_point_is_on_none_and_hides_no_other, .timeout = 120) {
    ts_sweep_points points = {0};
    add_measurement(&points, "stream-1024", 1, 1, 0)->status = TS_FAILED;
    add_measurement(&points, "stream-128", 100, 40, 0)->status = TS_UNTESTED;
    add_measurement(&points, "stream-64", 200, 20, 0);
    ts_error error;
    cr_assert(ts_results_gather(test_arena(), &points, &error));
    const ts_sweep_point *point = points.items;
    cr_assert_str_eq(point[0].configuration, "stream-64");
    cr_assert(point[0].maximum_row_frontier && !point[0].total_row_frontier);
    cr_assert(point[1].maximum_row_frontier && point[1].total_row_frontier);
    cr_assert(!point[2].maximum_row_frontier && !point[2].total_row_frontier);
    cr_assert_eq(ts_results_fastest(point, 3), &point[1]);
}

Test(frontier, repeats_give_the_median_and_must_agree, .timeout = 120) {
    ts_sweep_points points = {0};
    static const uint64_t times[] = {9000, 10, 30, 20};
    for (size_t i = 0; i < TS_COUNT(times); i++) {
        add_measurement(&points, "stream-1", 5, 5, times[i]);
        if (i > 0) {
            add_measurement(&points, "stream-2", 5, 5, times[i]);
        }
    }
    ts_error error;
    cr_assert(ts_results_gather(test_arena(), &points, &error));
    cr_assert_eq(points.count, 2);
    cr_assert_eq(points.items[0].timings.count, 4);
    cr_assert_eq(points.items[0].schedule_us, 25);
    cr_assert_eq(points.items[1].schedule_us, 20);

    add_measurement(&points, "stream-2", 6, 5, 1);
    cr_assert_not(ts_results_gather(test_arena(), &points, &error));
    ASSERT_CONTAINS(error.message,
                    "stream-2 at ordinary widths: two measurements differ in cycles");
}

Test(frontier, payback_is_the_first_run_that_is_strictly_ahead, .timeout = 120) {
    ts_report_point base = {.cycles = 4000, .schedule_us = 500};
    // 1,500 cycles are a microsecond, so 10 runs only break even on 10 more microseconds.
    ts_report_point candidate = {.cycles = 2500, .schedule_us = 510};
    cr_assert_eq(ts_payback_runs(&base, &candidate, 1500), 11);
    cr_assert_eq(ts_payback_runs(&base, &candidate, 750), 6);
    candidate.cycles = 2499;
    cr_assert_eq(ts_payback_runs(&base, &candidate, 1500), 10);
    candidate.schedule_us = 500;
    cr_assert_eq(ts_payback_runs(&base, &candidate, 1500), 1);
    candidate.cycles = 4000;
    cr_assert_eq(ts_payback_runs(&base, &candidate, 1500), TS_NEVER);
    candidate.cycles = 4001;
    cr_assert_eq(ts_payback_runs(&base, &candidate, 1500), TS_NEVER);
}

Test(frontier, trades_join_equal_points, .timeout = 120) {
    const ts_report_point points[] = {
        {.cycles = 2210, .bytes = {132, 900}, .on_frontier = {true}},
        {.cycles = 10000, .bytes = {100, 500}, .on_frontier = {true}},
        {.cycles = 9000, .bytes = {200, 900}},
        {.cycles = 2210, .bytes = {132, 800}, .on_frontier = {true}},
    };
    ts_report_phase phase = {.iterations = 2, .point_count = TS_COUNT(points), .points = points};
    ts_frontier_steps steps = ts_steps_along(test_arena(), &phase, TS_LARGEST_ROW);
    cr_assert_eq(steps.count, 2);
    cr_assert(steps.items[1].point == &points[3] && steps.items[1].equals == 1);
    cr_assert_str_eq(ts_trade_text(test_arena(), &phase, steps.items[0].point, steps.items[1].point,
                                   TS_LARGEST_ROW),
                     "32 more bytes save 15,580 program cycles");
}

Test(frontier, the_fingerprint_sees_words_tiles_bases_and_patches, .timeout = 120) {
    uint32_t words[] = {1, 2};
    uint32_t value = 7;
    ts_patch patch = {.word = 0, .value_count = 1, .values = &value};
    ts_row tiles[2] = {{.listed = true, .word_count = 2, .words = words}};
    ts_rows rows = {.tile_count = 2, .tiles = tiles};
    uint64_t prints[6];
    prints[0] = ts_rows_fingerprint(&rows);
    words[1] = 3;
    prints[1] = ts_rows_fingerprint(&rows);
    tiles[1] = tiles[0];
    tiles[0].listed = false;
    prints[2] = ts_rows_fingerprint(&rows);
    tiles[1].incoming_base = 8;
    prints[3] = ts_rows_fingerprint(&rows);
    tiles[1].patch_count = 1;
    tiles[1].patches = &patch;
    prints[4] = ts_rows_fingerprint(&rows);
    value = 8;
    prints[5] = ts_rows_fingerprint(&rows);
    for (size_t i = 1; i < TS_COUNT(prints); i++) {
        cr_assert_neq(prints[i], prints[i - 1], "change %zu", i);
    }
}
