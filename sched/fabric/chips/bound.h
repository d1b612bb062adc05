// How short a phase could be on several chips, or with the host.
#ifndef TS_SCHED_FABRIC_CHIPS_BOUND_H
#define TS_SCHED_FABRIC_CHIPS_BOUND_H

#include "sched/bound.h"

ts_bound ts_chips_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        ts_widths widths);

#endif
