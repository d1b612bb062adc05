// From a saved sweep to the plain structs that viz draws.
#ifndef TOOLS_FRONTIER_MODEL_H
#define TOOLS_FRONTIER_MODEL_H

#include "sched/run/sweep/manifest.h"
#include "sched/run/sweep/point.h"
#include "viz/report/report.h"

// The points are sorted, and have their frontiers marked. This completes them.
bool frontier_model(ts_arena *arena, const char *folder, const ts_manifest *manifest,
                    ts_sweep_points *points, ts_sweep_report *report, ts_error *error);

#endif
