// The words of a TDM row. A row gives the period, and then each of the tile's channels: where it
// leads, its packets in the slot table by rising slot, and its queue of pieces.
#ifndef TS_ISA_TDM_INSTRUCTION_H
#define TS_ISA_TDM_INSTRUCTION_H

#include "isa/tdm/network.h"

// The top four bits of an instruction's first word. The other 28 hold its `value`.
typedef enum {
    TS_TDM_PERIOD = 1, // value: slots
    TS_TDM_CHANNEL,    // value: the phits of a packet << 16 | the destination
    // Packets that follow each other on one route. value: the first one's slot. The next word is
    // their count << 16 | the route's links, and then come 16 directions to a word, lowest first.
    TS_TDM_PACKETS,
    TS_TDM_WAIT,  // value: the period, counted from 0, before which the queue does not go on
    TS_TDM_PIECE, // value: words. The source address and the destination address follow.
} ts_tdm_opcode;

enum {
    TS_TDM_MAX_VALUE = (1 << 28) - 1,
    TS_TDM_MAX_BURST = UINT16_MAX, // packets in one instruction
    TS_TDM_PIECE_SIZE = 3,
};

static inline uint32_t ts_tdm_word(ts_tdm_opcode opcode, uint32_t value) {
    return (uint32_t)opcode << 28 | value;
}

static inline uint32_t ts_tdm_packets_size(uint32_t hops) {
    return 2 + (hops + 15) / 16;
}

typedef struct {
    ts_tdm_opcode opcode;
    uint32_t size; // in words
    uint32_t value;
    uint32_t tile, phits; // of a channel
    uint32_t count, hops; // of packets
    const uint32_t *words;
} ts_tdm_instruction;

// Decodes the first of `count` words, of which there is at least one. Returns why they start with
// no instruction, or NULL.
const char *ts_tdm_decode(const uint32_t *words, uint32_t count, ts_tdm_instruction *instruction);

// Writes the route of packets as text, which takes hops + 2 bytes.
void ts_tdm_decode_route(const ts_tdm_instruction *packets, char *route);

// Takes text that ts_tdm_is_route accepts.
void ts_tdm_encode_packets(uint32_t slot, uint32_t count, const char *route, uint32_t *words);

#endif
