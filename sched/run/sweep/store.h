// A finished sweep's measurements, in memory and in its folder.
#ifndef TS_SCHED_RUN_SWEEP_STORE_H
#define TS_SCHED_RUN_SWEEP_STORE_H

#include "sched/run/sweep/manifest.h"
#include "sched/run/sweep/phase_types.h"
#include "sched/run/sweep/point.h"

// Completes gathered points, and writes their tables, phase-types.json and then the manifest. That
// becomes complete, and lists them and the timelines. Those of light phases are removed.
bool ts_sweep_store(ts_arena *arena, const char *folder, ts_sweep_points *points,
                    const ts_traffic_list *traffic, ts_manifest *manifest, ts_error *error);

#endif
