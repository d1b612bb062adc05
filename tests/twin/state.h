// What the twin's two halves share: row.c lays each row out cycle by cycle, and twin.c moves words.
#ifndef TESTS_TWIN_STATE_H
#define TESTS_TWIN_STATE_H

#include "tests/twin/twin.h"

// One cycle of one tile, after that cycle's controls have acted.
typedef struct {
    // The item that the tile sends.
    uint8_t directions; // 0 for none
    uint8_t item_words;
    bool taken_by_self, taken_by_other;
    uint64_t address;
    uint32_t item[2]; // the origins of its words

    // Sources are logical tiles plus one, so that 0 is none.
    uint16_t mux, pair_mux;
    uint32_t format;
    bool has_control, has_xpic, sets_pointer;
    uint64_t pointer;
} twin_cycle;

typedef struct {
    uint32_t length;    // of the row
    twin_cycle *cycles; // NULL where neither tile of the pair has a row
} twin_tile;

typedef struct {
    ts_arena *arena; // of this iteration
    const ts_machine *machine;
    const ts_phase *phase;
    uint32_t iteration;
    uint32_t horizon; // cycles, by when everything has come to rest
    ts_rule_set rules;
    twin_tile tiles[TS_MAX_TILES];
} twin_state;

static inline void twin_check(twin_state *twin, ts_rule rule, bool broken) {
    twin->rules |= broken ? ts_rule_bit(rule) : 0;
}

uint32_t twin_row_length(const ts_row *row);

// Fills in the tile's cycles, and checks the rules that concern its row alone.
void twin_run_row(twin_state *twin, uint32_t tile, const ts_row *row);

#endif
