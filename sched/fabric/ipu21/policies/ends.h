// The ends of a piece: the lanes and muxes that it occupies.
#ifndef TS_SCHED_FABRIC_IPU21_POLICIES_ENDS_H
#define TS_SCHED_FABRIC_IPU21_POLICIES_ENDS_H

#include "sched/fabric/ipu21/place/agenda.h"
#include "sched/plugin/plugin.h"

_Static_assert(TS_MAX_TILES *TS_PORTS <= UINT16_MAX, "a port of one chip fits a ts_end");

typedef struct {
    uint16_t port; // in the job's free_from
    uint16_t side;
    int16_t delay; // from the piece's start until it gets there
} ts_end;

typedef TS_VECTOR(ts_end) ts_ends;

// The first start that this end allows.
static inline int32_t ts_end_free(const int32_t *free_from, ts_end end) {
    return free_from[end.port] - end.delay;
}

// Appends the sender's lane, a borrowed lane, and the receivers' muxes.
void ts_ends_add(ts_arena *arena, ts_ends *ends, const ts_job *job, const ts_piece *piece);

#endif
