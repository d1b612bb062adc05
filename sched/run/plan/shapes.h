// Which of a tile's rows could share a slot.
//
// Rows have one shape if they are equal but for the addresses of their sends and pointers, and have
// Repeat patches on the same words. They are one variant of it if those addresses are equal too.
// A word with a Repeat patch is written before every run anyway, so its address does not count.
#ifndef TS_SCHED_RUN_PLAN_SHAPES_H
#define TS_SCHED_RUN_PLAN_SHAPES_H

#include "sim/base/arena.h"
#include "sim/rows/rows.h"

typedef struct {
    const ts_row *row; // given; it must have passed a replay

    uint32_t word_count;
    const uint32_t *words; // as they count for the variant; `return` for an idle tile
    const uint32_t *blank; // as they count for the shape
    // The first row of the list with this shape, and the first that is this variant.
    uint32_t shape, variant;
    uint32_t next; // the next row with this shape, or TS_NONE
} ts_shaped_row;

void ts_shapes_find(ts_arena *arena, ts_shaped_row *rows, uint32_t count);

uint64_t ts_hash_words(const uint32_t *words, uint32_t count);

#endif
