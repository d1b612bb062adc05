#include "isa/chips/row.h"

enum {
    OP_SHIFT = 28,
    HEADER_OP = 0xe, // with which no IPU21 instruction starts
    KIND_SHIFT = 26,
    BASES_SHIFT = 24,
    AHEAD_SHIFT = 24,
    BEHIND_SHIFT = 20,
    HOPS_MASK = 15,
    WORDS_MASK = (1 << 20) - 1,
    TAG_MASK = (1 << OP_SHIFT) - 1,
};

const char *ts_step_kind_name(ts_step_kind kind) {
    static const char *const names[] = {
#define X(name, text) text,
        TS_STEP_KINDS(X)
#undef X
    };
    return names[kind];
}

bool ts_section_decode(const uint32_t *words, uint32_t word_count, uint32_t at,
                       ts_section *section) {
    if (at >= word_count || words[at] >> OP_SHIFT != HEADER_OP) {
        *section = (ts_section){.bases = TS_BASES_OF_ROW, .end = word_count};
        return at == 0;
    }
    uint32_t kind = words[at] >> KIND_SHIFT & 3;
    uint32_t bases = words[at] >> BASES_SHIFT & 3;
    uint32_t first = at + TS_HEADER_WORDS + (bases == TS_BASES_IN_HEADER ? 2 : 0);
    if (kind >= TS_STEP_KIND_COUNT || bases > TS_BASES_IN_HEADER ||
        (kind != TS_STEP_EXCHANGE && bases != TS_BASES_ZERO) || first > word_count ||
        words[at + 1] > word_count - first) {
        return false;
    }
    *section = (ts_section){
        .step = words[at] % TS_MAX_STEPS,
        .kind = (ts_step_kind)kind,
        .bases = (ts_section_bases)bases,
        .header = at,
        .first = first,
        .end = first + words[at + 1],
    };
    return true;
}

void ts_section_encode(const ts_section *section, uint32_t *words) {
    words[0] = (uint32_t)HEADER_OP << OP_SHIFT | (uint32_t)section->kind << KIND_SHIFT |
               (uint32_t)section->bases << BASES_SHIFT | section->step;
    words[1] = section->end - section->first;
}

uint32_t ts_entry_decode(const uint32_t *words, uint32_t available, ts_step_kind kind,
                         ts_entry *entry) {
    uint32_t op = available ? words[0] >> OP_SHIFT : 0;
    bool belongs = kind == TS_STEP_LINK ? op == TS_ENTRY_SEND || op == TS_ENTRY_TAKE
                                        : op == TS_ENTRY_LOAD || op == TS_ENTRY_STORE;
    uint32_t size = op == TS_ENTRY_TAKE ? 2 : 3;
    if (!belongs || size > available) {
        return 0;
    }
    *entry = (ts_entry){.op = (ts_entry_op)op, .address = words[TS_ENTRY_ADDRESS]};
    switch (entry->op) {
    case TS_ENTRY_TAKE:
        entry->tag = words[0] & TAG_MASK;
        return size;
    case TS_ENTRY_SEND:
        entry->ahead = words[0] >> AHEAD_SHIFT & HOPS_MASK;
        entry->behind = words[0] >> BEHIND_SHIFT & HOPS_MASK;
        entry->tag = words[2];
        break;
    case TS_ENTRY_LOAD:
    case TS_ENTRY_STORE:
        entry->offset = words[2];
        break;
    }
    entry->words = words[0] & WORDS_MASK;
    return entry->words ? size : 0;
}

uint32_t ts_entry_encode(const ts_entry *entry, uint32_t *words) {
    words[0] = (uint32_t)entry->op << OP_SHIFT;
    words[TS_ENTRY_ADDRESS] = entry->address;
    if (entry->op == TS_ENTRY_TAKE) {
        words[0] |= entry->tag;
        return 2;
    }
    words[0] |= entry->ahead << AHEAD_SHIFT | entry->behind << BEHIND_SHIFT | entry->words;
    words[2] = entry->op == TS_ENTRY_SEND ? entry->tag : entry->offset;
    return 3;
}
