// The whole sweep of the reference captures, with its reports.
#include "sched/run/sweep/folder.h"
#include "sched/run/sweep/results.h"
#include "tools/bench/bench.h"

// It takes so long that one run is steady enough.
static void run(bench_context *bench) {
    bench_usage total = {0};
    double points = 0;
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        const char *capture = bench_reference(bench, bench_capture_names[i], ".json.zst");
        const char *folder = bench_scratch(bench, bench_capture_names[i]);
        bench_usage usage = bench_command(
            bench, BENCH_TILESIM("frontier", capture, "-o", folder, "--threads", "2", "--strict"));
        total.wall_ms += usage.wall_ms;
        total.cpu_ms += usage.cpu_ms;
        total.peak_mb = TS_MAX(total.peak_mb, usage.peak_mb);
        ts_sweep_points measured;
        ts_error error;
        BENCH_TRY(ts_results_load(bench->arena, ts_path_in(bench->arena, folder, TS_RESULTS_FILE),
                                  &measured, &error),
                  error);
        points += measured.count;
    }
    bench_figure("points scheduled and replayed", points, "points", BENCH_NO_TARGET);
    bench_time(bench, "the whole sweep with reports, two threads", total.wall_ms,
               BENCH_AT_MOST(150));
    bench_time(bench, "its processor time", total.cpu_ms, BENCH_NO_TARGET);
    bench_figure("its peak memory", total.peak_mb, "MB", BENCH_NO_TARGET);
}

const bench_case bench_frontier = {
    .name = "frontier",
    .summary = "sweep every reference capture, and write the reports",
    .needs_captures = true,
    .run = run,
};
