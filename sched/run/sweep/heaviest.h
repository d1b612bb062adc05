// The phases of a sweep that take the most program cycles. Only they get pictures, so that a
// thousand small phases cost little more than their measurements.
#ifndef TS_SCHED_RUN_SWEEP_HEAVIEST_H
#define TS_SCHED_RUN_SWEEP_HEAVIEST_H

#include "sched/run/sweep/point.h"
#include "sim/io/selection.h"

enum {
    TS_HEAVIEST_PHASES = 36
};

typedef struct {
    uint32_t phase;
    uint64_t total_cycles; // of its fastest point
} ts_phase_weight;

static inline bool ts_weighs_more(ts_phase_weight a, ts_phase_weight b) {
    return a.total_cycles != b.total_cycles ? a.total_cycles > b.total_cycles : a.phase < b.phase;
}

// For points that are sorted and complete. Phases in which all failed are left out.
ts_selection ts_heaviest_phases(ts_arena *arena, const ts_sweep_points *points);

#endif
