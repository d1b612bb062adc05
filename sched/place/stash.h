// Taking one side of a tile out of the placer, and putting it back as it was. What the other side
// holds stays legal meanwhile, and whatever is placed on the emptied side fits in with it.
#ifndef TS_SCHED_PLACE_STASH_H
#define TS_SCHED_PLACE_STASH_H

#include "sched/place/placer.h"

typedef struct {
    ts_agenda *agendas;
    ts_guards *guards;
} ts_stash;

// From here on the placer no longer tracks which transfers are placed or ready, and its pieces are
// only those since the caller last emptied them.
ts_stash ts_stash_new(ts_placer *placer);

void ts_stash_take(ts_stash *stash, ts_placer *placer, uint32_t side);

// Drops what was placed on the side since. Nothing more can be placed there until it is taken
// again.
void ts_stash_put_back(ts_stash *stash, ts_placer *placer, uint32_t side);

#endif
