// A capture with its tiles renumbered, its buffers moved and spare receivers added.
#ifndef TS_SCHED_RUN_ADVISE_PLACEMENT_H
#define TS_SCHED_RUN_ADVISE_PLACEMENT_H

#include "sched/run/advise/spares.h"

// Ways to number the tiles. Each is a permutation, by old tile, and the likeliest comes first.
typedef struct {
    uint32_t count;
    const uint32_t *new_tiles[4];
} ts_numberings;

// What holds for all phases at once.
typedef struct {
    const ts_memory_map *map; // of the original capture
    const uint32_t *new_tile; // by old tile
    const ts_block_place *layout;
    ts_byte_range spare_range;
    const ts_byte_ranges *spare_room; // see ts_spare_room
} ts_placement;

// The original's phase with that index, in its new place.
ts_phase ts_placement_apply(ts_arena *arena, const ts_placement *placement, uint32_t index,
                            ts_spare_rule rule);

// Checks that `changed` is the original through the placement and nothing more: the same transfers
// in the same order, with no two tiles or blocks in one place, and with any further destinations
// clear of all data. It shares no step with ts_placement_apply but the looking up of a block.
bool ts_placement_check(ts_arena *arena, const ts_placement *placement, const ts_capture *changed,
                        ts_error *error);

#endif
