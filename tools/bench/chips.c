// The generated transformer on 16 full chips, against the same on one.
#include "tools/bench/bench.h"

static bench_usage replay_on(bench_context *bench, const char *machine) {
    const char *model = bench_scratch(bench, "model.json");
    bench_command(bench, BENCH_TILESIM("gen", "transformer", "--machine", machine, "-o", model));
    return bench_command_median(bench,
                                BENCH_TILESIM("replay", model, "--machine", machine, "--csv"));
}

static void run(bench_context *bench) {
    bench_usage one = replay_on(bench, "ipu21");
    bench_usage many = replay_on(bench, "ipu21,chips=16");
    bench_time(bench, "one chip, scheduled and replayed", one.wall_ms, BENCH_NO_TARGET);
    bench_time(bench, "16 chips", many.wall_ms, BENCH_NO_TARGET);
    bench_figure("16 chips against one: time", many.wall_ms / one.wall_ms, "times",
                 BENCH_AT_MOST(20));
    bench_figure("16 chips against one: CPU time", many.cpu_ms / one.cpu_ms, "times",
                 BENCH_AT_MOST(20));
    bench_figure("16 chips: peak memory", many.peak_mb, "MB", BENCH_AT_MOST(2000));
}

const bench_case bench_chips = {"chips", "a transformer on 16 chips and on one", false, run};
