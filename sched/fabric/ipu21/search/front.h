// The schedules that have been tried and that none beats in both cycles and the largest row.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_FRONT_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_FRONT_H

#include "sched/fabric/ipu21/place/placer.h"
#include "sched/schedule.h"

typedef struct {
    const ts_form *form;
    ts_schedule schedule; // its pieces are those of the form
    uint32_t row_bytes;   // of the largest row
    ts_arena *arena;      // holds the schedule
} ts_kept;

typedef struct {
    ts_arena *arena;
    uint32_t storable;       // the largest row that a tile can hold
    TS_VECTOR(ts_kept) kept; // fastest first, so with ever smaller rows
} ts_front;

// The schedules that are taken from it live in `arena`.
ts_front ts_front_new(ts_arena *arena, const ts_machine *machine);

// Keeps what the placer holds, if it belongs on the front.
void ts_front_offer(ts_front *front, ts_placer *placer);

// The same for a schedule in a child of the front's arena, which is freed if it is not kept.
void ts_front_add(ts_front *front, ts_kept kept);

// The fastest within a limit on the largest row (0 for what a tile can hold), or else the one with
// the smallest.
const ts_kept *ts_front_pick(const ts_front *front, uint32_t max_row_bytes);

// The schedule, in pieces of the original phase.
ts_schedule ts_kept_schedule(const ts_kept *kept);

// Frees all its schedules but one.
void ts_front_keep_only(ts_front *front, const ts_kept *kept);

#endif
