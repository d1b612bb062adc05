// Many small transfers, against the lower bound.
#include "tools/bench/bench.h"

// Returns the time that it took.
static double report_gap(bench_context *bench, const char *name, const char *capture,
                         const char *policy, bench_target target) {
    bench_usage usage = bench_command(bench, BENCH_TILESIM("replay", capture, "--policy", policy,
                                                           "--threads", "1", "--strict", "--csv"));
    double cycles = bench_column_sum(bench, usage.out, "cycles");
    bench_figure(ts_format(bench->arena, "%s, %s: %.0f cycles", name, policy, cycles),
                 cycles / bench_column_sum(bench, usage.out, "lower_bound"), "of the bound",
                 target);
    return usage.wall_ms;
}

static void run(bench_context *bench) {
    const char *capture = bench_scratch(bench, "small.json");
    bench_command(bench, BENCH_TILESIM("gen", "scatter", "--tiles", "1472", "--transfers", "120000",
                                       "-o", capture));
    report_gap(bench, "scatter", capture, "automatic", BENCH_AT_MOST(1.7));
    double ms = report_gap(bench, "scatter", capture, "best", BENCH_AT_MOST(1.3));
    bench_time(bench, "scatter, best: the whole command", ms, BENCH_AT_MOST(60));

    bench_command(bench, BENCH_TILESIM("gen", "knn", "--tiles", "1472", "--points", "40000",
                                       "--features", "4", "-o", capture));
    report_gap(bench, "knn", capture, "automatic", BENCH_NO_TARGET);
    report_gap(bench, "knn", capture, "best", BENCH_NO_TARGET);
}

const bench_case bench_scatter = {"scatter", "small transfers against the lower bound", false, run};
