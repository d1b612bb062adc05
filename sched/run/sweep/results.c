#include "sched/run/sweep/results.h"

#include "sched/run/sweep/frontier.h"
#include "sim/base/search.h"
#include "sim/base/sort.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static int compare_points(const void *a, const void *b) {
    return ts_point_order(a, b);
}

static uint64_t first_position(const ts_sweep_point *point) {
    return point->timings.count > 0 ? point->timings.items[0].position : 0;
}

// Measurements end in any order, but their positions do not depend on the threads.
static int compare_measurements(const void *a, const void *b) {
    int order = ts_point_order(a, b);
    uint64_t first = first_position(a);
    uint64_t second = first_position(b);
    return order != 0 ? order : (first > second) - (first < second);
}

void ts_results_sort(ts_sweep_points *points) {
    if (points->count > 0) {
        qsort(points->items, points->count, sizeof *points->items, compare_measurements);
    }
}

ts_sweep_point *ts_results_find(const ts_sweep_points *points, const ts_sweep_point *like) {
    return points->count == 0
               ? NULL
               : bsearch(like, points->items, points->count, sizeof *like, compare_points);
}

// A sweep may reach a merge twice, alone and within an earlier merge. It counts once.
static void add_timings(ts_arena *arena, ts_sweep_point *point, const ts_sweep_point *other) {
    for (uint32_t i = 0; i < other->timings.count; i++) {
        ts_sweep_timing timing = other->timings.items[i];
        uint32_t at = 0;
        while (at < point->timings.count &&
               memcmp(&point->timings.items[at], &timing, sizeof timing) != 0) {
            at++;
        }
        if (at == point->timings.count) {
            *TS_PUSH(arena, &point->timings) = timing;
        }
    }
}

uint64_t ts_median_schedule_us(ts_arena *arena, const ts_sweep_point *point) {
    uint32_t count = point->timings.count;
    if (count == 0) {
        return 0;
    }
    ts_keyed *times = TS_NEW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        times[i].key = point->timings.items[i].schedule_us;
    }
    ts_sort_keyed(arena, times, count);
    return (times[(count - 1) / 2].key + times[count / 2].key + 1) / 2;
}

bool ts_results_gather(ts_arena *arena, ts_sweep_points *points, ts_error *error) {
    ts_results_sort(points);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < points->count; i++) {
        const ts_sweep_point *point = &points->items[i];
        if (kept == 0 || ts_point_order(&points->items[kept - 1], point) != 0) {
            points->items[kept++] = *point;
            continue;
        }
        const char *column = ts_point_difference(&points->items[kept - 1], point, false);
        if (column != NULL) {
            return TS_FAIL(error, "%s: two measurements differ in %s", ts_point_name(arena, point),
                           column);
        }
        add_timings(arena, &points->items[kept - 1], point);
    }
    points->count = kept;
    for (uint32_t i = 0; i < kept; i++) {
        points->items[i].schedule_us = ts_median_schedule_us(arena, &points->items[i]);
    }
    ts_results_mark_frontiers(arena, points);
    return true;
}

// `schedule` takes the options of `replay`, and writes the rows that it has replayed.
static const char *schedule_command(ts_arena *arena, const ts_sweep_point *point) {
    static const char replay[] = "tilesim replay ";
    if (point->status == TS_FAILED || strncmp(point->command, replay, strlen(replay)) != 0) {
        return "";
    }
    return ts_format(arena, "tilesim schedule %s -o phase-%" PRIu64 ".rows.json",
                     point->command + strlen(replay), point->phase);
}

void ts_results_complete(ts_arena *arena, ts_sweep_points *points, const ts_traffic_list *traffic) {
    ts_keyed *iterations = TS_NEW(arena, ts_keyed, traffic->count);
    for (uint32_t i = 0; i < traffic->count; i++) {
        iterations[i] = (ts_keyed){traffic->items[i].phase, traffic->items[i].iterations};
    }
    ts_sort_keyed(arena, iterations, traffic->count);
    for (uint32_t i = 0; i < points->count; i++) {
        ts_sweep_point *point = &points->items[i];
        uint32_t at = 0;
        TS_FIRST_WHERE(at, 0, traffic->count, iterations[at].key >= point->phase);
        bool found = at < traffic->count && iterations[at].key == point->phase;
        point->iterations = found ? iterations[at].index : 1;
        point->total_cycles = point->status == TS_FAILED ? 0 : point->cycles * point->iterations;
        point->schedule_command = schedule_command(arena, point);
    }
}

