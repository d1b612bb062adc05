// Reading a frontier: what each step along it buys, and when the effort pays.
#ifndef TS_VIZ_REPORT_TRADES_H
#define TS_VIZ_REPORT_TRADES_H

#include "viz/report/report.h"

// Points with the same cycles and bytes, for which one stands.
typedef struct {
    const ts_report_point *point;
    uint32_t equals; // how many others there are
} ts_frontier_step;

typedef TS_VECTOR(ts_frontier_step) ts_frontier_steps;

// The distinct points of a frontier, from the smallest rows to the fewest cycles.
ts_frontier_steps ts_steps_along(ts_arena *arena, const ts_report_phase *phase,
                                 ts_row_measure storage);

// "32 more bytes save 7,790 program cycles"
const char *ts_trade_text(ts_arena *arena, const ts_report_phase *phase,
                          const ts_report_point *from, const ts_report_point *to,
                          ts_row_measure storage);

uint32_t ts_count_failed(const ts_report_phase *phase);

// The schedule that took least time to compute, of those that did not fail. May be NULL.
const ts_report_point *ts_quickest_to_compute(const ts_report_phase *phase);

enum {
    TS_NEVER = 0
};

// The fewest runs after which `candidate` has saved more time than it took longer to compute than
// `base`, or TS_NEVER.
uint64_t ts_payback_runs(const ts_report_point *base, const ts_report_point *candidate,
                         uint32_t clock_mhz);

#endif
