// One measurement: a configuration on a phase, from scheduling to the verdict.
#ifndef TS_SCHED_RUN_SWEEP_MEASURE_H
#define TS_SCHED_RUN_SWEEP_MEASURE_H

#include "sched/run/sweep/point.h"
#include "sched/run/sweep/sweep.h"

// A configuration, made ready for a phase.
typedef struct {
    const ts_sweep_configuration *configuration;
    const ts_phase *phase;
    ts_recipe recipe;
    ts_bound bound; // of a policy
    ts_host_movement host;
} ts_trial;

typedef struct {
    ts_sweep_points points;
    const ts_rows **rows; // by point; NULL where there are none
} ts_point_figures;

bool ts_measure(ts_arena *arena, const ts_sweep *sweep, const ts_trial *trial, uint32_t position,
                ts_point_figures *measurement, ts_error *error);

// Draws the timeline of one of the trial's points. Without its rows, they are made again.
bool ts_draw_point(ts_arena *arena, const ts_sweep *sweep, const ts_trial *trial,
                   const ts_sweep_point *point, const ts_rows *rows, ts_error *error);

#endif
