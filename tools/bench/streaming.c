// A capture several times larger than the memory that the command may have.
#include "tools/bench/bench.h"

#include <sys/stat.h>

enum {
    CAP_MB = 1000,
};

// The cap is on address space, so an allocation past it fails.
static void replay_capped(bench_context *bench, const char *what, const char *capture,
                          const char *phases) {
    const char *cap = ts_format(bench->arena, "--as=%d000000", CAP_MB);
    bench_usage usage =
        bench_command(bench, (const char *[]){"prlimit", cap, BENCH_COMMAND, "replay", capture,
                                              "--phase", phases, "--threads", "2", "--csv", NULL});
    bench_time(bench, ts_format(bench->arena, "%s: time", what), usage.wall_ms, BENCH_NO_TARGET);
    bench_figure(ts_format(bench->arena, "%s: peak memory", what), usage.peak_mb, "MB",
                 BENCH_AT_MOST(CAP_MB));
}

static void run(bench_context *bench) {
    const char *capture = bench_scratch(bench, "large.json");
    bench_command(bench, BENCH_TILESIM("gen", "scatter", "--tiles", "1472", "--transfers", "120000",
                                       "--rounds", "256", "-o", capture));
    struct stat file;
    if (stat(capture, &file) != 0) {
        bench_fail("%s was not written", capture);
    }
    bench_figure("the capture's size", (double)file.st_size / 1e6, "MB",
                 BENCH_AT_LEAST(3 * CAP_MB));
    replay_capped(bench, "all 256 phases", capture, "0-255");
    replay_capped(bench, "the last phase alone", capture, "255");
}

const bench_case bench_streaming = {
    "streaming", "a capture of 3 GB under a cap of 1 GB, on two threads", false, run};
