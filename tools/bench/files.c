#include "tools/bench/harness.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h> // where macOS declares mkdtemp

const char *const bench_capture_names[BENCH_CAPTURES] = {
    "mlp-64",        "mlp-repeat27-64",   "attention-64",    "broadcast-64", "mlp-repeat12-256",
    "attention-736", "mlp-repeat27-1472", "siglip-mlp-1472", "gemm-1472",
};

static char scratch_folder[PATH_MAX];

const char *bench_reference(bench_context *bench, const char *name, const char *ending) {
    if (!bench->captures) {
        bench_fail("%s%s is needed: name its folder with --captures", name, ending);
    }
    return ts_format(bench->arena, "%s/%s%s", bench->captures, name, ending);
}

ts_capture bench_load(bench_context *bench, ts_arena *arena, const char *name) {
    ts_capture capture;
    ts_error error;
    const char *path = bench_reference(bench, name, ".json.zst");
    BENCH_TRY(ts_capture_load(arena, bench->machine, path, NULL, &capture, &error), error);
    return capture;
}

const char *bench_scratch(bench_context *bench, const char *name) {
    if (!scratch_folder[0]) {
        const char *parent = getenv("TMPDIR");
        char *folder = ts_format(bench->arena, "%s/tilesim-bench-XXXXXX", parent ? parent : "/tmp");
        if (!mkdtemp(folder)) {
            bench_fail("%s: %s", folder, strerror(errno));
        }
        snprintf(scratch_folder, sizeof scratch_folder, "%s", folder);
    }
    return ts_format(bench->arena, "%s/%s", scratch_folder, name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void bench_clean_up(void) {
    if (scratch_folder[0]) {
        nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
        scratch_folder[0] = '\0';
    }
}

ts_csv *bench_table(bench_context *bench, const char *path, const ts_csv_column *columns,
                    size_t column_count) {
    ts_csv *csv = NULL;
    ts_error error;
    ts_input *input = NULL;
    ts_csv_table table = {.columns = columns, .column_count = column_count, .selective = true};
    BENCH_TRY(ts_input_open(bench->arena, path, &input, &error) &&
                  ts_csv_open_table(bench->arena, input, &table, &csv, &error),
              error);
    return csv;
}

bool bench_next(ts_csv *csv) {
    ts_error error;
    ts_next next = ts_csv_next(csv, &error);
    BENCH_TRY(next != TS_NEXT_ERROR, error);
    return next == TS_NEXT_ITEM;
}

double bench_cell(const ts_csv *csv, uint32_t column) {
    double value = 0;
    ts_error error;
    BENCH_TRY(ts_csv_real(csv, column, &value, &error), error);
    return value;
}

double bench_column_sum(bench_context *bench, const char *path, const char *column) {
    bench_context brief = *bench;
    brief.arena = ts_arena_child(bench->arena);
    ts_csv_column columns[] = {{column, true}};
    double sum = 0;
    for (ts_csv *csv = bench_table(&brief, path, columns, 1); bench_next(csv);) {
        sum += bench_cell(csv, 0);
    }
    ts_arena_free(brief.arena);
    return sum;
}
