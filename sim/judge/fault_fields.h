// Faults as the rows of a table.
#ifndef TS_SIM_JUDGE_FAULT_FIELDS_H
#define TS_SIM_JUDGE_FAULT_FIELDS_H

#include "sim/capture/phase.h"
#include "sim/judge/verdict.h"

// The fault with its places as a file names them: see ts_named_place.
ts_fault ts_fault_named(const ts_phase *phase, const ts_fault *fault);

// A tile's number, or "host", or "" for TS_NONE.
const char *ts_tile_text(ts_arena *arena, uint32_t tile);

// A list of faults as a table: phase, rule, status, iteration, tile, cycle and so on.
enum {
    TS_FAULT_COLUMNS = 19
};

TS_API const char *ts_fault_column(uint32_t column);

// A field that does not apply is empty.
TS_API void ts_fault_fields(ts_arena *arena, uint32_t phase_number, const ts_fault *fault,
                            const char *fields[TS_FAULT_COLUMNS]);

#endif
