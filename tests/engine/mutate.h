// Ways to spoil right rows a little, so that they land on either side of the rules' limits.
#ifndef TESTS_ENGINE_MUTATE_H
#define TESTS_ENGINE_MUTATE_H

#include "sched/schedule.h"
#include "sim/base/random.h"

// A copy of the rows with one change.
ts_rows mutate_rows(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_rows *rows, ts_random *random);

// Rows for the schedule with some of its pieces at other times. False if those have no encoding.
bool mutate_timing(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                   const ts_schedule *schedule, ts_random *random, ts_rows *rows);

#endif
