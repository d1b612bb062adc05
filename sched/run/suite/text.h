// A suite's file as a whole, for the reader and for the update of its ceilings.
#ifndef TS_SCHED_RUN_SUITE_TEXT_H
#define TS_SCHED_RUN_SUITE_TEXT_H

#include "sched/run/suite/suite.h"

#define TS_TOTAL_CEILING_COLUMN "max_total_cycles"

// All of an input's text, in the arena.
bool ts_suite_read_text(ts_arena *arena, ts_input *input, ts_bytes *text, ts_error *error);

#endif
