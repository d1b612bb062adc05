// The Wormhole model against cycles that were measured on the chip. With TILESIM_PLOT=FILE it also
// draws the manual's plot.
#include "sim/capture/wormhole/recording.h"
#include "tools/bench/bench.h"
#include "viz/plot/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double sum, worst;
    uint32_t count;
} errors;

typedef TS_VECTOR(double) numbers;

static const char *reference(bench_context *bench, const char *name) {
    return bench_reference(bench, "../noc/wormhole/", name);
}

static void add_error(errors *all, double predicted, double measured) {
    double error = 100 * fabs(predicted / measured - 1);
    *all = (errors){all->sum + error, fmax(all->worst, error), all->count + 1};
}

static void report(bench_context *bench, const char *what, errors all, bench_target mean,
                   bench_target worst) {
    what = ts_format(bench->arena, "%s (%u)", what, all.count);
    bench_figure(ts_format(bench->arena, "%s: mean error", what), all.sum / all.count, "%", mean);
    bench_figure(ts_format(bench->arena, "%s: worst error", what), all.worst, "%", worst);
}

// These traces hold only reads, so a core finishes when its last word arrives.
static void add_core_errors(bench_context *bench, const char *trace, numbers *cores) {
    static const ts_csv_column columns[] = {{"tile", true}, {"arrived", true}};
    const char *events = bench_scratch(bench, "events.csv");
    bench_command(bench, BENCH_TILESIM("replay", trace, "--events", events));
    double finishes[TS_WORMHOLE_TILES] = {0};
    for (ts_csv *csv = bench_table(bench, events, columns, TS_COUNT(columns)); bench_next(csv);) {
        double *finish = &finishes[(size_t)bench_cell(csv, 0) % TS_WORMHOLE_TILES];
        *finish = fmax(*finish, bench_cell(csv, 1) + 1);
    }
    ts_machine *machine = TS_COPY(bench->arena, ts_machine, bench->machine, 1);
    ts_capture capture;
    ts_error error;
    BENCH_TRY(ts_capture_load(bench->arena, machine, trace,
                              &(ts_read_options){.described = machine}, &capture, &error),
              error);
    for (uint32_t tile = 0; tile < TS_WORMHOLE_TILES; tile++) {
        uint32_t measured = capture.phases[0].recording->finishes[tile];
        if (measured) {
            *TS_PUSH(bench->arena, cores) = 100 * fabs(finishes[tile] / measured - 1);
        }
    }
}

// Each has the points of the traces that were fitted on, and then those of the others.
static void draw(bench_context *bench, const char *path, ts_series workers[2], ts_series dram[2]) {
    for (uint32_t held = 0; held < 2; held++) {
        workers[held].name = dram[held].name = held ? "held out" : "fitted on";
        workers[held].colour = dram[held].colour = held ? TS_VERMILLION : TS_BLUE;
        workers[held].marker = dram[held].marker = held ? TS_MARKER_DIAMOND : TS_MARKER_ROUND;
    }
    ts_plot plots[2] = {
        {.x_label = "measured cycles, reads from workers",
         .y_label = "predicted cycles",
         .series = workers,
         .series_count = 2,
         .diagonal_name = "no error"},
    };
    plots[1] = plots[0];
    plots[1].x_label = "measured cycles, reads from DRAM";
    plots[1].series = dram;
    ts_error error;
    BENCH_TRY(ts_write_plots(bench->arena, path, "The Wormhole model against the chip",
                             "Each point is one of tt-npe's traces. They hold only unicast reads.",
                             plots, TS_COUNT(plots), &error),
              error);
}

