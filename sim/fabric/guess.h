// Guesses at the mistake behind some faults. A fabric makes them, and causes.c tries them.
#ifndef TS_SIM_FABRIC_GUESS_H
#define TS_SIM_FABRIC_GUESS_H

#include "sim/base/vector.h"
#include "sim/fabric/replay.h"

// Rows that do not pass, with their verdict. It has a trace of iteration 0.
typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_rows *rows;
    const ts_verdict *verdict;
} ts_inquiry;

typedef struct {
    ts_cause cause;        // its kind, tile, word and text
    const ts_rows *mended; // NULL if the guess has no way to mend the rows
    uint32_t weight;       // how much speaks for it; heavier guesses are tried first
} ts_guess;

typedef TS_VECTOR(ts_guess) ts_guesses;

#endif
