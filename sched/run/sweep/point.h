// A point of a sweep: what one configuration makes of one phase. It is a line of results.csv.
#ifndef TS_SCHED_RUN_SWEEP_POINT_H
#define TS_SCHED_RUN_SWEEP_POINT_H

#include "sim/io/csv.h"
#include "sim/judge/rules.h"

// One raw measurement. Times are whole microseconds, so that files hold them exactly.
typedef struct {
    uint64_t position; // in the order in which the phase's measurements were started
    uint64_t schedule_us, replay_us;
} ts_sweep_timing;

// The phase, the configuration, its family, its settings and the widths name a point.
typedef struct {
    uint64_t phase;
    const char *configuration, *family, *widths;
    const char *settings; // "max-row-bytes=532", a plugin's options, or ""

    ts_status status;
    const char *rules;
    const char *error; // why there are no rows, or ""
    uint64_t cycles, maximum_row_bytes, total_row_bytes, max_patch_words;
    uint64_t first_activity_span, endpoint_bound, lower_bound;
    uint64_t transfers, destinations, fingerprint;
    double movement_cost;

    const char *command;
    bool maximum_row_frontier, total_row_frontier;
    uint64_t schedule_us; // the median
    TS_VECTOR(ts_sweep_timing) timings;

    bool modelled; // the cycles rest on settings, not on exact rules
    // These follow from the rest and from the phase. The last two are 0 and "" if the point failed.
    uint64_t iterations;
    uint64_t total_cycles; // cycles times iterations
    const char *schedule_command;
} ts_sweep_point;

typedef TS_VECTOR(ts_sweep_point) ts_sweep_points;

// The family of schedules that come from a file of rows or timing.
#define TS_FILE_FAMILY "file"

// The order of results.csv, as for qsort. It is 0 for measurements of the same point.
TS_API int ts_point_order(const ts_sweep_point *a, const ts_sweep_point *b);

// Whether `a` has fewer cycles, or failing that smaller rows, or failing that comes first. A failed
// point is never faster, and any other is faster than NULL.
TS_API bool ts_point_is_faster(const ts_sweep_point *a, const ts_sweep_point *b);

// "phase 3, stream-64 at paired widths"
TS_API const char *ts_point_name(ts_arena *arena, const ts_sweep_point *point);

// The first column in which they differ, or NULL. Unless `all`, only what a replay decides counts.
TS_API const char *ts_point_difference(const ts_sweep_point *a, const ts_sweep_point *b, bool all);

// The tables that points are kept in.
typedef enum {
    TS_TABLE_RESULTS, // a line for each point
    TS_TABLE_TIMINGS, // a line for each timing, with the point's name
    TS_TABLE_JOURNAL, // a line for each timing, with the whole point
} ts_point_table;

TS_API void ts_points_put_header(ts_csv_writer *csv, ts_point_table table);
TS_API void ts_point_put(ts_csv_writer *csv, ts_point_table table, const ts_sweep_point *point);

// Appends a point for each line. What the table lacks is zero.
TS_API bool ts_points_read(ts_arena *arena, const char *path, ts_point_table table,
                           ts_sweep_points *points, ts_error *error);

#endif
