// All the points of a sweep, and the tables that hold them.
#ifndef TS_SCHED_RUN_SWEEP_RESULTS_H
#define TS_SCHED_RUN_SWEEP_RESULTS_H

#include "sched/run/sweep/phase_types.h"
#include "sched/run/sweep/point.h"

TS_API void ts_results_sort(ts_sweep_points *points);

// The point of the same name among sorted ones, or NULL.
TS_API ts_sweep_point *ts_results_find(const ts_sweep_points *points, const ts_sweep_point *like);

// Sorts measurements, joins those of one point, and works out medians and frontiers. Fails if two
// measurements of a point disagree in anything but their timings.
TS_API bool ts_results_gather(ts_arena *arena, ts_sweep_points *points, ts_error *error);

// Gives each point its phase's iterations, its program cycles and its `schedule` command.
void ts_results_complete(ts_arena *arena, ts_sweep_points *points, const ts_traffic_list *traffic);

// How many of the sorted points from `first` on are of its phase.
TS_API uint32_t ts_results_phase_size(const ts_sweep_points *points, uint32_t first);

// The fastest of some points that did not fail, or NULL.
TS_API const ts_sweep_point *ts_results_fastest(const ts_sweep_point *points, uint32_t count);

// Sets the frontier flags of sorted points.
TS_API void ts_results_mark_frontiers(ts_arena *arena, ts_sweep_points *points);

TS_API ts_sweep_points ts_results_on_frontier(ts_arena *arena, const ts_sweep_points *points);

// Sorted, and as the file has them: without timings, and with nothing worked out again.
TS_API bool ts_results_load(ts_arena *arena, const char *path, ts_sweep_points *points,
                            ts_error *error);

// Gives each of the sorted points its timings, and leaves its median as it is.
TS_API bool ts_results_load_timings(ts_arena *arena, const char *path, ts_sweep_points *points,
                                    ts_error *error);

TS_API uint64_t ts_median_schedule_us(ts_arena *arena, const ts_sweep_point *point);

TS_API bool ts_results_write(ts_arena *arena, const char *path, ts_point_table table,
                             const ts_sweep_points *points, ts_error *error);

#endif
