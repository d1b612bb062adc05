// The gap filler. Where the placer appends, this puts each piece into the first gap that holds it,
// those on the longest chain of dependencies first. It pays where transfers are small, since their
// controls then leave most starts impossible.
#ifndef TS_SCHED_FABRIC_IPU21_FILL_FILLER_H
#define TS_SCHED_FABRIC_IPU21_FILL_FILLER_H

#include "sched/dependencies.h"
#include "sched/fabric/ipu21/fill/calendar.h"

typedef struct {
    ts_calendar *calendar;
    ts_dependencies dependencies;
    TS_VECTOR(ts_piece) pieces; // each after those that it depends on
    int32_t cycles;
} ts_filling;

// Whether a form is all ordinary under `widths`, and no tile has to switch its base.
bool ts_can_fill(ts_arena *arena, const ts_form *form, ts_widths widths);

// Gives NULL if the phase does not end by `horizon`, or would take too much work or memory.
ts_filling *ts_fill_gaps(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         bool proven, int32_t horizon);

// Shortens a filling towards `goal` cycles, by letting late pieces push others out of their places.
// `work` counts spans tested. Afterwards the calendar no longer matches the pieces.
void ts_filling_tighten(ts_filling *filling, int32_t goal, uint64_t work);

#endif
