// Shapes of dependent traffic, against the schedules that are known for them.
#include "tools/bench/bench.h"

#include <stdio.h>

static double cycles_under(bench_context *bench, const char *shape, const char *policy) {
    const char *path =
        ts_format(bench->arena, "%s/../cases/shapes/%s.json.gz", bench->captures, shape);
    bench_usage usage = bench_command(bench, BENCH_TILESIM("replay", path, "--policy", policy,
                                                           "--threads", "1", "--strict", "--csv"));
    return bench_column_sum(bench, usage.out, "cycles");
}

static void run(bench_context *bench) {
    enum {
        SHAPE,
        TIMING_FILE,
        FROM_ORIGINS,
    };
    static const ts_csv_column columns[] = {
        {"case", true}, {"timing_file", true}, {"from_origins", false}};
    const char *figures =
        ts_format(bench->arena, "%s/../cases/shapes/figures.csv", bench->captures);
    double worst_automatic = 0;
    double worst_best = 0;
    printf("    %-20s %10s %12s %8s %12s\n", "cycles", "automatic", "timing file", "best",
           "least known");
    for (ts_csv *csv = bench_table(bench, figures, columns, TS_COUNT(columns)); bench_next(csv);) {
        const char *shape = ts_csv_text(csv, SHAPE);
        double timed = bench_cell(csv, TIMING_FILE);
        double least = ts_csv_has(csv, FROM_ORIGINS) ? bench_cell(csv, FROM_ORIGINS) : timed;
        double automatic = cycles_under(bench, shape, "automatic");
        double best = cycles_under(bench, shape, "best");
        printf("    %-20s %10.0f %12.0f %8.0f %12.0f\n", shape, automatic, timed, best, least);
        worst_automatic = TS_MAX(worst_automatic, automatic / timed);
        worst_best = TS_MAX(worst_best, best / TS_MIN(least, timed));
    }
    bench_figure("automatic, worst shape", worst_automatic, "of the timing file",
                 BENCH_AT_MOST(1.4));
    bench_figure("best, worst shape", worst_best, "of the least known", BENCH_AT_MOST(1.05));
}

const bench_case bench_shapes = {"shapes", "chains, trees, shifts and gathers", true, run};
