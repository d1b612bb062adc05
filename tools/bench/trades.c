// How many of the baseline's non-dominated points `frontier --best` matches or beats.
#include "sched/run/sweep/frontier.h"
#include "tools/bench/baseline.h"

#include <stdio.h>

typedef struct {
    uint32_t points, matched;
} tally;

static baseline_points our_points(bench_context *bench, const char *name) {
    enum {
        PHASE,
        CYCLES,
        BYTES,
    };
    static const ts_csv_column columns[] = {
        {"phase", true}, {"cycles", true}, {"maximum_row_bytes", true}};
    const char *path = bench_reference(bench, name, ".json.zst");
    const char *folder = bench_scratch(bench, name);
    bench_command(bench, BENCH_TILESIM("frontier", path, "--best", "--strict", "-o", folder));
    const char *table = ts_format(bench->arena, "%s/frontier.csv", folder);
    baseline_points points = {0};
    for (ts_csv *csv = bench_table(bench, table, columns, TS_COUNT(columns)); bench_next(csv);) {
        *TS_PUSH(bench->arena, &points) = (baseline_point){
            .phase = (uint32_t)bench_cell(csv, PHASE),
            .cycles = (uint32_t)bench_cell(csv, CYCLES),
            .max_row_bytes = (uint32_t)bench_cell(csv, BYTES),
        };
    }
    return points;
}

static bool is_matched(baseline_points ours, uint32_t phase, ts_tradeoff theirs) {
    for (const baseline_point *point = ours.items; point < ours.items + ours.count; point++) {
        if (point->phase == phase && point->cycles <= theirs.cycles &&
            point->max_row_bytes <= theirs.bytes) {
            return true;
        }
    }
    return false;
}

// Equal points of the baseline count once.
static void tally_phase(ts_arena *arena, baseline_points theirs, baseline_points ours,
                        uint32_t phase, tally *sum) {
    TS_VECTOR(ts_tradeoff) trades = {0};
    for (const baseline_point *point = theirs.items; point < theirs.items + theirs.count; point++) {
        if (point->phase == phase) {
            *TS_PUSH(arena, &trades) = (ts_tradeoff){point->cycles, point->max_row_bytes};
        }
    }
    ts_indices frontier = ts_non_dominated(arena, trades.items, trades.count);
    for (uint32_t i = 0; trades.items && i < frontier.count; i++) {
        ts_tradeoff point = trades.items[frontier.items[i]];
        if (i == 0 || point.cycles != trades.items[frontier.items[i - 1]].cycles) {
            sum->points++;
            sum->matched += is_matched(ours, phase, point);
        }
    }
}

static tally tally_capture(bench_context *bench, const char *name) {
    baseline_points theirs = baseline_of(bench, name);
    baseline_points ours = our_points(bench, name);
    ts_selection seen = {0};
    tally sum = {0};
    for (uint32_t i = 0; i < theirs.count; i++) {
        uint32_t phase = theirs.items[i].phase;
        if (i == 0 || !ts_selection_has(&seen, phase)) {
            ts_selection_add(bench->arena, &seen, phase, phase);
            tally_phase(bench->arena, theirs, ours, phase, &sum);
        }
    }
    return sum;
}

static void run(bench_context *bench) {
    tally total = {0};
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        tally own = tally_capture(bench, bench_capture_names[i]);
        printf("    %-18s %3u of %u\n", bench_capture_names[i], own.matched, own.points);
        fflush(stdout);
        total.points += own.points;
        total.matched += own.matched;
    }
    bench_figure(ts_format(bench->arena, "matched in cycles and max row bytes: %u of %u",
                           total.matched, total.points),
                 100.0 * total.matched / total.points, "%", BENCH_AT_LEAST(95));
}

const bench_case bench_trades = {"trades", "frontier --best against the baseline's frontier", true,
                                 run};
