// The configurations that a sweep tries when it is not told otherwise.
#ifndef TS_SCHED_RUN_SWEEP_CONFIGURATIONS_H
#define TS_SCHED_RUN_SWEEP_CONFIGURATIONS_H

#include "sched/policy.h"
#include "sim/base/vector.h"
#include "sim/capture/phase.h"

typedef TS_VECTOR(ts_policy) ts_policies;

// The standard policies at ordinary widths and then, if the phase has anything to pair, at paired
// widths.
TS_API ts_policies ts_standard_configurations(ts_arena *arena, const ts_phase *phase);

// Whether a fabric's scheduler takes a built-in policy.
bool ts_fabric_offers(ts_fabric_kind fabric, const ts_policy *policy);

typedef TS_VECTOR(const char *) ts_policy_names;

// The policies that a fabric has, at the standard sizes where they take one, and without `best`.
ts_policy_names ts_standard_policies_of(ts_arena *arena, ts_fabric_kind fabric);

#endif
