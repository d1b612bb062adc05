// Holds a finished replay's memory against samples.
#ifndef TS_SIM_PAYLOAD_SAMPLE_CHECK_H
#define TS_SIM_PAYLOAD_SAMPLE_CHECK_H

#include "sim/judge/judge.h"
#include "sim/payload/payload.h"
#include "sim/payload/samples.h"
#include "sim/payload/startup.h"

// Where each sample's word came from.
const ts_content *ts_sample_contents(ts_arena *arena, ts_memory *memory, const ts_samples *samples);

// Takes the samples of the judge's phase. Fails if one names a tile or iteration that it lacks.
// Groups the mismatches in the result, in `arena`.
bool ts_check_samples(ts_judge *judge, const ts_startup *startup, const ts_samples *samples,
                      ts_arena *arena, ts_payload_result *result, ts_error *error);

#endif
