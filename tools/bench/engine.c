// The simulator alone: from given rows to a verdict on every word of every iteration.
#include "tools/bench/bench.h"

#include <string.h>

static double replay_ms(bench_context *bench, const char *name) {
    const char *capture = bench_reference(bench, name, ".json.zst");
    const char *rows = bench_reference(bench, name, ".rows.json.zst");
    double *sums = TS_NEW(bench->arena, double, bench->runs);
    for (uint32_t i = 0; i < bench->runs; i++) {
        bench_usage usage = bench_command(
            bench, BENCH_TILESIM("replay", capture, "--rows", rows, "--threads", "1", "--csv"));
        sums[i] = bench_column_sum(bench, usage.out, "replay_ms");
    }
    return bench_median(sums, bench->runs);
}

static void run(bench_context *bench) {
    double total = 0;
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        const char *name = bench_capture_names[i];
        double ms = replay_ms(bench, name);
        if (strcmp(name, "gemm-1472") == 0 || strcmp(name, "mlp-repeat27-1472") == 0) {
            bench_time(bench, name, ms, BENCH_AT_MOST(0.5));
        }
        total += ms;
    }
    bench_time(bench, "all nine captures", total, BENCH_NO_TARGET);
}

const bench_case bench_engine = {"engine", "replay_ms for the reference rows, on one thread", true,
                                 run};
