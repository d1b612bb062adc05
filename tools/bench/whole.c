// What a user waits for: start-up, unpacking, parsing, the replay and the lower bound.
#include "tools/bench/bench.h"

static const char capture_name[] = "gemm-1472";

static void report(bench_context *bench, const char *how, const char *const *arguments,
                   bench_target time, bench_target memory) {
    bench_usage usage = bench_command_median(bench, arguments);
    bench_time(bench, ts_format(bench->arena, "%s: time", how), usage.wall_ms, time);
    bench_figure(ts_format(bench->arena, "%s: peak memory", how), usage.peak_mb, "MB", memory);
}

static void run(bench_context *bench) {
    const char *capture = bench_reference(bench, capture_name, ".json.zst");
    const char *rows = bench_reference(bench, capture_name, ".rows.json.zst");
    report(bench, "given rows, one thread",
           BENCH_TILESIM("replay", capture, "--rows", rows, "--threads", "1"), BENCH_AT_MOST(2.5),
           BENCH_AT_MOST(150));
    report(bench, "given rows, all cores", BENCH_TILESIM("replay", capture, "--rows", rows),
           BENCH_AT_MOST(2.5), BENCH_AT_MOST(150));
    report(bench, "scheduled by automatic, one thread",
           BENCH_TILESIM("replay", capture, "--threads", "1"), BENCH_NO_TARGET, BENCH_NO_TARGET);
}

const bench_case bench_whole = {"whole", "the whole replay command on gemm-1472", true, run};
