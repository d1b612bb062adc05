// `advise` on the reference captures. The gain is taken from a replay of what it writes.
#include "tools/bench/baseline.h"

#include <stdio.h>
#include <string.h>

// What `best` reached in the release that had no `advise`.
static double released_cycles(bench_context *bench, const char *capture) {
    enum {
        CAPTURE,
        ITERATIONS,
        CYCLES,
    };
    static const ts_csv_column columns[] = {
        {"capture", true}, {"iterations", true}, {"cycles", true}};
    const char *path = bench_reference(bench, "released-best", ".csv");
    double cycles = 0;
    for (ts_csv *csv = bench_table(bench, path, columns, TS_COUNT(columns)); bench_next(csv);) {
        if (strcmp(ts_csv_cell(csv, ts_csv_position(csv, CAPTURE)), capture) == 0) {
            cycles += bench_cell(csv, ITERATIONS) * bench_cell(csv, CYCLES);
        }
    }
    return cycles;
}

static double best_cycles(bench_context *bench, const char *capture) {
    bench_usage usage = bench_command(
        bench, BENCH_TILESIM("replay", capture, "--policy", "best", "--strict", "--csv"));
    return bench_column_sum(bench, usage.out, "total_cycles");
}

static void run(bench_context *bench) {
    const char *advised = bench_scratch(bench, "advised.json");
    const char *moved = bench_scratch(bench, "moved.json");
    mean_ratio gain = {0};
    mean_ratio gain_with_moves = {0};
    double longest_ms = 0;
    printf("    %-18s %9s %9s %7s %9s %7s %10s\n", "capture", "released", "advised", "ratio",
           "moved", "ratio", "yardsticks");
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        const char *name = bench_capture_names[i];
        const char *path = bench_reference(bench, name, ".json.zst");
        double ms =
            bench_command(bench, BENCH_TILESIM("advise", path, "-o", advised, "--threads", "1"))
                .wall_ms;
        bench_command(bench, BENCH_TILESIM("advise", path, "-o", moved, "--move-buffers"));
        double released = released_cycles(bench, name);
        double cycles = best_cycles(bench, advised);
        double moved_cycles = best_cycles(bench, moved);
        mean_ratio_add(&gain, cycles, released);
        mean_ratio_add(&gain_with_moves, moved_cycles, released);
        longest_ms = TS_MAX(longest_ms, ms);
        printf("    %-18s %9.0f %9.0f %7.3f %9.0f %7.3f %10.1f\n", name, released, cycles,
               cycles / released, moved_cycles, moved_cycles / released,
               ms / bench_yardstick_ms(bench));
        fflush(stdout);
    }
    bench_figure("program cycles, geometric mean", mean_ratio_value(gain), "of released",
                 BENCH_AT_MOST(0.85));
    bench_figure("the same with --move-buffers", mean_ratio_value(gain_with_moves), "of released",
                 BENCH_AT_MOST(0.78));
    bench_time(bench, "the slowest capture, one thread", longest_ms, BENCH_AT_MOST(100));
}

const bench_case bench_advise = {"advise", "what its advice gains, and how long it takes", true,
                                 run};
