// Where one iteration's time goes on several chips, or with the host.
#ifndef TS_SIM_FABRIC_CHIPS_USAGE_H
#define TS_SIM_FABRIC_CHIPS_USAGE_H

#include "isa/chips/ring.h"
#include "isa/chips/row.h"
#include "sim/base/arena.h"
#include "sim/fabric/network_trace.h"

typedef struct {
    ts_step_kind kind;
    uint32_t cycle, end; // counted from the phase's start. Barriers fill the gaps between steps.
    uint32_t slowest_chip;
} ts_chips_step;

// One direction of a link between two chips, or between a chip and the host.
typedef struct {
    const char *name; // "chip 0 to 1"
    ts_carrier_kind kind;
    uint32_t from, to; // chips, or TS_NONE for the host
    uint64_t words, busy;
} ts_link_use;

typedef struct ts_chips_usage {
    uint32_t step_count, carrier_count;
    const ts_chips_step *steps;
    const ts_link_use *carriers;
    // These sum to the phase's cycles.
    uint32_t cycles[TS_STEP_KIND_COUNT], sync_cycles;
    ts_ring_cut cut; // the busiest, for the messages that the rows send
} ts_chips_usage;

// Lines for people to read.
const char *ts_chips_usage_text(ts_arena *arena, const ts_chips_usage *usage);

#endif
