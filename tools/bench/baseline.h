// The baseline: what ipu-stack's scheduler reaches on the reference captures.
#ifndef TOOLS_BENCH_BASELINE_H
#define TOOLS_BENCH_BASELINE_H

#include "sched/piece.h"
#include "tools/bench/bench.h"

typedef struct {
    const char *policy;
    ts_widths widths;
    uint32_t phase, cycles, max_row_bytes;
} baseline_point;

typedef TS_VECTOR(baseline_point) baseline_points;

// A capture's points.
baseline_points baseline_of(bench_context *bench, const char *capture);

// The time to schedule a whole capture under a policy.
double baseline_yardsticks(bench_context *bench, const char *capture, const char *policy);

// A geometric mean. It starts zeroed.
typedef struct {
    double log_sum;
    uint32_t count;
} mean_ratio;

void mean_ratio_add(mean_ratio *mean, double ours, double theirs);
double mean_ratio_value(mean_ratio mean);

#endif
