// Runs a sweep's measurements on all threads, as the capture is read.
#ifndef TS_SCHED_RUN_SWEEP_RUNNER_H
#define TS_SCHED_RUN_SWEEP_RUNNER_H

#include "sched/run/sweep/phase_types.h"
#include "sched/run/sweep/point.h"
#include "sched/run/sweep/sweep.h"

typedef struct ts_runner ts_runner;

// Opens the inputs and reads the first phase, so that most mistakes show before a folder is made.
bool ts_runner_open(ts_arena *arena, const ts_sweep *sweep, ts_runner **runner, ts_error *error);

// Makes the measurements that the folder's journal lacks, and the timelines. Gives all the
// measurements, old and new, and each phase's traffic.
bool ts_runner_run(ts_runner *run, ts_sweep_points *points, ts_traffic_list *traffic,
                   ts_error *error);

#endif
