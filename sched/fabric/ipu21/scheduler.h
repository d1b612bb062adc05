// The members of the IPU21's ts_scheduler that other files define.
#ifndef TS_SCHED_FABRIC_IPU21_SCHEDULER_H
#define TS_SCHED_FABRIC_IPU21_SCHEDULER_H

#include "sched/fabric/scheduler.h"

bool ts_ipu21_given(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_given_pieces *given, ts_schedule *schedule, ts_error *error);
ts_bound ts_ipu21_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        ts_widths widths);

#endif