// The figures were fitted on the first, third, fifth... trace of the list.
static void check_traces(bench_context *bench) {
    static const ts_csv_column columns[] = {
        {"trace", true}, {"family", true}, {"measured_cycles", true}, {"tt_npe_cycles", true}};
    errors all = {0};
    errors theirs = {0};
    errors halves[2] = {0};
    errors families[2] = {0};
    numbers cores[2] = {0};
    ts_series series[2][2] = {0};
    double ms = 0;
    ts_csv *csv = bench_table(bench, reference(bench, "measured.csv"), columns, TS_COUNT(columns));
    while (bench_next(csv)) {
        const char *trace =
            reference(bench, ts_format(bench->arena, "traces/%s.json.gz", ts_csv_text(csv, 0)));
        bench_usage usage =
            bench_command_median(bench, BENCH_TILESIM("replay", trace, "--threads", "1", "--csv"));
        double predicted = bench_column_sum(bench, usage.out, "cycles");
        double measured = bench_cell(csv, 2);
        if (bench_column_sum(bench, usage.out, "measured_cycles") != measured) {
            bench_fail("%s: the measured cycles were misread", trace);
        }
        bool is_dram = strcmp(ts_csv_text(csv, 1), "dram") == 0;
        uint32_t held = all.count % 2;
        add_error(&all, predicted, measured);
        add_error(&halves[held], predicted, measured);
        add_error(&families[is_dram], predicted, measured);
        add_error(&theirs, bench_cell(csv, 3), measured);
        add_core_errors(bench, trace, &cores[is_dram]);
        *TS_PUSH(bench->arena, &series[is_dram][held].points) = (ts_point){measured, predicted};
        ms += usage.wall_ms;
    }
    report(bench, "all traces", all, BENCH_AT_MOST(2.7), BENCH_AT_MOST(10));
    report(bench, "fitted on", halves[0], BENCH_NO_TARGET, BENCH_NO_TARGET);
    report(bench, "held out", halves[1], BENCH_AT_MOST(3), BENCH_AT_MOST(10));
    report(bench, "tt-npe on all", theirs, BENCH_NO_TARGET, BENCH_NO_TARGET);
    for (uint32_t is_dram = 0; is_dram < 2; is_dram++) {
        const char *family = is_dram ? "dram" : "workers";
        numbers own = cores[is_dram];
        report(bench, family, families[is_dram], BENCH_NO_TARGET, BENCH_NO_TARGET);
        bench_figure(
            ts_format(bench->arena, "%s: single cores (%u), median error", family, own.count),
            bench_median(own.items, own.count), "%", BENCH_NO_TARGET);
        bench_figure(ts_format(bench->arena, "%s: single cores, worst error", family),
                     own.count ? own.items[own.count - 1] : 0, "%", BENCH_NO_TARGET);
    }
    bench_time(bench, "all traces together", ms, BENCH_AT_MOST(10));
    if (getenv("TILESIM_PLOT")) {
        draw(bench, getenv("TILESIM_PLOT"), series[0], series[1]);
    }
}

enum {
    OPERATION,
    PLACEMENT,
    TRANSACTIONS,
    FIRST_SIZE,
};

// Core (1,1) issues all transactions at once. A round trip on one axis is 12 hops in a column and
// 10 in a row; the measurements' difference from both axes together shows that they used a column.
static double predict_cell(bench_context *bench, const ts_csv *csv, const char *bytes) {
    bool is_dram = strcmp(ts_csv_text(csv, OPERATION), "dram_read") == 0;
    bool writes = strcmp(ts_csv_text(csv, OPERATION), "l1_write") == 0;
    uint32_t x = is_dram ? 0 : strcmp(ts_csv_text(csv, PLACEMENT), "same_axis") == 0 ? 1 : 2;
    const char *path = bench_scratch(bench, "cell.json");
    ts_output *output = NULL;
    ts_error error;
    BENCH_TRY(ts_output_open(bench->arena, path, &output, &error), error);
    for (uint32_t i = 0; i < (uint32_t)bench_cell(csv, TRANSACTIONS); i++) {
        ts_output_printf(
            output,
            "%c{\"proc\":\"BRISC\",\"noc\":\"NOC_%d\",\"sx\":1,\"sy\":1,\"dx\":%u,\"dy\":5,"
            "\"num_bytes\":%s,\"type\":\"%s\",\"timestamp\":0}\n",
            i ? ',' : '[', is_dram, x, bytes, writes ? "WRITE" : "READ");
    }
    ts_output_printf(output, "]\n");
    BENCH_TRY(ts_output_commit(output, &error), error);
    return bench_column_sum(bench, bench_command(bench, BENCH_TILESIM("replay", path, "--csv")).out,
                            "cycles");
}

static void check_microbenchmarks(bench_context *bench) {
    static const ts_csv_column columns[] = {
        {"operation", true}, {"placement", true}, {"transactions", true}, {"64", false},
        {"128", false},      {"256", false},      {"512", false},         {"1024", false},
        {"2048", false},     {"4096", false},     {"8192", false},        {"16384", false},
        {"32768", false},    {"65536", false},
    };
    errors all = {0};
    ts_csv *csv =
        bench_table(bench, reference(bench, "microbench.csv"), columns, TS_COUNT(columns));
    while (bench_next(csv)) {
        for (uint32_t size = FIRST_SIZE; size < TS_COUNT(columns); size++) {
            if (*ts_csv_text(csv, size)) {
                add_error(&all, predict_cell(bench, csv, columns[size].name),
                          bench_cell(csv, size));
            }
        }
    }
    report(bench, "microbenchmarks", all, BENCH_NO_TARGET, BENCH_AT_MOST(10));
}

static void run(bench_context *bench) {
    check_traces(bench);
    check_microbenchmarks(bench);
}

const bench_case bench_wormhole = {"wormhole", "the Wormhole model against the chip", true, run};
