// Summed schedule_ms on one thread, against the baseline's.
#include "tools/bench/baseline.h"

#include <stdio.h>

static double schedule_yardsticks(bench_context *bench, const char *capture, const char *policy) {
    const char *path = bench_reference(bench, capture, ".json.zst");
    double *times = TS_NEW(bench->arena, double, bench->runs);
    for (uint32_t i = 0; i < bench->runs; i++) {
        bench_usage usage =
            bench_command(bench, BENCH_TILESIM("replay", path, "--policy", policy, "--threads", "1",
                                               "--strict", "--csv"));
        times[i] = bench_column_sum(bench, usage.out, "schedule_ms");
    }
    return bench_median(times, bench->runs) / bench_yardstick_ms(bench);
}

static void compare(bench_context *bench, const char *policy, double least_ratio) {
    double ours = 0;
    double theirs = 0;
    printf("    %-24s %10s %10s %8s\n", policy, "yardsticks", "baseline", "faster");
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        const char *capture = bench_capture_names[i];
        double time = schedule_yardsticks(bench, capture, policy);
        double baseline = baseline_yardsticks(bench, capture, policy);
        printf("    %-24s %10.4f %10.3f %7.1fx\n", capture, time, baseline, baseline / time);
        ours += time;
        theirs += baseline;
    }
    bench_figure(ts_format(bench->arena, "%s: all captures", policy), ours, "yardsticks",
                 BENCH_NO_TARGET);
    bench_figure(ts_format(bench->arena, "%s: faster than the baseline", policy), theirs / ours,
                 "times", BENCH_AT_LEAST(least_ratio));
}

static void run(bench_context *bench) {
    compare(bench, "automatic", 70);
    compare(bench, "balanced-1024", 6);
}

const bench_case bench_speed = {"speed", "scheduling time against the baseline", true, run};
