// The benchmark. tools/bench/<name>.c defines `const bench_case bench_<name>`, which measures
// figures and reports each beside its target.
//
// Nothing here returns an error: a case that cannot go on ends with bench_fail.
#ifndef TOOLS_BENCH_BENCH_H
#define TOOLS_BENCH_BENCH_H

#include "sim/capture/reader.h"
#include "sim/io/csv.h"

typedef struct {
    ts_arena *arena; // freed after the case
    const ts_machine *machine;
    uint32_t runs;        // how many times to measure, for a median
    const char *captures; // the folder of reference captures, or NULL if there is none
} bench_context;

typedef struct {
    const char *name, *summary;
    bool needs_captures; // it is skipped without the folder of reference captures
    void (*run)(bench_context *bench);
} bench_case;

_Noreturn void bench_fail(const char *format, ...) TS_PRINTF(1, 2);

// BENCH_TRY(ts_capture_load(..., &error), error);
#define BENCH_TRY(call, error) ((call) ? (void)0 : bench_fail("%s", (error).message))

// Files.

enum {
    BENCH_CAPTURES = 9
};

extern const char *const bench_capture_names[BENCH_CAPTURES];

// bench_reference(bench, "gemm-1472", ".rows.json.zst"), in the folder of reference captures.
const char *bench_reference(bench_context *bench, const char *name, const char *ending);
ts_capture bench_load(bench_context *bench, ts_arena *arena, const char *name);

// In a folder that is removed after the case.
const char *bench_scratch(bench_context *bench, const char *name);

// Measuring.

typedef struct {
    double wall_ms, cpu_ms;
    double peak_mb;  // resident, in millions of bytes
    const char *out; // the path of a file with its standard output, until the next command
} bench_usage;

// Runs a command once, and fails unless it exits 0. The arguments end with NULL. "tilesim" as the
// first means the one that was built with the benchmark.
bench_usage bench_command(bench_context *bench, const char *const *arguments);

// Runs it `runs` times, and gives the median of each figure.
bench_usage bench_command_median(bench_context *bench, const char *const *arguments);

// bench_command(bench, BENCH_TILESIM("replay", path, "--csv"))
#define BENCH_TILESIM(...) ((const char *[]){"tilesim", __VA_ARGS__, NULL})

// Reading a CSV file, such as a command's output: `while (bench_next(csv)) bench_cell(csv, 0)`.
ts_csv *bench_table(bench_context *bench, const char *path, const ts_csv_column *columns,
                    size_t column_count);
bool bench_next(ts_csv *csv);
double bench_cell(const ts_csv *csv, uint32_t column);
double bench_column_sum(bench_context *bench, const char *path, const char *column);

// Sorts the values.
double bench_median(double *values, uint32_t count);

// Reporting.

typedef struct {
    enum {
        BENCH_NONE,
        BENCH_CEILING,
        BENCH_FLOOR,
    } kind;
    double value;
} bench_target;

#define BENCH_AT_MOST(limit) ((bench_target){BENCH_CEILING, limit})
#define BENCH_AT_LEAST(limit) ((bench_target){BENCH_FLOOR, limit})
#define BENCH_NO_TARGET ((bench_target){BENCH_NONE, 0})

void bench_figure(const char *what, double value, const char *unit, bench_target target);

// Reports a time in yardsticks, which is the target's unit too. Without the reference captures
// there is no yardstick, and it reports milliseconds alone.
void bench_time(bench_context *bench, const char *what, double ms, bench_target target);

// The median time of gzip -9 on the unpacked gemm-1472.json, measured once in a run.
double bench_yardstick_ms(bench_context *bench);

#endif
