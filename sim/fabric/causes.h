// Root causes. One mistake in a row can give thousands of faults, most of them on other tiles. This
// groups the faults by what explains them, and confirms a guess by mending the rows and replaying.
#ifndef TS_SIM_FABRIC_CAUSES_H
#define TS_SIM_FABRIC_CAUSES_H

#include "sim/fabric/replay.h"

typedef struct {
    uint32_t count;
    const ts_cause *items; // the likeliest first
    uint64_t total_faults; // of the rows; some may have no cause listed
    bool mended_passes;    // with all these mended, the phase has no fault
} ts_causes;

// Takes rows on which ts_replay has given a verdict. It replays them some ten times for each
// mistake, so call it only for a phase that does not pass.
ts_causes ts_find_causes(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_rows *rows);

// A sentence for each cause, with the instructions around it. Every line ends with a newline.
const char *ts_causes_text(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_rows *rows, const ts_causes *causes);

#endif
