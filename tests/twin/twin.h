// The engine's plain twin. It steps through every cycle and moves every word, shares no code with
// the engine, and is meant to be read beside docs/machine.md. It suits small phases only.
#ifndef TESTS_TWIN_TWIN_H
#define TESTS_TWIN_TWIN_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"
#include "sim/engine/rules.h"
#include "sim/rows/rows.h"

// The counts are summed over all iterations. A paired item is two words.
typedef struct {
    ts_status status;
    ts_rule_set rules;
    uint32_t cycles;
    // How often a send read each word, over all tiles. Entry 0 is the first word of memory.
    const uint64_t *reads_by_word;
    // Words written, by sender * tile_count + receiver, with the tile_count of this verdict.
    const uint64_t *words_by_route;
    uint32_t tile_count;
    uint64_t words_delivered;
    uint64_t delivery_cycles; // the sum, over those words, of the cycles from leaving to written
} twin_verdict;

// Takes whatever ts_replay gives a verdict on.
twin_verdict twin_replay(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_rows *rows);

#endif
