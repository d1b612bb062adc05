// Finds new places for the buffers that hold a phase up.
#ifndef TS_SCHED_RUN_ADVISE_MOVES_H
#define TS_SCHED_RUN_ADVISE_MOVES_H

#include "sched/run/advise/memory_map.h"

// Changes `layout` for the good of the phase with that index, and returns whether it did. Buffers
// go only to free memory, clear of `reserved`, and bring no element conflict to a phase that had
// none on their tile. The arena is used only for the time of the call.
bool ts_moves_find(ts_arena *arena, const ts_memory_map *map, uint32_t phase, ts_move_reason reason,
                   ts_byte_range reserved, ts_block_place *layout);

#endif
