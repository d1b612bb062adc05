// Rows for times that are given. Nothing is moved, and no rule is checked but that an encoding
// exists: the rest is the simulator's to find.
#ifndef TS_SCHED_FABRIC_IPU21_TIMED_H
#define TS_SCHED_FABRIC_IPU21_TIMED_H

#include "sched/meaning/form.h"
#include "sched/schedule.h"

// Takes valid pieces of the form. Fills in all of the schedule but its pieces.
void ts_encode_timed(ts_arena *arena, const ts_machine *machine, const ts_form *form,
                     const ts_given_pieces *given, ts_schedule *schedule);

#endif
