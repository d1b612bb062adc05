#include "sched/run/plan/shapes.h"

#include "isa/chips/row.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"
#include "sim/rows/walk.h"

#include <string.h>

static void blank_addresses(ts_instruction *instruction) {
    instruction->address = 0;
    for (uint32_t i = 0; i < instruction->control_count; i++) {
        if (instruction->controls[i].kind == TS_CONTROL_POINTER) {
            instruction->controls[i].value = 0;
        }
    }
}

static void blank_exchange(const ts_row *row, const ts_section *section, uint32_t *blank) {
    ts_row body = {.listed = true,
                   .word_count = section->end - section->first,
                   .words = &row->words[section->first]};
    for (ts_walk walk = {.row = &body}; ts_walk_next(&walk);) {
        ts_instruction instruction = walk.instruction;
        blank_addresses(&instruction);
        ts_encode(&instruction, &blank[section->first + walk.word]);
    }
}

static void blank_list(const ts_row *row, const ts_section *section, uint32_t *blank) {
    ts_entry entry;
    for (uint32_t word = section->first, size = 0;
         (size = ts_entry_decode(&row->words[word], section->end - word, section->kind, &entry));
         word += size) {
        blank[word + TS_ENTRY_ADDRESS] = 0;
    }
}

static void find_words(ts_arena *arena, ts_shaped_row *shaped) {
    const ts_row *row = shaped->row;
    if (!row->listed) {
        uint32_t *idle = TS_NEW(arena, uint32_t, 1);
        shaped->word_count = ts_encode(&(ts_instruction){.op = TS_OP_RETURN}, idle);
        shaped->words = shaped->blank = idle;
        return;
    }
    uint32_t *words = TS_COPY(arena, uint32_t, row->words, row->word_count);
    uint32_t *blank = TS_COPY(arena, uint32_t, row->words, row->word_count);
    ts_section section;
    for (uint32_t at = 0; ts_section_decode(row->words, row->word_count, at, &section);
         at = TS_MAX(ts_section_next(&section), 1)) {
        (section.kind == TS_STEP_EXCHANGE ? blank_exchange : blank_list)(row, &section, blank);
    }
    for (uint32_t i = 0; i < row->patch_count; i++) {
        words[row->patches[i].word] |= TS_ADDRESS_FIELD;
        blank[row->patches[i].word] |= TS_ADDRESS_FIELD;
    }
    shaped->word_count = row->word_count;
    shaped->words = words;
    shaped->blank = blank;
}

// Gives each row the first one that equals it: blank, or else with its addresses.
static uint32_t *first_equal(ts_arena *arena, const ts_shaped_row *rows, uint32_t count,
                             bool blank) {
    ts_keyed *order = TS_NEW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] =
            (ts_keyed){ts_hash_words(blank ? rows[i].blank : rows[i].words, rows[i].word_count), i};
    }
    ts_sort_keyed(arena, order, count);
    uint32_t *firsts = TS_NEW(arena, uint32_t, count);
    for (uint32_t at = 0, start = 0; at < count; at++) {
        start = order[at].key == order[start].key ? start : at;
        const ts_shaped_row *row = &rows[order[at].index];
        uint32_t match = start;
        for (; match < at; match++) {
            const ts_shaped_row *other = &rows[order[match].index];
            if (other->word_count == row->word_count &&
                !memcmp(blank ? other->blank : other->words, blank ? row->blank : row->words,
                        row->word_count * sizeof *row->words)) {
                break;
            }
        }
        firsts[order[at].index] = order[match].index;
    }
    return firsts;
}

void ts_shapes_find(ts_arena *arena, ts_shaped_row *rows, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        find_words(arena, &rows[i]);
    }
    const uint32_t *shapes = first_equal(arena, rows, count, true);
    const uint32_t *variants = first_equal(arena, rows, count, false);
    uint32_t *last = TS_NEW(arena, uint32_t, count); // by shape
    for (uint32_t i = 0; i < count; i++) {
        rows[i].shape = shapes[i];
        rows[i].variant = variants[i];
        rows[i].next = TS_NONE;
        if (shapes[i] != i) {
            rows[last[shapes[i]]].next = i;
        }
        last[shapes[i]] = i;
    }
}

uint64_t ts_hash_words(const uint32_t *words, uint32_t count) {
    uint64_t hash = count;
    for (uint32_t i = 0; i < count; i++) {
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9e3779b97f4a7c15U;
    }
    return hash;
}
