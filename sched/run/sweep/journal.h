// The measurements of an unfinished sweep, appended as each ends, so that a kill loses none.
#ifndef TS_SCHED_RUN_SWEEP_JOURNAL_H
#define TS_SCHED_RUN_SWEEP_JOURNAL_H

#include "sched/run/sweep/point.h"

typedef struct ts_journal ts_journal;

// Appends the measurements that the file holds to `points`, and drops one that was cut short. The
// file is made if it is not there, and closed with the arena.
TS_API bool ts_journal_open(ts_arena *arena, const char *path, ts_journal **journal,
                            ts_sweep_points *points, ts_error *error);

// Whether the file holds a whole measurement, or cannot be read. It changes nothing.
bool ts_journal_has_points(const char *path);

// The points of one measurement: a later run finds all of them or none. Threads may call it at
// once.
TS_API bool ts_journal_append(ts_arena *arena, ts_journal *journal, const ts_sweep_points *points,
                              ts_error *error);

#endif
