#include "tools/bench/bench.h"

#include "sim/io/output.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    YARDSTICK_RUNS = 9
};

extern char **environ;

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *values, uint32_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static bool run_to_success(const char *const *arguments, const char *out, const char *err) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, flags, 0600);
    pid_t child = 0;
    int failure = posix_spawn(&child, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure) {
        bench_fail("%s: %s", arguments[0], strerror(failure));
    }
    // Ctrl-C then ends only the command, and its failure removes the scratch files.
    void (*previous)(int) = signal(SIGINT, SIG_IGN);
    int status = 0;
    bool ended = waitpid(child, &status, 0) == child;
    signal(SIGINT, previous);
    return ended && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static _Noreturn void fail_command(bench_context *bench, const char *const *arguments,
                                   const char *err) {
    const char *line = arguments[0];
    while (*++arguments) {
        line = ts_format(bench->arena, "%s %s", line, *arguments);
    }
    ts_input *input = NULL;
    ts_error error;
    ts_bytes said = ts_input_open(bench->arena, err, &input, &error) ? ts_input_start(input)
                                                                     : (ts_bytes){"", 0};
    bench_fail("this failed: %s\n%.*s", line, (int)TS_MIN(said.size, 2000), said.bytes);
}

bench_usage bench_command(bench_context *bench, const char *const *arguments) {
    const char *out = bench_scratch(bench, "stdout");
    const char *err = bench_scratch(bench, "stderr");
    const char *usage = bench_scratch(bench, "usage.csv");
    TS_VECTOR(const char *) line = {0};
    *TS_PUSH(bench->arena, &line) = BENCH_STOPWATCH;
    *TS_PUSH(bench->arena, &line) = usage;
    *TS_PUSH(bench->arena, &line) =
        strcmp(arguments[0], "tilesim") == 0 ? BENCH_COMMAND : arguments[0];
    for (size_t i = 0; arguments[i]; i++) {
        *TS_PUSH(bench->arena, &line) = arguments[i + 1];
    }
    if (!run_to_success(line.items, out, err)) {
        fail_command(bench, arguments, err);
    }
    return (bench_usage){
        .wall_ms = bench_column_sum(bench, usage, "wall_ms"),
        .cpu_ms = bench_column_sum(bench, usage, "cpu_ms"),
        .peak_mb = bench_column_sum(bench, usage, "peak_mb"),
        .out = out,
    };
}

static bench_usage median_of(bench_context *bench, const char *const *arguments, uint32_t runs) {
    double *wall = TS_NEW(bench->arena, double, runs);
    double *cpu = TS_NEW(bench->arena, double, runs);
    double *peak = TS_NEW(bench->arena, double, runs);
    bench_usage usage = {0};
    for (uint32_t i = 0; i < runs; i++) {
        usage = bench_command(bench, arguments);
        wall[i] = usage.wall_ms;
        cpu[i] = usage.cpu_ms;
        peak[i] = usage.peak_mb;
    }
    return (bench_usage){bench_median(wall, runs), bench_median(cpu, runs),
                         bench_median(peak, runs), usage.out};
}

bench_usage bench_command_median(bench_context *bench, const char *const *arguments) {
    return median_of(bench, arguments, bench->runs);
}

static bool unpack(ts_arena *arena, const char *from, const char *to, ts_error *error) {
    ts_input *input = NULL;
    ts_output *output = NULL;
    if (!ts_input_open(arena, from, &input, error) || !ts_output_open(arena, to, &output, error)) {
        return false;
    }
    ts_bytes chunk;
    while (ts_input_read(input, &chunk, error)) {
        if (chunk.size == 0) {
            return ts_output_commit(output, error);
        }
        ts_output_write(output, chunk.bytes, chunk.size);
    }
    return false;
}

double bench_yardstick_ms(bench_context *bench) {
    static double yardstick_ms;
    if (yardstick_ms == 0) {
        const char *packed = bench_reference(bench, "gemm-1472", ".json.zst");
        const char *path = bench_scratch(bench, "yardstick.json");
        ts_error error;
        BENCH_TRY(unpack(bench->arena, packed, path, &error), error);
        const char *gzip[] = {"gzip", "-9", "-c", path, NULL};
        yardstick_ms = median_of(bench, gzip, YARDSTICK_RUNS).wall_ms;
    }
    return yardstick_ms;
}
