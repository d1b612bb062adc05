// Spare receivers. A receiver of a transfer is lone if its partner does not receive it. When the
// partner takes the same words into a buffer that nothing reads, the transfer can be paired.
#ifndef TS_SCHED_RUN_ADVISE_SPARES_H
#define TS_SCHED_RUN_ADVISE_SPARES_H

#include "sched/run/advise/memory_map.h"

// Which transfers get spare receivers. Each one takes up a mux, and may hold up other transfers, so
// only a replay can tell which rule is best.
typedef enum {
    TS_SPARE_NONE,
    TS_SPARE_NEEDED, // the wide ones, and those that the busiest tiles need for their least load
    TS_SPARE_ALL,
    TS_SPARE_WIDE, // multicasts in which most receivers have their partner already
} ts_spare_rule;

enum {
    TS_SPARE_RULES = TS_SPARE_WIDE + 1
};

// Where spare buffers may lie, by new tile: within `allowed`, clear of each block's old and new
// place, and the best stretch first.
const ts_byte_ranges *ts_spare_room(ts_arena *arena, const ts_memory_map *map,
                                    const ts_block_place *layout, const uint32_t *new_tile,
                                    ts_byte_range allowed);

// The phase with spare destinations after each chosen transfer's own. No two of them overlap, so
// they make no transfer wait for another.
ts_phase ts_spares_add(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_byte_ranges *room, ts_spare_rule rule);

#endif
