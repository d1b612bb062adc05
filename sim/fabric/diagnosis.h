// Faults in words, for people and for spreadsheets.
#ifndef TS_SIM_FABRIC_DIAGNOSIS_H
#define TS_SIM_FABRIC_DIAGNOSIS_H

#include "sim/fabric/replay.h"
#include "sim/judge/fault_fields.h"

// One line, with no newline: the rule, phase, iteration, tile and cycle, and the cause.
TS_API const char *ts_fault_summary(ts_arena *arena, uint32_t phase_number, const ts_fault *fault);

// The summary, the transfer, what the word should have been and where it came from, and the
// instructions nearby on both tiles. Every line ends with a newline. `rows` may be NULL.
TS_API const char *ts_fault_diagnosis(ts_arena *arena, const ts_machine *machine,
                                      const ts_phase *phase, const ts_rows *rows,
                                      const ts_fault *fault);

// The diagnosis of the first fault, and for each rule its count and first summary. Empty for a
// pass.
TS_API const char *ts_verdict_diagnosis(ts_arena *arena, const ts_machine *machine,
                                        const ts_phase *phase, const ts_rows *rows,
                                        const ts_verdict *verdict);

#endif
