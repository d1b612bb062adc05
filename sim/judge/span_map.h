// Which write each word of one tile holds. It is scratch, reused from tile to tile.
//
// Memory is cut into spans, and a three-level bitmap marks their starts. So every operation takes
// constant time for each span that it meets, whatever the spans' order or length.
#ifndef TS_SIM_JUDGE_SPAN_MAP_H
#define TS_SIM_JUDGE_SPAN_MAP_H

#include "sim/base/arena.h"

// Positions are word numbers: addresses divided by 4.
typedef struct {
    uint32_t end; // past all memory
    // A bit of `bottom` marks a start. A bit of the level above says that a word has any bit set.
    uint64_t *top, *middle, *bottom;
    uint32_t *owners; // at each start: a write, or TS_NONE
} ts_span_map;

// For positions up to and including `words`.
ts_span_map *ts_span_map_new(ts_arena *arena, uint32_t words);
void ts_span_map_clear(ts_span_map *map);
void ts_span_map_assign(ts_span_map *map, uint32_t first, uint32_t end, uint32_t owner);
uint32_t ts_span_map_owner(const ts_span_map *map, uint32_t word);

// Where the span that holds the word ends.
uint32_t ts_span_map_end(const ts_span_map *map, uint32_t word);

#endif
