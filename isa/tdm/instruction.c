#include "isa/tdm/instruction.h"

#include <string.h>

const char *ts_tdm_decode(const uint32_t *words, uint32_t count, ts_tdm_instruction *instruction) {
    uint32_t opcode = words[0] >> 28;
    uint32_t value = words[0] & TS_TDM_MAX_VALUE;
    *instruction = (ts_tdm_instruction){.size = 1, .value = value, .words = words};
    if (opcode < TS_TDM_PERIOD || opcode > TS_TDM_PIECE) {
        return "this word is no instruction of a TDM row";
    }
    instruction->opcode = (ts_tdm_opcode)opcode;
    const char *problem = NULL;
    switch (instruction->opcode) {
    case TS_TDM_PERIOD:
        problem = value && value <= TS_TDM_MAX_PERIOD ? NULL : "a period has 1 to 2^24 slots";
        break;
    case TS_TDM_CHANNEL:
        instruction->tile = value & UINT16_MAX;
        instruction->phits = value >> 16;
        problem = instruction->phits ? NULL : "a packet has at least one phit";
        break;
    case TS_TDM_PACKETS:
        instruction->count = count > 1 ? words[1] >> 16 : 0;
        instruction->hops = count > 1 ? words[1] & UINT16_MAX : 0;
        instruction->size = ts_tdm_packets_size(instruction->hops);
        problem = instruction->count ? NULL : "the count of packets is 0";
        break;
    case TS_TDM_WAIT:
        break;
    case TS_TDM_PIECE:
        instruction->size = TS_TDM_PIECE_SIZE;
        problem = value && value <= TS_MAX_MEMORY_BYTES / TS_WORD_BYTES
                      ? NULL
                      : "a piece has no words, or more than any tile's memory";
        break;
    }
    return instruction->size > count ? "the row ends within an instruction" : problem;
}

void ts_tdm_decode_route(const ts_tdm_instruction *packets, char *route) {
    for (uint32_t hop = 0; hop < packets->hops; hop++) {
        route[hop] = TS_TDM_LETTERS[packets->words[2 + hop / 16] >> hop % 16 * 2 & 3];
    }
    memcpy(route + packets->hops, "L", 2);
}

void ts_tdm_encode_packets(uint32_t slot, uint32_t count, const char *route, uint32_t *words) {
    uint32_t hops = (uint32_t)strlen(route) - 1;
    memset(words, 0, ts_tdm_packets_size(hops) * sizeof *words);
    words[0] = ts_tdm_word(TS_TDM_PACKETS, slot);
    words[1] = count << 16 | hops;
    for (uint32_t hop = 0; hop < hops; hop++) {
        words[2 + hop / 16] |= (uint32_t)ts_tdm_port_of(route[hop]) << hop % 16 * 2;
    }
}
