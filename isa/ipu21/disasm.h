// Rows as text: each instruction with its cycle, addresses in bytes and tiles by logical number.
#ifndef TS_ISA_IPU21_DISASM_H
#define TS_ISA_IPU21_DISASM_H

#include "isa/ipu21/instruction.h"
#include "isa/machine.h"

enum {
    TS_DISASM_TEXT = 192 // bytes that hold any instruction or line
};

// A walk along a row. Set the first group of fields and zero the rest, then call ts_listing_next.
typedef struct {
    const ts_machine *machine;
    uint32_t tile; // logical; a pair mux's value depends on it
    const uint32_t *words;
    uint32_t word_count;
    uint32_t incoming_base, outgoing_base;

    // The current instruction.
    uint32_t word;  // its index in the row
    uint32_t size;  // 1 or 2 words
    uint64_t cycle; // in which it starts
    bool valid;     // a word that is no instruction is listed alone, and takes no time
    bool base_zero; // a `base zero` is in force
    ts_instruction instruction;
} ts_listing;

// Moves to the first or the next instruction. False at the end of the row.
TS_API bool ts_listing_next(ts_listing *listing);

// The current instruction: "send 3, 0x60000, direction 1", "delayxpic 3, mux = none in cycle 4".
// Returns `text`.
TS_API const char *ts_listing_text(const ts_listing *listing, char text[TS_DISASM_TEXT]);

// The same after its index, cycle and words, in columns under TS_LISTING_HEADER.
TS_API const char *ts_listing_line(const ts_listing *listing, char text[TS_DISASM_TEXT]);

#define TS_LISTING_HEADER " word    cycle  code               instruction"

#endif
