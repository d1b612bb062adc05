#include "sched/analysis/row_accesses.h"

#include "isa/machine.h"

ts_memory_use ts_memory_use_of(ts_op op) {
    switch (op) {
    case TS_OP_SEND:
    case TS_OP_SENDPICP:
        return TS_MEMORY_OWN_ADDRESS;
    case TS_OP_SENDOFF:
    case TS_OP_SENDPIC:
        return TS_MEMORY_CURSOR;
    case TS_OP_BASE_MOVING:
    case TS_OP_BASE_ZERO:
        return TS_MEMORY_SETS_BASE;
    case TS_OP_DELAY:
    case TS_OP_DELAYPIC:
    case TS_OP_DELAYXPIC:
    case TS_OP_RETURN:
        break;
    }
    return TS_MEMORY_NONE;
}

ts_access_walk ts_access_walk_start(ts_arena *arena, const ts_row *row) {
    ts_access_walk walk = {.at = {.row = row}, .cursor = {.word = TS_NONE}, .on_base = true};
    if (row->patch_count) {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers is meant.
        walk.patches = TS_NEW(arena, const ts_patch *, row->word_count);
        for (uint32_t i = 0; i < row->patch_count; i++) {
            if (row->patches[i].word < row->word_count) {
                walk.patches[row->patches[i].word] = &row->patches[i];
            }
        }
    }
    return walk;
}

bool ts_access_walk_next(ts_access_walk *walk) {
    const ts_instruction *instruction = &walk->at.instruction;
    walk->cursor.bytes += ts_access_walk_bytes(walk);
    if (!ts_walk_next(&walk->at)) {
        return false;
    }
    uint32_t sctl = instruction->op == TS_OP_SENDPIC ? walk->sctl : instruction->sctl;
    walk->sctl = sctl & TS_SCTL_DIRECTIONS ? sctl : 0;
    switch (ts_memory_use_of(instruction->op)) {
    case TS_MEMORY_OWN_ADDRESS:
        walk->cursor = (ts_cursor){
            .word = walk->at.word,
            .item_bytes = ts_item_bytes(sctl & TS_SCTL_PAIRED ? TS_PAIRED : TS_ORDINARY),
            .on_base = walk->on_base,
        };
        break;
    case TS_MEMORY_CURSOR:
        walk->cursor.unproven |= instruction->delta != 0;
        break;
    case TS_MEMORY_SETS_BASE:
        walk->on_base = instruction->op == TS_OP_BASE_MOVING;
        break;
    case TS_MEMORY_NONE:
        break;
    }
    return true;
}

bool ts_cursor_may_move(const ts_access_walk *walk, const ts_cursor *cursor) {
    return (cursor->on_base && walk->at.row->outgoing_base_count > 1) ||
           ts_access_walk_patch(walk, cursor->word);
}

uint64_t ts_cursor_address(const ts_access_walk *walk, const ts_cursor *cursor,
                           uint32_t iteration) {
    const ts_patch *patch = ts_access_walk_patch(walk, cursor->word);
    uint32_t word = patch ? ts_patch_value(patch, iteration) : walk->at.row->words[cursor->word];
    uint64_t items = (word & TS_ADDRESS_FIELD) >> TS_ADDRESS_SHIFT;
    return (cursor->on_base ? ts_outgoing_base(walk->at.row, iteration) : 0) +
           items * cursor->item_bytes + cursor->bytes;
}
