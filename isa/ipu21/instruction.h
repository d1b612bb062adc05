// The instruction table, and the encoder and decoder that it drives.
#ifndef TS_ISA_IPU21_INSTRUCTION_H
#define TS_ISA_IPU21_INSTRUCTION_H

#include "isa/api.h"

// X(NAME, text, fixed mask, fixed bits, words, length shift, length bits, most cycles)
// An instruction with no length bits always lasts its most cycles. A sendoff keeps six more bits
// of its length elsewhere.
#define TS_INSTRUCTIONS(X)                                             \
    X(DELAY, "delay", 0xfff80000, 0x40a00000, 1, 0, 19, 1 << 19)       \
    X(DELAYPIC, "delaypic", 0xfc000000, 0x60000000, 1, 19, 7, 128)     \
    X(DELAYXPIC, "delayxpic", 0xfc000000, 0x64000000, 1, 14, 12, 4096) \
    X(SEND, "send", 0xf8000000, 0x78000000, 1, 21, 6, 64)              \
    X(SENDOFF, "sendoff", 0xf8100000, 0x70000000, 1, 21, 6, 4096)      \
    X(SENDPIC, "sendpic", 0xf8100000, 0x70100000, 1, 21, 6, 64)        \
    X(SENDPICP, "sendpicp", 0xf0000000, 0xf0000000, 2, 21, 6, 64)      \
    X(BASE_MOVING, "base moving", 0xffffffff, 0x436080a7, 1, 0, 0, 13) \
    X(BASE_ZERO, "base zero", 0xffffffff, 0x43f080a7, 1, 0, 0, 13)     \
    X(RETURN, "return", 0xffffffff, 0x43a00000, 1, 0, 0, 0)

typedef enum {
#define X(name, ...) TS_OP_##name,
    TS_INSTRUCTIONS(X)
#undef X
} ts_op;

// TS_CYCLES_SEND and so on: the most cycles that each instruction lasts.
enum {
#define X(name, text, mask, bits, words, shift, length_bits, cycles) TS_CYCLES_##name = (cycles),
    TS_INSTRUCTIONS(X)
#undef X
};

enum {
    TS_SCTL_DIRECTIONS = 3, // 1, 2 or both; with neither, nothing is sent
    TS_SCTL_PAIRED = 4,
    TS_NO_SOURCE = 0x640,          // the value that releases a mux
    TS_ADDRESS_FIELD = 0x001ffff8, // of a send, and of a sendpicp's first word
    TS_ADDRESS_SHIFT = 3,
};

typedef enum {
    TS_CONTROL_MUX,      // xpic: a physical tile, or TS_NO_SOURCE
    TS_CONTROL_PAIR_MUX, // xpic: see ts_pair_mux_source
    TS_CONTROL_POINTER,  // pic: words from the incoming base
    TS_CONTROL_FORMAT,   // pic: 0, or the direction of paired items
} ts_control_kind;

typedef struct {
    ts_control_kind kind;
    uint32_t value;
} ts_control;

typedef struct {
    ts_op op;
    uint32_t cycles;
    uint32_t address; // send, sendpicp: items from the outgoing base
    uint32_t sctl;    // send, sendoff, sendpicp
    uint32_t delta;   // sendoff
    uint32_t control_count;
    ts_control controls[2]; // in a sendpicp, the xpic control and then the pic control
} ts_instruction;

TS_API const char *ts_op_name(ts_op op);
TS_API const char *ts_control_name(ts_control_kind kind);

// Decodes the instruction at the start of `words`, of which `available` remain. Returns how many
// words it takes, or 0 if they are no instruction.
TS_API uint32_t ts_decode(const uint32_t *words, size_t available, ts_instruction *instruction);

// Writes one or two words and returns how many. Every field must fit.
TS_API uint32_t ts_encode(const ts_instruction *instruction, uint32_t *words);

// The cycle in which an instruction's controls act, counted from its start.
static inline uint32_t ts_control_offset(const ts_instruction *instruction) {
    bool at_end = instruction->op == TS_OP_DELAYPIC || instruction->op == TS_OP_DELAYXPIC;
    return at_end ? instruction->cycles : 1;
}

static inline bool ts_is_xpic(ts_control_kind kind) {
    return kind == TS_CONTROL_MUX || kind == TS_CONTROL_PAIR_MUX;
}

// The physical source that a pair mux value other than TS_NO_SOURCE selects on a tile. The same
// function gives the value that selects a source.
static inline uint32_t ts_pair_mux_source(uint32_t value, uint32_t own_physical) {
    return value ^ (own_physical & 2U);
}

#endif
