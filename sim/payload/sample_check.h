// Holds a finished replay's memory against samples.
#ifndef TS_SIM_PAYLOAD_SAMPLE_CHECK_H
#define TS_SIM_PAYLOAD_SAMPLE_CHECK_H

#include "sim/base/sort.h"
#include "sim/engine/engine.h"
#include "sim/payload/samples.h"
#include "sim/payload/startup.h"

// Memory follows one iteration at a time, so samples are looked up in this order.
const ts_keyed *ts_samples_by_iteration(ts_arena *arena, const ts_samples *samples);

// Takes the samples of the engine's phase. Fails if one names a tile or iteration that it lacks.
bool ts_check_samples(ts_engine *engine, const ts_startup *startup, const ts_samples *samples,
                      ts_error *error);

#endif
