// A quick look at whether `advise` is worth running.
#ifndef TS_SCHED_RUN_ADVISE_HINT_H
#define TS_SCHED_RUN_ADVISE_HINT_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"

// Whether the loads suggest that another placement would make the phase a tenth shorter. It takes
// one pass over the phase and schedules nothing, so it promises nothing.
bool ts_advice_may_help(ts_arena *arena, const ts_machine *machine, const ts_phase *phase);

#endif
