// replay --against: two schedules of a phase, side by side.
#ifndef TOOLS_REPLAY_AGAINST_H
#define TOOLS_REPLAY_AGAINST_H

#include "sched/run/source.h"

#include <stdio.h>

// Takes two sources and their results, which were run with a trace.
void replay_print_against(FILE *file, ts_arena *arena, const ts_phase *phase,
                          const ts_source *sources, const ts_result *results);

#endif
