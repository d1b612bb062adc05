#include "isa/ipu21/instruction.h"

#include <assert.h>

typedef struct {
    const char *name;
    uint32_t mask, bits, words;
    uint32_t length_shift, length_bits, most_cycles;
} table_entry;

static const table_entry table[] = {
#define X(name, ...) [TS_OP_##name] = {__VA_ARGS__},
    TS_INSTRUCTIONS(X)
#undef X
};

enum {
    XPIC_VALUE_BITS = 13,
    PIC_VALUE_BITS = 18,
    SENDOFF_HIGH_SHIFT = 14,
    SENDPICP_FORMAT_BIT = 27,
};

const char *ts_op_name(ts_op op) {
    return table[op].name;
}

const char *ts_control_name(ts_control_kind kind) {
    switch (kind) {
    case TS_CONTROL_MUX:
        return "mux";
    case TS_CONTROL_PAIR_MUX:
        return "pair mux";
    case TS_CONTROL_POINTER:
        return "pointer";
    case TS_CONTROL_FORMAT:
        return "format";
    }
    return "";
}

static uint32_t field(uint32_t word, uint32_t shift, uint32_t bits) {
    return word >> shift & ((1U << bits) - 1);
}

// The kinds are in the order of sendpic's kind field, so the low bit of a kind is the top bit of
// an xpic or pic field.
static ts_control xpic_control(uint32_t top_bit, uint32_t value) {
    return (ts_control){top_bit ? TS_CONTROL_PAIR_MUX : TS_CONTROL_MUX,
                        field(value, 0, XPIC_VALUE_BITS)};
}

static ts_control pic_control(uint32_t top_bit, uint32_t value) {
    return (ts_control){top_bit ? TS_CONTROL_FORMAT : TS_CONTROL_POINTER,
                        field(value, 0, PIC_VALUE_BITS)};
}

static void decode_operands(const uint32_t *words, ts_instruction *out) {
    uint32_t word = words[0];
    switch (out->op) {
    case TS_OP_DELAYPIC:
        out->controls[out->control_count++] = pic_control(field(word, PIC_VALUE_BITS, 1), word);
        break;
    case TS_OP_DELAYXPIC:
        out->controls[out->control_count++] = xpic_control(field(word, XPIC_VALUE_BITS, 1), word);
        break;
    case TS_OP_SEND:
        out->address = (word & TS_ADDRESS_FIELD) >> TS_ADDRESS_SHIFT;
        out->sctl = field(word, 0, 3);
        break;
    case TS_OP_SENDOFF:
        out->cycles += field(word, SENDOFF_HIGH_SHIFT, 6) << 6;
        out->delta = field(word, 3, 11);
        out->sctl = field(word, 0, 3);
        break;
    case TS_OP_SENDPIC:
        out->controls[out->control_count++] = field(word, 19, 1)
                                                  ? pic_control(field(word, 18, 1), word)
                                                  : xpic_control(field(word, 18, 1), word);
        break;
    case TS_OP_SENDPICP:
        out->address = (word & TS_ADDRESS_FIELD) >> TS_ADDRESS_SHIFT;
        out->sctl = field(word, 0, 3);
        out->controls[0] = xpic_control(words[1] >> 31, words[1] >> PIC_VALUE_BITS);
        out->controls[1] = pic_control(field(word, SENDPICP_FORMAT_BIT, 1), words[1]);
        out->control_count = 2;
        break;
    case TS_OP_DELAY:
    case TS_OP_BASE_MOVING:
    case TS_OP_BASE_ZERO:
    case TS_OP_RETURN:
        break;
    }
}

static inline uint32_t decode_as(ts_op op, const uint32_t *words, size_t available,
                                 ts_instruction *instruction) {
    const table_entry *entry = &table[op];
    if (available < entry->words) {
        return 0;
    }
    *instruction = (ts_instruction){
        .op = op,
        .cycles = entry->length_bits ? field(words[0], entry->length_shift, entry->length_bits) + 1
                                     : entry->most_cycles,
    };
    decode_operands(words, instruction);
    return entry->words;
}

uint32_t ts_decode(const uint32_t *words, size_t available, ts_instruction *instruction) {
    if (available == 0) {
        return 0;
    }
#define X(name, text, mask, bits, ...)                                 \
    if ((words[0] & (mask)) == (bits)) {                               \
        return decode_as(TS_OP_##name, words, available, instruction); \
    }
    TS_INSTRUCTIONS(X)
#undef X
    return 0;
}

static uint32_t control_field(ts_control control) {
    uint32_t bits = ts_is_xpic(control.kind) ? XPIC_VALUE_BITS : PIC_VALUE_BITS;
    assert(control.value >> bits == 0);
    return (control.kind & 1U) << bits | control.value;
}

static uint32_t address_and_sctl(const ts_instruction *instruction) {
    assert(instruction->address <= TS_ADDRESS_FIELD >> TS_ADDRESS_SHIFT && instruction->sctl < 8);
    return instruction->address << TS_ADDRESS_SHIFT | instruction->sctl;
}

uint32_t ts_encode(const ts_instruction *instruction, uint32_t *words) {
    const table_entry *entry = &table[instruction->op];
    const ts_control *controls = instruction->controls;
    uint32_t length = instruction->cycles - 1;
    assert(entry->length_bits == 0 || length < entry->most_cycles);
    uint32_t word = entry->bits | field(length, 0, entry->length_bits) << entry->length_shift;
    switch (instruction->op) {
    case TS_OP_DELAYPIC:
    case TS_OP_DELAYXPIC:
        assert(ts_is_xpic(controls[0].kind) == (instruction->op == TS_OP_DELAYXPIC));
        word |= control_field(controls[0]);
        break;
    case TS_OP_SEND:
        word |= address_and_sctl(instruction);
        break;
    case TS_OP_SENDOFF:
        word |= length >> 6 << SENDOFF_HIGH_SHIFT | instruction->delta << 3 | instruction->sctl;
        break;
    case TS_OP_SENDPIC:
        word |= (uint32_t)controls[0].kind << PIC_VALUE_BITS | controls[0].value;
        break;
    case TS_OP_SENDPICP:
        assert(ts_is_xpic(controls[0].kind) && !ts_is_xpic(controls[1].kind));
        word |= (controls[1].kind & 1U) << SENDPICP_FORMAT_BIT | address_and_sctl(instruction);
        words[1] = control_field(controls[0]) << PIC_VALUE_BITS | controls[1].value;
        break;
    case TS_OP_DELAY:
    case TS_OP_BASE_MOVING:
    case TS_OP_BASE_ZERO:
    case TS_OP_RETURN:
        break;
    }
    words[0] = word;
    return entry->words;
}
