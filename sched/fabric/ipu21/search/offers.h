// The batches of a phase as sched/fabric/ipu21/search/serve.h sees them: who offers each, and who
// still wants it.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_OFFERS_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_OFFERS_H

#include "sched/fabric/ipu21/policies/ends.h"
#include "sched/fabric/ipu21/policies/streams.h"

// A tile or a pair that has yet to get an offer.
typedef struct {
    uint32_t offer;
    ts_end ends[2]; // the same twice for a tile
    int32_t not_before;
    bool served;
} ts_want;

// A batch, or twins: two ordinary batches, one for each tile of the same pairs. Twins go together,
// since a pair can take nothing paired while either tile takes ordinary words.
typedef struct {
    const ts_stream_batch *batches[2]; // the second is NULL unless they are twins
    uint32_t lanes[2];                 // tiles; the same twice if it takes only one
    uint32_t items;
    uint32_t first_want, end_want, wants_left;
    int32_t head_start;
    bool splits; // it may be sent more than once, to some of its receivers each time
} ts_offer;

typedef struct {
    TS_VECTOR(ts_offer) all;
    TS_VECTOR(ts_want) wants;
} ts_offers;

ts_offers ts_offers_find(ts_arena *arena, const ts_job *job, ts_batches batches);

static inline uint32_t ts_end_tile(ts_end end) {
    return end.side / TS_SIDES;
}

#endif