uint32_t ts_results_phase_size(const ts_sweep_points *points, uint32_t first) {
    uint32_t end = first;
    while (end < points->count && points->items[end].phase == points->items[first].phase) {
        end++;
    }
    return end - first;
}

const ts_sweep_point *ts_results_fastest(const ts_sweep_point *points, uint32_t count) {
    const ts_sweep_point *fastest = NULL;
    for (uint32_t i = 0; i < count; i++) {
        fastest = ts_point_is_faster(&points[i], fastest) ? &points[i] : fastest;
    }
    return fastest;
}

static void mark_frontier(ts_arena *arena, ts_sweep_point *points, uint32_t count, bool total) {
    ts_tradeoff *tradeoffs = TS_NEW_RAW(arena, ts_tradeoff, count);
    bool **flags = TS_NEW_RAW(arena, bool *, count);
    uint32_t candidates = 0;
    for (ts_sweep_point *point = points; point < points + count; point++) {
        bool *flag = total ? &point->total_row_frontier : &point->maximum_row_frontier;
        *flag = false;
        if (point->status != TS_FAILED) {
            flags[candidates] = flag;
            tradeoffs[candidates++] = (ts_tradeoff){
                (uint32_t)point->cycles, total ? point->total_row_bytes : point->maximum_row_bytes};
        }
    }
    ts_indices frontier = ts_non_dominated(arena, tradeoffs, candidates);
    for (uint32_t i = 0; i < frontier.count; i++) {
        *flags[frontier.items[i]] = true;
    }
}

void ts_results_mark_frontiers(ts_arena *arena, ts_sweep_points *points) {
    ts_arena *scratch = ts_arena_child(arena);
    for (uint32_t first = 0, size; first < points->count; first += size) {
        size = ts_results_phase_size(points, first);
        mark_frontier(scratch, &points->items[first], size, false);
        mark_frontier(scratch, &points->items[first], size, true);
    }
    ts_arena_free(scratch);
}

ts_sweep_points ts_results_on_frontier(ts_arena *arena, const ts_sweep_points *points) {
    ts_sweep_points frontier = {0};
    for (uint32_t i = 0; i < points->count; i++) {
        if (points->items[i].maximum_row_frontier || points->items[i].total_row_frontier) {
            *TS_PUSH(arena, &frontier) = points->items[i];
        }
    }
    return frontier;
}

bool ts_results_load(ts_arena *arena, const char *path, ts_sweep_points *points, ts_error *error) {
    *points = (ts_sweep_points){0};
    if (!ts_points_read(arena, path, TS_TABLE_RESULTS, points, error)) {
        return false;
    }
    ts_results_sort(points);
    for (uint32_t i = 1; i < points->count; i++) {
        if (ts_point_order(&points->items[i - 1], &points->items[i]) == 0) {
            return TS_FAIL(error, "%s: %s: it is listed twice", path,
                           ts_point_name(arena, &points->items[i]));
        }
    }
    return true;
}

bool ts_results_load_timings(ts_arena *arena, const char *path, ts_sweep_points *points,
                             ts_error *error) {
    ts_sweep_points lines = {0};
    if (!ts_points_read(arena, path, TS_TABLE_TIMINGS, &lines, error)) {
        return false;
    }
    for (uint32_t i = 0; i < lines.count; i++) {
        const ts_sweep_point *line = &lines.items[i];
        ts_sweep_point *point = ts_results_find(points, line);
        if (point == NULL) {
            return TS_FAIL(error, "%s: %s: the results have no such point", path,
                           ts_point_name(arena, line));
        }
        *TS_PUSH(arena, &point->timings) = line->timings.items[0];
    }
    return true;
}

bool ts_results_write(ts_arena *arena, const char *path, ts_point_table table,
                      const ts_sweep_points *points, ts_error *error) {
    ts_csv_writer csv = {0};
    if (!ts_output_open(arena, path, &csv.output, error)) {
        return false;
    }
    ts_points_put_header(&csv, table);
    for (uint32_t i = 0; i < points->count; i++) {
        ts_point_put(&csv, table, &points->items[i]);
    }
    return ts_output_commit(csv.output, error);
}
