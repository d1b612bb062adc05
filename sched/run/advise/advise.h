// Finds what to change in a capture's placement. Models of the load propose changes, and each is
// kept only if scheduling and replaying the changed capture shows a gain.
#ifndef TS_SCHED_RUN_ADVISE_ADVISE_H
#define TS_SCHED_RUN_ADVISE_ADVISE_H

#include "sched/run/advise/measure.h"

typedef struct {
    const ts_policy *policy;   // that measures
    ts_selection fixed;        // tiles that keep their numbers; zeroed for none
    ts_byte_range spare_range; // where spare buffers may lie; zeroed for any usable memory
    uint32_t threads;          // at least 1
} ts_advise_options;

// Each step builds on those before it.
enum {
    TS_ADVICE_CAPTURED,
    TS_ADVICE_RENUMBERED,
    TS_ADVICE_SPARED,
    TS_ADVICE_MOVED, // and a step for each ts_move_reason from here on
    TS_ADVICE_STEPS = TS_ADVICE_MOVED + TS_MOVE_REASONS,
};

typedef struct {
    bool changes; // if not, the rest is as in the step before
    ts_placement placement;
    ts_spare_rule *rules;     // by phase
    ts_phase_score *measured; // by phase
    uint64_t cycles;          // of the program
    uint64_t patch_cycles;    // that the program spends before its barriers
} ts_advice_step;

// From TS_ADVICE_SPARED on, no step has more cycles than an earlier one. Renumbering may, where it
// pays only together with spare receivers.
typedef struct {
    ts_advice_step steps[TS_ADVICE_STEPS];
} ts_advice;

// The capture and the machine must outlive the advice. It is an error if a phase does not pass as
// it is. The result does not depend on the threads. Running out of memory goes to the arena's
// guard.
bool ts_advise(ts_arena *arena, const ts_machine *machine, const ts_capture *capture,
               const ts_advise_options *options, ts_advice *advice, ts_error *error);

ts_capture ts_capture_of_step(ts_arena *arena, const ts_advice_step *step);

// Whether partners are what counts on the machine. If not, distance is.
static inline bool ts_advice_pairs(const ts_machine *machine) {
    return machine->fabric == TS_FABRIC_IPU21;
}

#endif
