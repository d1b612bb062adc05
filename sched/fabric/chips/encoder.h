// Joins the steps of a phase into one row for each tile.
#ifndef TS_SCHED_FABRIC_CHIPS_ENCODER_H
#define TS_SCHED_FABRIC_CHIPS_ENCODER_H

#include "sched/fabric/chips/exchanges.h"

// Takes each exchange's chosen schedule. With no exchanges, the rows have only their lists.
ts_rows ts_encode_steps(ts_arena *arena, const ts_step_plan *plan, ts_chip_exchanges exchanges);

#endif
