// What a sweep has to do for one phase, and how far it has come.
#ifndef TS_SCHED_RUN_SWEEP_WORKLIST_H
#define TS_SCHED_RUN_SWEEP_WORKLIST_H

#include "sched/run/sweep/measure.h"

typedef struct ts_worklist {
    ts_arena *arena; // holds the worklist and all that it points to
    ts_phase phase;
    bool described; // its traffic is known
    double share;   // of the capture's file
    TS_VECTOR(ts_trial) trials;

    // By position. Each trial comes once for each repeat, in a seeded random order.
    uint32_t count;
    const ts_trial **order;
    bool *done;
    uint32_t started, finished, resumed; // `started` is a position, and the others are counts

    // The fastest point so far, kept for the timeline. Its rows are NULL if an earlier run found
    // it.
    const ts_sweep_point *leader;
    const ts_rows *leader_rows;
    ts_arena *leader_arena;
    struct ts_worklist *next_to_draw;
} ts_worklist;

// For a worklist that has its arena and its phase. There is a reader for each configuration.
bool ts_worklist_prepare(ts_worklist *worklist, const ts_sweep *sweep,
                         ts_source_reader *const *readers, ts_error *error);

// Takes in the points of this phase that earlier runs measured. They must outlive the worklist.
bool ts_worklist_resume(ts_worklist *worklist, const ts_sweep_point *points, uint32_t count,
                        ts_error *error);

// The next position that is not done, or TS_NONE.
uint32_t ts_worklist_start(ts_worklist *worklist);

void ts_worklist_finish(ts_worklist *worklist, const ts_point_figures *measurement);

// A copy that shares nothing with a measurement's arena.
ts_sweep_point ts_point_copy(ts_arena *arena, const ts_sweep_point *point);

#endif
