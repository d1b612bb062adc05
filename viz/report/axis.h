// A linear axis of whole numbers, with round ticks.
#ifndef TS_VIZ_REPORT_AXIS_H
#define TS_VIZ_REPORT_AXIS_H

#include "isa/api.h"

typedef struct {
    double low, high; // values
    double from, to;  // where they are drawn
    uint64_t first_tick, tick_step;
} ts_axis;

// Holds `low` to `high` with a margin on either side, and at most `ticks` ticks.
ts_axis ts_axis_around(double low, double high, double from, double to, uint32_t ticks);

static inline bool ts_axis_holds(const ts_axis *axis, double value) {
    return value >= axis->low && value <= axis->high;
}

static inline double ts_axis_place(const ts_axis *axis, double value) {
    return axis->from + (value - axis->low) / (axis->high - axis->low) * (axis->to - axis->from);
}

#endif
