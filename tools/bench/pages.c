// A thousand small phases: as a sweep, whose report could cost more than its measurements, and as
// a suite with a case for each, which could read the capture a thousand times.
#include "tools/bench/bench.h"

#include "sim/base/random.h"

#include <stdlib.h>

enum {
    PHASES = 1000,
    TILES = 16,
};

static const char *write_inputs(bench_context *bench, const char *suite_path) {
    const char *path = bench_scratch(bench, "small.csv");
    ts_output *capture = NULL;
    ts_output *suite = NULL;
    ts_error error;
    BENCH_TRY(ts_output_open(bench->arena, path, &capture, &error) &&
                  ts_output_open(bench->arena, suite_path, &suite, &error),
              error);
    ts_output_text(capture, "phase,source,source_address,words,tile,address\n");
    ts_output_text(suite, "capture,phase\n");
    ts_random random = {1};
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        for (uint32_t tile = 0; tile < TILES; tile++) {
            ts_output_printf(capture, "%u,%u,0x60000,%u,%u,0x80000\n", phase, tile,
                             1 + ts_random_below(&random, 200), (tile + 2 + phase % 8) % TILES);
        }
        ts_output_printf(suite, "small.csv,%u\n", phase);
    }
    BENCH_TRY(ts_output_commit(capture, &error) && ts_output_commit(suite, &error), error);
    return path;
}

static void run(bench_context *bench) {
    const char *suite = bench_scratch(bench, "cases.csv");
    const char *capture = write_inputs(bench, suite);
    double alone =
        bench_command_median(bench, BENCH_TILESIM("replay", capture, "--threads", "1")).cpu_ms;
    double cases =
        bench_command_median(bench, BENCH_TILESIM("replay", "--suite", suite, "--threads", "1"))
            .cpu_ms;
    bench_time(bench, "a suite of 1,000 cases on one capture", cases, BENCH_AT_MOST(5));
    bench_time(bench, "that capture alone", alone, BENCH_NO_TARGET);

    const char *folder = bench_scratch(bench, "sweep");
    bench_usage usage =
        bench_command(bench, BENCH_TILESIM("frontier", capture, "-o", folder, "--threads", "2"));
    bench_time(bench, "1,000 small phases, swept and reported on two threads", usage.wall_ms,
               BENCH_AT_MOST(50));
    bench_time(bench, "its processor time", usage.cpu_ms, BENCH_NO_TARGET);
    bench_figure("its peak memory", usage.peak_mb, "MB", BENCH_AT_MOST(150));
    usage = bench_command(bench, (const char *[]){"du", "-sk", folder, NULL});
    ts_input *input = NULL;
    ts_error error;
    BENCH_TRY(ts_input_open(bench->arena, usage.out, &input, &error), error);
    bench_figure("its folder", strtod(ts_input_start(input).bytes, NULL) * 1024 / 1e6, "MB",
                 BENCH_AT_MOST(50));
}

const bench_case bench_pages = {
    .name = "pages",
    .summary = "run a thousand small phases as a suite, and as a sweep with its report",
    .run = run,
};
