// replay --against and --against-machine: two runs of a phase, side by side.
#ifndef TOOLS_REPLAY_AGAINST_H
#define TOOLS_REPLAY_AGAINST_H

#include "sched/run/source.h"

#include <stdio.h>

// Takes two names, which may be paths, and two results. Those with a trace are compared in detail.
// On one machine the two share a bound, which is the lesser of theirs.
void replay_print_comparison(FILE *file, ts_arena *arena, const ts_phase *phase,
                             const char *const *names, const ts_result *results,
                             bool machines_differ);

#endif
