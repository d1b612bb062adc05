// A phase falls into parts that share no lane, mux or element. Its length is that of its longest
// part, and each part can be improved on its own.
#ifndef TS_SCHED_FABRIC_IPU21_SEARCH_PARTS_H
#define TS_SCHED_FABRIC_IPU21_SEARCH_PARTS_H

#include "sched/fabric/ipu21/place/placer.h"
#include "sched/fabric/ipu21/search/method.h"

typedef struct {
    ts_indices sides;
    TS_VECTOR(ts_stream_forms) streams;
    uint64_t size; // the ends of all its transfers, which is what placing it costs
    bool can_pair, all_unicast, has_dependencies;

    // The schedule that it has in the placer, and what made it.
    TS_VECTOR(ts_piece) pieces;
    ts_arena *arena; // holds what they point to; may be NULL
    ts_method method;
    uint32_t trials, openings;
    uint32_t successes_seen; // of any part, when it last tried the latest one's method
} ts_phase_part;

typedef struct {
    uint32_t count;
    ts_phase_part *items;
    const uint32_t *of_side; // TS_NONE for an idle side
} ts_parts;

// The parts take over the pieces that the placer holds.
ts_parts ts_parts_find(ts_arena *arena, ts_placer *placer, ts_widths widths);

#endif
