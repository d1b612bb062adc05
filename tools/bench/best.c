// The policy `best` against its first release, the lower bound and the baseline's best
// configuration, and what --proven costs. All figures but the baseline's are in program cycles.
#include "tools/bench/baseline.h"

#include <stdio.h>
#include <string.h>

enum {
    PHASE,
    CYCLES,
    BOUND,
    ITERATIONS,
    CAPTURE,
};

static const ts_csv_column columns[] = {{"phase", true},
                                        {"cycles", true},
                                        {"lower_bound", true},
                                        {"iterations", true},
                                        {"capture", false}};

typedef struct {
    mean_ratio over_released, over_bound; // of captures
    mean_ratio over_baseline;             // of phases
    double worst_phase, wall_ms;
} score;

// A file of several captures has a column that names them.
static double program_sum(bench_context *bench, const char *path, const char *capture,
                          uint32_t column) {
    double sum = 0;
    for (ts_csv *csv = bench_table(bench, path, columns, TS_COUNT(columns)); bench_next(csv);) {
        if (!ts_csv_has_column(csv, CAPTURE) || strcmp(ts_csv_text(csv, CAPTURE), capture) == 0) {
            sum += bench_cell(csv, column) * bench_cell(csv, ITERATIONS);
        }
    }
    return sum;
}

// `option` may be NULL.
static bench_usage replay(bench_context *bench, const char *capture, const char *policy,
                          const char *option) {
    return bench_command(
        bench, BENCH_TILESIM("replay", bench_reference(bench, capture, ".json.zst"), "--policy",
                             policy, "--threads", "1", "--strict", "--csv", option));
}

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

// Returns its program cycles.
static double score_capture(bench_context *bench, const char *name, score *total) {
    bench_usage usage = replay(bench, name, "best", NULL);
    baseline_points points = baseline_of(bench, name);
    for (ts_csv *csv = bench_table(bench, usage.out, columns, TS_COUNT(columns));
         bench_next(csv);) {
        double baseline = fewest_cycles(points, (uint32_t)bench_cell(csv, PHASE));
        mean_ratio_add(&total->over_baseline, bench_cell(csv, CYCLES), baseline);
        total->worst_phase = TS_MAX(total->worst_phase, bench_cell(csv, CYCLES) / baseline);
    }
    double cycles = program_sum(bench, usage.out, name, CYCLES);
    double bound = program_sum(bench, usage.out, name, BOUND);
    double released =
        program_sum(bench, bench_reference(bench, "released-best", ".csv"), name, CYCLES);
    mean_ratio_add(&total->over_released, cycles, released);
    mean_ratio_add(&total->over_bound, cycles, bound);
    total->wall_ms += usage.wall_ms;
    printf("    %-18s %14.0f %12.4f %8.1f%% %10.2f\n", name, cycles, cycles / released,
           100 * (cycles / bound - 1), usage.wall_ms / bench_yardstick_ms(bench));
    fflush(stdout);
    return cycles;
}

static double cycles_under(bench_context *bench, const char *name, const char *policy,
                           const char *option) {
    return program_sum(bench, replay(bench, name, policy, option).out, name, CYCLES);
}

static double percent_over(mean_ratio mean) {
    return 100 * (mean_ratio_value(mean) - 1);
}

static void run(bench_context *bench) {
    score total = {0};
    mean_ratio proven_best = {0};
    mean_ratio proven_automatic = {0};
    printf("    %-18s %14s %12s %9s %10s\n", "capture", "program cycles", "of released", "to bound",
           "yardsticks");
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        const char *name = bench_capture_names[i];
        double best = score_capture(bench, name, &total);
        double automatic = cycles_under(bench, name, "automatic", NULL);
        mean_ratio_add(&proven_best, cycles_under(bench, name, "best", "--proven"), best);
        mean_ratio_add(&proven_automatic, cycles_under(bench, name, "automatic", "--proven"),
                       automatic);
    }
    bench_figure("program cycles, geometric mean", mean_ratio_value(total.over_released),
                 "of released", BENCH_AT_MOST(0.97));
    bench_figure("gap to the lower bound, geometric mean", percent_over(total.over_bound), "%",
                 BENCH_AT_MOST(3));
    bench_figure("cycles of phases, geometric mean", mean_ratio_value(total.over_baseline),
                 "of baseline", BENCH_AT_MOST(0.965));
    bench_figure("cycles, worst phase", total.worst_phase, "of baseline", BENCH_AT_MOST(1.005));
    bench_time(bench, "all captures, one thread", total.wall_ms, BENCH_AT_MOST(80));
    bench_figure("--proven adds to automatic", percent_over(proven_automatic), "%",
                 BENCH_NO_TARGET);
    bench_figure("--proven adds to best", percent_over(proven_best), "%", BENCH_NO_TARGET);
}

const bench_case bench_best = {"best", "the search against its release, the bound and the baseline",
                               true, run};
