#include "tools/bench/baseline.h"

#include <math.h>
#include <string.h>

baseline_points baseline_of(bench_context *bench, const char *capture) {
    enum {
        CAPTURE,
        PHASE,
        POLICY,
        WIDTHS,
        CYCLES,
        BYTES,
    };
    static const ts_csv_column columns[] = {
        {"capture", true}, {"phase", true},  {"policy", true},
        {"widths", true},  {"cycles", true}, {"max_row_bytes", true},
    };
    ts_csv *csv =
        bench_table(bench, bench_reference(bench, "baseline", ".csv"), columns, TS_COUNT(columns));
    baseline_points points = {0};
    while (bench_next(csv)) {
        if (strcmp(ts_csv_text(csv, CAPTURE), capture) != 0) {
            continue;
        }
        baseline_point point = {
            .policy = ts_format(bench->arena, "%s", ts_csv_text(csv, POLICY)),
            .phase = (uint32_t)bench_cell(csv, PHASE),
            .cycles = (uint32_t)bench_cell(csv, CYCLES),
            .max_row_bytes = (uint32_t)bench_cell(csv, BYTES),
        };
        if (!ts_widths_parse(ts_csv_text(csv, WIDTHS), &point.widths)) {
            bench_fail("%s: unknown widths '%s'", ts_csv_name(csv), ts_csv_text(csv, WIDTHS));
        }
        *TS_PUSH(bench->arena, &points) = point;
    }
    if (points.count == 0) {
        bench_fail("%s has nothing for %s", ts_csv_name(csv), capture);
    }
    return points;
}

double baseline_yardsticks(bench_context *bench, const char *capture, const char *policy) {
    enum {
        CAPTURE,
        POLICY,
        SCHEDULE_MS,
        YARDSTICK_MS,
    };
    static const ts_csv_column columns[] = {
        {"capture", true}, {"policy", true}, {"schedule_ms", true}, {"yardstick_ms", true}};
    ts_csv *csv = bench_table(bench, bench_reference(bench, "baseline-speed", ".csv"), columns,
                              TS_COUNT(columns));
    while (bench_next(csv)) {
        if (strcmp(ts_csv_text(csv, CAPTURE), capture) == 0 &&
            strcmp(ts_csv_text(csv, POLICY), policy) == 0) {
            return bench_cell(csv, SCHEDULE_MS) / bench_cell(csv, YARDSTICK_MS);
        }
    }
    bench_fail("%s has no time for %s under %s", ts_csv_name(csv), capture, policy);
}

void mean_ratio_add(mean_ratio *mean, double ours, double theirs) {
    mean->log_sum += log(ours / theirs);
    mean->count++;
}

double mean_ratio_value(mean_ratio mean) {
    return exp(mean.log_sum / mean.count);
}
