// Taking one side of a tile out of the placer, and putting it back as it was. What the other side
// holds stays legal meanwhile, and whatever is placed on the emptied side fits in with it.
#ifndef TS_SCHED_FABRIC_IPU21_PLACE_SET_ASIDE_H
#define TS_SCHED_FABRIC_IPU21_PLACE_SET_ASIDE_H

#include "sched/fabric/ipu21/place/placer.h"

typedef struct {
    ts_agenda *agendas;
    ts_guards *guards;
} ts_set_aside;

// From here on the placer no longer tracks which transfers are placed or ready, and its pieces are
// only those since the caller last emptied them.
ts_set_aside ts_set_aside_new(ts_placer *placer);

void ts_set_aside_take(ts_set_aside *stash, ts_placer *placer, uint32_t side);

// Drops what was placed on the side since. Nothing more can be placed there until it is taken
// again.
void ts_set_aside_put_back(ts_set_aside *stash, ts_placer *placer, uint32_t side);

#endif
