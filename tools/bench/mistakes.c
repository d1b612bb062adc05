#include "tools/bench/mistakes.h"

#include "sim/base/vector.h"
#include "sim/rows/walk.h"

// Some bits of a word.
typedef struct {
    uint32_t *word;
    uint32_t shift, bits;
} field;

typedef TS_VECTOR(field) fields;

static void add_field(ts_arena *arena, fields *all, uint32_t *word, uint32_t shift, uint32_t bits) {
    field *added = TS_PUSH(arena, all);
    added->word = word;
    added->shift = shift;
    added->bits = bits;
}

static void add_instruction_fields(ts_arena *arena, fields *all, uint32_t *words,
                                   const ts_instruction *instruction) {
    static const field lengths[] = {
#define X(name, text, mask, fixed, size, shift, bits, cycles) [TS_OP_##name] = {NULL, shift, bits},
        TS_INSTRUCTIONS(X)
#undef X
    };
    ts_op op = instruction->op;
    if (lengths[op].bits) {
        add_field(arena, all, words, lengths[op].shift, lengths[op].bits);
    }
    if (op == TS_OP_SEND || op == TS_OP_SENDPICP) {
        add_field(arena, all, words, TS_ADDRESS_SHIFT, 18);
    }
    if (op == TS_OP_SEND || op == TS_OP_SENDPICP || op == TS_OP_SENDOFF) {
        add_field(arena, all, words, 0, 3);
    }
    for (uint32_t i = 0; i < instruction->control_count; i++) {
        bool is_mux = ts_is_xpic(instruction->controls[i].kind);
        bool two_words = op == TS_OP_SENDPICP;
        add_field(arena, all, words + two_words, two_words && is_mux ? 18 : 0, is_mux ? 11 : 18);
    }
}

// Gives the row words, bases and patches of its own, and lists their fields.
static fields fields_of(ts_arena *arena, ts_row *row) {
    fields all = {0};
    uint32_t *words = TS_COPY(arena, uint32_t, row->words, row->word_count);
    row->words = words;
    for (ts_walk walk = {.row = row}; ts_walk_next(&walk);) {
        add_instruction_fields(arena, &all, &words[walk.word], &walk.instruction);
    }
    add_field(arena, &all, &row->incoming_base, 2, 17);
    if (row->outgoing_base_count) {
        uint32_t *bases = TS_COPY(arena, uint32_t, row->outgoing_bases, row->outgoing_base_count);
        row->outgoing_bases = bases;
        add_field(arena, &all, &bases[row->outgoing_base_count / 2], 2, 17);
    }
    ts_patch *patches = TS_COPY(arena, ts_patch, row->patches, row->patch_count);
    row->patches = patches;
    for (uint32_t i = 0; i < row->patch_count; i++) {
        uint32_t *values = TS_COPY(arena, uint32_t, patches[i].values, patches[i].value_count);
        patches[i].values = values;
        add_field(arena, &all, &values[patches[i].value_count / 2], TS_ADDRESS_SHIFT, 18);
    }
    return all;
}

uint32_t bench_spoil_one_field(ts_arena *arena, ts_rows *rows, ts_random *random) {
    uint32_t tile = 0;
    do {
        tile = ts_random_below(random, rows->tile_count);
    } while (!rows->tiles[tile].listed || rows->tiles[tile].word_count < 2);
    rows->tiles = TS_COPY(arena, ts_row, rows->tiles, rows->tile_count);
    fields all = fields_of(arena, &rows->tiles[tile]);
    field chosen = all.items[ts_random_below(random, all.count)];
    uint32_t mask = (1U << chosen.bits) - 1;
    uint32_t value = *chosen.word >> chosen.shift & mask;
    const uint32_t choices[] = {value + 1, value - 1,
                                value ^ 1U << ts_random_below(random, chosen.bits),
                                ts_random_below(random, mask + 1)};
    *chosen.word ^= ((choices[ts_random_below(random, TS_COUNT(choices))] ^ value) & mask)
                    << chosen.shift;
    return tile;
}
