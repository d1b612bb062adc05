// The simulator: it runs encoded rows, and judges them against what a phase means.
#ifndef TS_SIM_FABRIC_REPLAY_H
#define TS_SIM_FABRIC_REPLAY_H

#include "sim/capture/phase.h"
#include "sim/fabric/trace.h"
#include "sim/judge/verdict.h"
#include "sim/rows/rows.h"

enum {
    TS_KEPT_FAULTS = 16
};

// Zeroed options are the defaults.
typedef struct {
    bool all_faults; // not only the first TS_KEPT_FAULTS and the first of each rule
    bool trace;
    uint32_t trace_iteration; // one past the phase's last means its last
    uint32_t kept_faults;     // in place of TS_KEPT_FAULTS, unless it is 0
    bool remarks;             // let the fabric say where the time went
    bool proven;              // patterns that no chip is known to have run make a phase untested
} ts_replay_options;

// Takes a valid phase and any rows whatever; their tile counts may differ. `options` may be NULL.
// Wrong rows are no error: they get a verdict, which lives in `arena`. It is an error if a row
// outlasts TS_MAX_CYCLES, if a patch lies outside its row, if a list of bases or of patch values
// has neither one entry nor one for each iteration, or if memory runs out. The message names the
// tile, and leaves the file and the phase to the caller.
TS_API bool ts_replay(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_rows *rows, const ts_replay_options *options, ts_verdict *verdict,
                      ts_error *error);

#endif
