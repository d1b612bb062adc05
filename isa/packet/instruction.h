// The rows of a packet network. A row hands commands to its tile's network interface, which
// carries them out in order, and waits for words to arrive. docs/packet.md has the encoding.
#ifndef TS_ISA_PACKET_INSTRUCTION_H
#define TS_ISA_PACKET_INSTRUCTION_H

#include "isa/packet/wormhole.h"

// X(NAME, name, words in the row, whether only the Wormhole has it)
#define TS_PACKET_OPS(X)                                                                         \
    X(AT, "at", 1, false)         /* goes on in cycle `count`, at the earliest */                \
    X(SEND, "send", 4, false)     /* sends `count` words to `tile` */                            \
    X(SIGNAL, "signal", 1, false) /* sends `tile` a packet with no words */                      \
    X(WAIT, "wait", 2, false) /* until the first `count` messages of `tile` to here have come */ \
    X(READ, "read", 4, true)  /* fetches `count` words from `tile` */                            \
    X(WAIT_READS, "wait-reads", 2, true) /* until the row's first `count` reads are done */      \
    X(MULTICAST, "multicast", 5, true)   /* sends `count` words to the workers in `area` */

typedef enum {
#define X(upper, ...) TS_PACKET_##upper,
    TS_PACKET_OPS(X)
#undef X
} ts_packet_op;

enum {
    TS_MAX_PACKET_OP_WORDS = 5,
    TS_SOURCE_ADDRESS_WORD = 1, // of an instruction that moves words: the one that Repeat may patch
};

// Which way to go round a torus where both are as long.
typedef enum {
    TS_TIE_RANDOM,
    TS_TIE_DOWN,
    TS_TIE_UP,
} ts_tie;

typedef struct {
    ts_packet_op op;
    uint32_t tile, count;
    uint32_t source_address, address; // where the words are read, and written
    ts_rectangle area;
    uint8_t ties[2]; // by axis
    bool whole;      // the words go as one packet, with no header
    // Only the Wormhole has these.
    uint8_t plane, request_vc;
    bool acknowledged;
} ts_packet_instruction;

static inline bool ts_moves_words(ts_packet_op op) {
    return op == TS_PACKET_SEND || op == TS_PACKET_READ || op == TS_PACKET_MULTICAST;
}

const char *ts_packet_op_name(ts_packet_op op);
uint32_t ts_packet_op_words(ts_packet_op op);

// Writes ts_packet_op_words words.
void ts_packet_encode(const ts_packet_instruction *instruction, uint32_t *words);

// Takes at least one word. Returns why they start with no instruction of this machine, or NULL.
const char *ts_packet_decode(const ts_machine *machine, const uint32_t *words, uint32_t count,
                             ts_packet_instruction *instruction);

// The words in each of an instruction's packets but the last.
static inline uint32_t ts_packet_words(const ts_packet_settings *settings,
                                       const ts_packet_instruction *instruction) {
    return instruction->whole
               ? instruction->count
               : (settings->packet_flits - settings->header_flits) * ts_flit_words(settings);
}

#endif
