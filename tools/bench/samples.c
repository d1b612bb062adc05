// What --samples adds to a replay: staging and the check within replay_ms, and reading the file
// too within the whole command.
#include "tools/bench/bench.h"

typedef struct {
    double replay_ms, command_ms;
} cost;

static cost measure(bench_context *bench, const char *const *arguments) {
    bench_usage usage = bench_command(bench, arguments);
    return (cost){bench_column_sum(bench, usage.out, "replay_ms"), usage.cpu_ms};
}

// The two commands take turns, so that both meet the same load on the machine.
static void compare(bench_context *bench, const char *name, bench_target target) {
    const char *capture = bench_reference(bench, name, ".json.zst");
    const char *rows = bench_reference(bench, name, ".rows.json.zst");
    const char *golden = bench_scratch(bench, "golden.csv");
    bench_command(bench, BENCH_TILESIM("sample", capture, "-o", golden));
    double *replay = TS_NEW(bench->arena, double, bench->runs);
    double *command = TS_NEW(bench->arena, double, bench->runs);
    for (uint32_t i = 0; i < bench->runs; i++) {
        cost plain = measure(
            bench, BENCH_TILESIM("replay", capture, "--rows", rows, "--threads", "1", "--csv"));
        cost sampled = measure(bench, BENCH_TILESIM("replay", capture, "--rows", rows, "--threads",
                                                    "1", "--csv", "--samples", golden));
        replay[i] = 100 * (sampled.replay_ms / plain.replay_ms - 1);
        command[i] = 100 * (sampled.command_ms / plain.command_ms - 1);
    }
    bench_figure(ts_format(bench->arena, "%s: added to replay_ms", name),
                 bench_median(replay, bench->runs), "%", target);
    bench_figure(ts_format(bench->arena, "%s: added to the command's processor time", name),
                 bench_median(command, bench->runs), "%", target);
}

static void run(bench_context *bench) {
    compare(bench, "gemm-1472", BENCH_AT_MOST(20));
    compare(bench, "mlp-repeat27-1472", BENCH_AT_MOST(20));
    // Samples cost the same for each phase, so they weigh most on many small ones.
    compare(bench, "attention-736", BENCH_NO_TARGET);
}

const bench_case bench_samples = {"samples", "what 8,192 samples a phase add to a replay", true,
                                  run};
