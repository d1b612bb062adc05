// The two policies that try many schedules: `automatic` and `best`.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_SEARCH_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_SEARCH_H

#include "sched/schedule.h"

enum {
    TS_DEFAULT_EFFORT = 100
};

bool ts_ipu21_automatic(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        const ts_policy *policy, ts_schedule *schedule, ts_error *error);

// Its steps depend only on the phase and the policy.
bool ts_ipu21_best(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                   const ts_policy *policy, ts_schedule *schedule, ts_error *error);

bool ts_ipu21_trades(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                     const ts_policy *policy, ts_schedules *trades, ts_error *error);

#endif
