#include "isa/packet/instruction.h"

#include <string.h>

// Where the fields of an instruction's first word start. `at` is the top bit and a cycle.
enum {
    PLANE = 16,
    REQUEST_VC = 17,
    ACKNOWLEDGED = 19,
    WHOLE = 20,
    TIE_X = 21,
    TIE_Y = 23,
    UNUSED = 25,
    OP = 28,
    AT = 31,
};

static const struct {
    const char *name;
    uint32_t words;
    bool wormhole_only;
} ops[] = {
#define X(upper, ...) [TS_PACKET_##upper] = {__VA_ARGS__},
    TS_PACKET_OPS(X)
#undef X
};

const char *ts_packet_op_name(ts_packet_op op) {
    return ops[op].name;
}

uint32_t ts_packet_op_words(ts_packet_op op) {
    return ops[op].words;
}

void ts_packet_encode(const ts_packet_instruction *instruction, uint32_t *words) {
    const ts_rectangle *area = &instruction->area;
    uint32_t all[TS_MAX_PACKET_OP_WORDS] = {
        (uint32_t)instruction->op << OP | instruction->ties[1] << TIE_Y |
            instruction->ties[0] << TIE_X | instruction->whole << WHOLE |
            instruction->acknowledged << ACKNOWLEDGED | instruction->request_vc << REQUEST_VC |
            instruction->plane << PLANE | instruction->tile,
        ts_moves_words(instruction->op) ? instruction->source_address : instruction->count,
        instruction->address,
        instruction->count,
        (uint32_t)area->last[1] << 24 | area->last[0] << 16 | area->first[1] << 8 | area->first[0],
    };
    if (instruction->op == TS_PACKET_AT) {
        all[0] = 1U << AT | instruction->count;
    }
    memcpy(words, all, ops[instruction->op].words * sizeof *words);
}

static uint32_t field(uint32_t word, uint32_t first, uint32_t end) {
    return word >> first & ((1U << (end - first)) - 1);
}

static const char *check(const ts_machine *machine, const ts_packet_instruction *instruction) {
    const ts_rectangle *area = &instruction->area;
    if (!machine->packet.is_wormhole && (ops[instruction->op].wormhole_only || instruction->plane ||
                                         instruction->request_vc || instruction->acknowledged)) {
        return "only the Wormhole has reads, multicasts, acknowledgements and a second NoC";
    }
    if (instruction->tile >= machine->tile_count) {
        return "the machine has no such tile";
    }
    if (ts_moves_words(instruction->op) &&
        (instruction->count == 0 || instruction->count > machine->memory_bytes / TS_WORD_BYTES)) {
        return "it must move at least one word, and no more than a tile holds";
    }
    if (area->first[0] >= machine->grid.width || area->last[0] >= machine->grid.width ||
        area->first[1] >= machine->grid.height || area->last[1] >= machine->grid.height) {
        return "a corner of its rectangle is off the grid";
    }
    return NULL;
}

const char *ts_packet_decode(const ts_machine *machine, const uint32_t *words, uint32_t count,
                             ts_packet_instruction *instruction) {
    uint32_t first = words[0];
    if (first >> AT) {
        *instruction = (ts_packet_instruction){.op = TS_PACKET_AT, .count = field(first, 0, AT)};
        return NULL;
    }
    *instruction = (ts_packet_instruction){
        .op = (ts_packet_op)(first >> OP),
        .tile = field(first, 0, PLANE),
        .plane = (uint8_t)field(first, PLANE, REQUEST_VC),
        .request_vc = (uint8_t)field(first, REQUEST_VC, ACKNOWLEDGED),
        .acknowledged = field(first, ACKNOWLEDGED, WHOLE),
        .whole = field(first, WHOLE, TIE_X),
        .ties = {(uint8_t)field(first, TIE_X, TIE_Y), (uint8_t)field(first, TIE_Y, UNUSED)},
    };
    if (first >> OP == TS_PACKET_AT || first >> OP >= sizeof ops / sizeof *ops ||
        field(first, UNUSED, OP) || instruction->ties[0] > TS_TIE_UP ||
        instruction->ties[1] > TS_TIE_UP) {
        return "the word is no instruction of a packet network";
    }
    if (ops[instruction->op].words > count) {
        return "the row ends within the instruction";
    }
    if (ts_moves_words(instruction->op)) {
        instruction->source_address = words[TS_SOURCE_ADDRESS_WORD];
        instruction->address = words[2];
        instruction->count = words[3];
    } else if (instruction->op != TS_PACKET_SIGNAL) {
        instruction->count = words[1];
    }
    if (instruction->op == TS_PACKET_MULTICAST) {
        instruction->area = (ts_rectangle){{(uint8_t)words[4], (uint8_t)(words[4] >> 8)},
                                           {(uint8_t)(words[4] >> 16), (uint8_t)(words[4] >> 24)}};
    }
    return check(machine, instruction);
}
