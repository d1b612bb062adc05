// The exchange steps of a phase, scheduled chip by chip with the IPU21's own scheduler.
#ifndef TS_SCHED_FABRIC_CHIPS_EXCHANGES_H
#define TS_SCHED_FABRIC_CHIPS_EXCHANGES_H

#include "sched/fabric/chips/steps.h"
#include "sched/fabric/scheduler.h"

// One schedule for one chip in one step, without its idle tiles.
typedef struct {
    uint32_t cycles, max_row_bytes;
    bool stopped_at_bound;
    ts_rows rows;
    const uint32_t *tiles; // the machine's number for each of the rows
} ts_chip_schedule;

typedef struct {
    uint32_t step;
    uint32_t first, end; // of its parts, in the plan's order
    uint32_t schedule_count;
    const ts_chip_schedule *schedules; // fastest first
    uint32_t chosen;
} ts_chip_exchange;

typedef struct {
    uint32_t count;
    ts_chip_exchange *items; // by step, then chip
} ts_chip_exchanges;

// Gives each exchange the policy's schedule, or with `trades` all those of `best`.
bool ts_schedule_exchanges(ts_arena *arena, const ts_step_plan *plan, const ts_policy *policy,
                           bool trades, ts_chip_exchanges *exchanges, ts_error *error);

#endif
