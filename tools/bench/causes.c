// Root causes: how often the first one names the tile whose row was spoilt, and what finding it
// costs.
#include "sim/fabric/causes.h"
#include "sim/base/clock.h"
#include "sim/rows/reader.h"
#include "tools/bench/bench.h"
#include "tools/bench/mistakes.h"

enum {
    MISTAKES = 1000
};

typedef struct {
    ts_phase phase;
    ts_rows rows;
} reference;

typedef TS_VECTOR(reference) references;

static references load_references(bench_context *bench) {
    references all = {0};
    for (uint32_t i = 0; i < BENCH_CAPTURES; i++) {
        const char *name = bench_capture_names[i];
        ts_capture capture = bench_load(bench, bench->arena, name);
        ts_rows_reader *reader = NULL;
        ts_error error;
        BENCH_TRY(ts_rows_open(bench->arena, bench->machine,
                               bench_reference(bench, name, ".rows.json.zst"), NULL, &reader,
                               &error),
                  error);
        for (uint32_t p = 0; p < capture.phase_count; p++) {
            reference one = {.phase = capture.phases[p]};
            BENCH_TRY(ts_rows_find(reader, &one.phase, bench->arena, &one.rows, &error), error);
            *TS_PUSH(bench->arena, &all) = one;
        }
    }
    return all;
}

static void run(bench_context *bench) {
    references all = load_references(bench);
    ts_random random = {1};
    uint32_t named = 0;
    uint32_t mended = 0;
    double replay_ms = 0;
    double causes_ms = 0;
    double *ratios = TS_NEW(bench->arena, double, MISTAKES);
    for (uint32_t made = 0; made < MISTAKES;) {
        ts_arena *arena = ts_arena_child(bench->arena);
        reference one = all.items[made % all.count];
        uint32_t tile = bench_spoil_one_field(arena, &one.rows, &random);
        ts_verdict verdict;
        ts_error error;
        double start = ts_clock_ms();
        BENCH_TRY(ts_replay(arena, bench->machine, &one.phase, &one.rows, NULL, &verdict, &error),
                  error);
        double replayed = ts_clock_ms();
        if (verdict.status != TS_PASS) {
            ts_causes causes = ts_find_causes(arena, bench->machine, &one.phase, &one.rows);
            double found = ts_clock_ms();
            named += causes.count > 0 && causes.items[0].tile == tile;
            mended += causes.mended_passes;
            replay_ms += replayed - start;
            causes_ms += found - replayed;
            ratios[made++] = (found - replayed) / (replayed - start);
        }
        ts_arena_free(arena);
    }
    bench_figure("the first cause names the spoilt tile", 100.0 * named / MISTAKES, "%",
                 BENCH_AT_LEAST(95));
    bench_figure("the mended phase passes", 100.0 * mended / MISTAKES, "%", BENCH_NO_TARGET);
    bench_figure("cost, over that of the replay: all together", causes_ms / replay_ms, "times",
                 BENCH_AT_MOST(20));
    bench_figure("the same: median", bench_median(ratios, MISTAKES), "times", BENCH_NO_TARGET);
    bench_figure("the same: 99th percentile", ratios[MISTAKES * 99 / 100], "times",
                 BENCH_NO_TARGET);
}

const bench_case bench_causes = {
    "causes", "root causes of 1,000 random single mistakes in the reference rows", true, run};
