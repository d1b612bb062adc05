// The engine's plain twin. It steps through every cycle and moves every word, shares no code with
// the engine, and is meant to be read beside docs/ipu21.md. It suits small phases only.
#ifndef TESTS_TWIN_TWIN_H
#define TESTS_TWIN_TWIN_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"
#include "sim/judge/rules.h"
#include "sim/rows/rows.h"

typedef struct {
    ts_status status;
    ts_rule_set rules;
    uint32_t cycles;
} twin_verdict;

// A word that is read or written. A paired item is two of them.
typedef struct {
    uint32_t iteration, tile, cycle, address;
    uint32_t sender, send_cycle;
    uint32_t origin; // tile * 2^18 + address / 4 of where it lay before the phase
} twin_word;

// For counting words by address and by route. Calls come in order of time; either may be NULL.
typedef struct {
    void (*read)(void *context, twin_word word);
    void (*write)(void *context, twin_word word);
    void *context;
} twin_observer;

// Both take whatever ts_replay gives a verdict on.
twin_verdict twin_replay(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const ts_rows *rows);
twin_verdict twin_observe(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                          const ts_rows *rows, const twin_observer *observer);

#endif
