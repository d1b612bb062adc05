// Guesses at the mistake in one IPU21 row. They take all other rows to be right, work out from
// those and from the capture what this row should do, and look for where it does something else.
#ifndef TS_SIM_FABRIC_IPU21_CAUSES_GUESS_H
#define TS_SIM_FABRIC_IPU21_CAUSES_GUESS_H

#include "sim/fabric/guess.h"
#include "sim/rows/walk.h"

// An offer is a part of another tile's send that the capture wants on this tile. Its cycles are
// those in which this tile would have to act to take it.
typedef struct {
    uint32_t source;
    ts_width width;
    int64_t select, release, pointer;
    uint32_t address; // to which its first word should go
} ts_offered_words;

// A demand is a time for which another tile's mux selects this one, in this tile's sending cycles.
typedef struct {
    int64_t start, end;
    ts_width width;
    uint32_t directions; // that its takers need
    uint32_t takers;
} ts_demand;

// What the other rows and the capture expect of a tile.
typedef struct {
    const ts_inquiry *inquiry;
    ts_arena *arena;
    uint32_t tile;
    const ts_row *row;
    const ts_trace *trace;
    TS_VECTOR(ts_offered_words) offers;
    TS_VECTOR(ts_demand) demands; // by start; equal ones are joined
    ts_guesses *guesses;
} ts_suspect_row;

// How much speaks for a guess, by its kind. Guesses on timing add the events that agree with them.
enum {
    TS_WEIGHT_WEAK = 10,
    TS_WEIGHT_FAIR = 20,
    TS_WEIGHT_STRONG = 30,
};

void ts_ipu21_guess(const ts_inquiry *inquiry, uint32_t tile, ts_guesses *guesses);

void ts_guess_timing(ts_suspect_row *suspect);                           // timing.c
void ts_guess_send_addresses(ts_suspect_row *suspect);                   // addresses.c
void ts_guess_pointers(ts_suspect_row *suspect);                         // addresses.c
void ts_guess_sources(ts_suspect_row *suspect);                          // numbering.c
void ts_guess_numbering(const ts_inquiry *inquiry, ts_guesses *guesses); // numbering.c

// A copy of the suspect's row with its own words, which `words` is set to.
ts_row ts_row_to_mend(const ts_suspect_row *suspect, uint32_t **words);

// `mended` may be NULL. The text follows "tile 12's ".
ts_guess *ts_add_guess(ts_suspect_row *suspect, const char *kind, uint32_t word, uint32_t weight,
                       const ts_row *mended, const char *format, ...) TS_PRINTF(6, 7);

// The instruction at a word of the suspect's row, which must start one.
ts_instruction ts_instruction_at(const ts_suspect_row *suspect, uint32_t word);

// The row with another value in one control of an instruction.
ts_row ts_with_control(const ts_suspect_row *suspect, uint32_t word, ts_control control);

static inline bool ts_has_sctl(const ts_instruction *instruction) {
    return instruction->op == TS_OP_SEND || instruction->op == TS_OP_SENDOFF ||
           instruction->op == TS_OP_SENDPICP;
}

#endif
