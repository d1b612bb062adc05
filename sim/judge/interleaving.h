// On a routed fabric, a tile's runs overlap in time: packets of several transfers take turns. This
// brings such copies into a form in which each run can be taken to happen at once.
#ifndef TS_SIM_JUDGE_INTERLEAVING_H
#define TS_SIM_JUDGE_INTERLEAVING_H

#include "sim/judge/copies.h"

// Cuts runs until no write overlaps another run on its tile both in memory and in time. It then
// makes no difference if each read happens wholly in its first cycle, and each write in its last.
// Sorts each tile's writes by their last cycles. Returns whether reads were renumbered.
bool ts_copies_order(ts_arena *arena, ts_copies *copies);

#endif
