// phase-types.json: what each phase's traffic looks like.
#ifndef TS_SCHED_RUN_SWEEP_PHASE_TYPES_H
#define TS_SCHED_RUN_SWEEP_PHASE_TYPES_H

#include "sched/analysis/traffic.h"
#include "sim/base/vector.h"

// The file holds nothing about single tiles, so those fields are zero in what is loaded.
typedef TS_VECTOR(ts_traffic) ts_traffic_list;

// By rising phase number, and each phase once.
TS_API bool ts_phase_types_write(ts_arena *arena, const char *path, const ts_traffic_list *phases,
                                 ts_error *error);

// Appends to the list.
TS_API bool ts_phase_types_load(ts_arena *arena, const char *path, ts_traffic_list *phases,
                                ts_error *error);

#endif
