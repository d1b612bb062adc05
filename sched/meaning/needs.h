// What any right schedule must do, however it merges, relays, short-cuts or drops transfers. A
// lower bound that counts only these needs holds for all rows that pass.
#ifndef TS_SCHED_MEANING_NEEDS_H
#define TS_SCHED_MEANING_NEEDS_H

#include "sched/meaning/meaning.h"

// Words that must be written, because they end with other words than they began with.
typedef struct {
    uint32_t tile, address, words;
    uint32_t origin_address;
    uint32_t transfer; // the last to write them
} ts_need;

// Needs whose origins overlap. No word of an origin is in two bundles.
typedef struct {
    uint32_t origin_tile;
    uint32_t distinct_words; // each of which must be read at the origin at least once
    uint32_t need_count;
    const ts_need *needs; // they last until the next bundle
} ts_bundle;

typedef struct ts_bundles ts_bundles;

// Walks through the needs of iteration 0, by origin. Where a phase has far more needs than
// destinations, some are left out, which weakens a bound but keeps it true.
ts_bundles *ts_bundles_open(ts_arena *arena, const ts_meaning *meaning);
bool ts_bundles_next(ts_bundles *bundles, ts_bundle *bundle);

// The words that must cross the border of each group of tiles. An origin's word counts once for
// the group that it leaves, and once for each other group that it reaches.
typedef struct {
    const uint64_t *leaving, *arriving; // by group
} ts_crossings;

// A group may be a chip or one side of a cut. With `group_of_tile` NULL, each tile is one.
ts_crossings ts_crossings_count(ts_arena *arena, const ts_meaning *meaning,
                                const uint32_t *group_of_tile, uint32_t group_count);

#endif
