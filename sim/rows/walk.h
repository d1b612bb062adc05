// Stepping through a row: `for (ts_walk walk = {.row = row}; ts_walk_next(&walk);)`.
#ifndef TS_SIM_ROWS_WALK_H
#define TS_SIM_ROWS_WALK_H

#include "isa/ipu21/instruction.h"
#include "sim/rows/rows.h"

typedef struct {
    const ts_row *row;
    ts_instruction instruction;
    uint32_t word, size; // of the instruction
    uint64_t cycle;      // in which it starts
} ts_walk;

// A row stops at `return`, at a word that is no instruction, and at its end. `size` is then 0
// unless it was `return`, and `cycle` is the row's length.
static inline bool ts_walk_next(ts_walk *walk) {
    const ts_row *row = walk->row;
    walk->cycle += walk->instruction.cycles;
    walk->word += walk->size;
    walk->size =
        row->listed && walk->word < row->word_count
            ? ts_decode(&row->words[walk->word], row->word_count - walk->word, &walk->instruction)
            : 0;
    return walk->size && walk->instruction.op != TS_OP_RETURN;
}

static inline uint32_t ts_walk_control_cycle(const ts_walk *walk) {
    return (uint32_t)walk->cycle + ts_control_offset(&walk->instruction);
}

#endif
