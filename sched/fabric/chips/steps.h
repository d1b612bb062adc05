// From a phase to its steps. Each transfer is split into *parts* that each need one kind of step:
// its receivers on the sender's chip, those on other chips, and the host. A part then goes into the
// first step of its kind that follows all that it depends on.
#ifndef TS_SCHED_FABRIC_CHIPS_STEPS_H
#define TS_SCHED_FABRIC_CHIPS_STEPS_H

#include "isa/chips/ring.h"
#include "isa/chips/row.h"
#include "sim/base/arena.h"
#include "sim/capture/phase.h"

typedef struct {
    ts_step_kind kind;
    uint32_t first, end; // of its parts, in `order`
} ts_planned_step;

typedef struct {
    const ts_machine *machine;
    ts_phase parts; // a phase that means the same, whose transfers are the parts
    uint32_t step_count;
    const ts_planned_step *steps;
    // Parts by step. Within an exchange they go by chip, and within a link step the farthest are
    // first. Otherwise they keep their order.
    const uint32_t *order;
} ts_step_plan;

ts_step_plan ts_plan_steps(ts_arena *arena, const ts_machine *machine, const ts_phase *phase);

// Whether no transfer leaves its chip, so that the phase is one exchange.
bool ts_stays_on_chips(const ts_machine *machine, const ts_phase *phase);

// The chips of a transfer's destinations, without the host.
ts_chip_set ts_receiving_chips(const ts_machine *machine, const ts_phase *phase,
                               const ts_transfer *transfer);

// Some of a phase's transfers, all within one chip, as a phase of that chip alone.
ts_phase ts_chip_phase(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const uint32_t *transfers, uint32_t count);

#endif
