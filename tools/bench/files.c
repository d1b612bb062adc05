#include "tools/bench/harness.h"

#include "sim/io/csv.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

double bench_column_sum(bench_context *bench, const char *path, const char *column) {
    ts_arena *arena = ts_arena_child(bench->arena);
    ts_csv_column columns[] = {{column, true}};
    ts_csv *csv = NULL;
    ts_error error;
    BENCH_TRY(ts_csv_open(arena, path, columns, 1, &csv, &error), error);
    double sum = 0;
    ts_next next = TS_NEXT_END;
    while ((next = ts_csv_next(csv, &error)) == TS_NEXT_ITEM) {
        double value = 0;
        BENCH_TRY(ts_csv_real(csv, 0, &value, &error), error);
        sum += value;
    }
    BENCH_TRY(next == TS_NEXT_END, error);
    ts_arena_free(arena);
    return sum;
}
