// One phase of very many transfers, from the file to the verdict.
#include "tools/bench/bench.h"

static bench_usage replay_scatter(bench_context *bench, const char *transfers) {
    const char *capture = bench_scratch(bench, "scatter.json");
    bench_command(bench, BENCH_TILESIM("gen", "scatter", "--tiles", "1472", "--transfers",
                                       transfers, "-o", capture));
    return bench_command_median(
        bench, BENCH_TILESIM("replay", capture, "--threads", "1", "--strict", "--csv"));
}

static void run(bench_context *bench) {
    bench_usage small = replay_scatter(bench, "120000");
    bench_usage large = replay_scatter(bench, "1200000");
    bench_time(bench, "120,000: the whole command", small.wall_ms, BENCH_NO_TARGET);
    bench_time(bench, "1,200,000: the whole command", large.wall_ms, BENCH_AT_MOST(12));
    bench_time(bench, "1,200,000: scheduling", bench_column_sum(bench, large.out, "schedule_ms"),
               BENCH_NO_TARGET);
    bench_time(bench, "1,200,000: replay", bench_column_sum(bench, large.out, "replay_ms"),
               BENCH_NO_TARGET);
    bench_figure("1,200,000: peak memory", large.peak_mb, "MB", BENCH_AT_MOST(600));
    bench_figure("1,200,000 over 120,000", large.wall_ms / small.wall_ms, "times",
                 BENCH_AT_MOST(13));
}

const bench_case bench_scale = {
    "scale", "scatter on 1,472 tiles, scheduled and replayed on one thread", false, run};
