// The policy `best` against the fewest cycles of any of the baseline's configurations.
#include "tools/bench/baseline.h"

#include <stdio.h>

typedef struct {
    uint32_t phases;
    double cycles, baseline_cycles, wall_ms;
    mean_ratio over_baseline, over_bound;
    double worst;
} score;

static uint32_t fewest_cycles(baseline_points points, uint32_t phase) {
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = 0; i < points.count; i++) {
        if (points.items[i].phase == phase) {
            fewest = TS_MIN(fewest, points.items[i].cycles);
        }
    }
    if (fewest == UINT32_MAX) {
        bench_fail("the baseline has no phase %u", phase);
    }
    return fewest;
}

static void add_phase(score *sum, double cycles, double bound, double baseline) {
    sum->phases++;
    sum->cycles += cycles;
    sum->baseline_cycles += baseline;
    sum->worst = TS_MAX(sum->worst, cycles / baseline);
    mean_ratio_add(&sum->over_baseline, cycles, baseline);
    mean_ratio_add(&sum->over_bound, cycles, bound);
}

static double gap_percent(const score *sum) {
    return 100 * (mean_ratio_value(sum->over_bound) - 1);
}

static void print_score(bench_context *bench, const char *name, const score *sum) {
    printf("    %-18s %6u %8.0f %8.0f %7.4f %7.4f %8.1f%% %10.2f\n", name, sum->phases, sum->cycles,
           sum->baseline_cycles, mean_ratio_value(sum->over_baseline), sum->worst, gap_percent(sum),
           sum->wall_ms / bench_yardstick_ms(bench));
    fflush(stdout);
}

static void score_capture(bench_context *bench, const char *name, score *total) {
    enum {
        PHASE,
        CYCLES,
        BOUND,
    };
    static const ts_csv_column columns[] = {
        {"phase", true}, {"cycles", true}, {"lower_bound", true}};
    const char *path = bench_reference(bench, name, ".json.zst");
    bench_usage usage = bench_command(bench, BENCH_TILESIM("replay", path, "--policy", "best",
                                                           "--threads", "1", "--strict", "--csv"));
    baseline_points points = baseline_of(bench, name);
    score own = {.wall_ms = usage.wall_ms};
    total->wall_ms += usage.wall_ms;
    for (ts_csv *csv = bench_table(bench, usage.out, columns, TS_COUNT(columns));
         bench_next(csv);) {
        double baseline = fewest_cycles(points, (uint32_t)bench_cell(csv, PHASE));
        add_phase(&own, bench_cell(csv, CYCLES), bench_cell(csv, BOUND), baseline);
        add_phase(total, bench_cell(csv, CYCLES), bench_cell(csv, BOUND), baseline);
    }
    print_score(bench, name, &own);
}

static void run(bench_context *bench) {
    score total = {0};
    printf("    %-18s %6s %8s %8s %7s %7s %9s %10s\n", "capture", "phases", "cycles", "baseline",
           "mean", "worst", "to bound", "yardsticks");
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        score_capture(bench, bench_capture_names[i], &total);
    }
    print_score(bench, "all", &total);
    bench_figure("cycles, geometric mean", mean_ratio_value(total.over_baseline), "of baseline",
                 BENCH_AT_MOST(0.965));
    bench_figure("cycles, worst phase", total.worst, "of baseline", BENCH_AT_MOST(1.005));
    bench_figure("gap to the lower bound, geometric mean", gap_percent(&total), "%",
                 BENCH_NO_TARGET);
    bench_time(bench, "all captures, one thread", total.wall_ms, BENCH_AT_MOST(200));
}

const bench_case bench_best = {"best", "the search against the baseline's best configuration", true,
                               run};
