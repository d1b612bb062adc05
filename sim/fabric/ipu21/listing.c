#include "sim/fabric/ipu21/listing.h"

// What to show of a row.
typedef struct {
    uint32_t tile;
    uint32_t word, cycle; // the instruction to mark, by either
    int64_t mux_cycle;    // the selection in force then matters too, unless this is negative
} focus;

// The row's words as they run in this iteration: a patch changes only an address field.
static const uint32_t *running_words(ts_arena *arena, const ts_row *row, uint32_t iteration) {
    uint32_t *words = TS_COPY(arena, uint32_t, row->words, row->word_count);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        uint32_t *word = &words[row->patches[i].word];
        uint32_t change = *word ^ ts_patch_value(&row->patches[i], iteration);
        ts_instruction instruction;
        bool has_address = ts_decode(word, row->word_count - row->patches[i].word, &instruction) &&
                           (instruction.op == TS_OP_SEND || instruction.op == TS_OP_SENDPICP);
        *word ^= has_address ? change & TS_ADDRESS_FIELD : 0;
    }
    return words;
}

static ts_listing listing_of(const ts_machine *machine, const ts_row *row, uint32_t tile,
                             uint32_t iteration, const uint32_t *words) {
    return (ts_listing){
        .machine = machine,
        .tile = tile,
        .words = words,
        .word_count = row->word_count,
        .incoming_base = row->incoming_base,
        .outgoing_base = ts_outgoing_base(row, iteration),
    };
}

void ts_ipu21_list(ts_arena *arena, const ts_machine *machine, const ts_row *row, uint32_t tile,
                   uint32_t iteration, ts_row_listing *listing) {
    char text[TS_DISASM_TEXT];
    ts_listing at = listing_of(machine, row, tile, iteration, listing->words);
    while (ts_listing_next(&at)) {
        const char *copy = ts_format(arena, "%s", ts_listing_text(&at, text));
        *TS_PUSH(arena, &listing->lines) = (ts_row_line){at.word, at.size, at.cycle, copy};
    }
    listing->cycles = at.cycle;
}

// Finds instructions by their places in the listing. In a cycle in which one instruction's control
// acts and the next one only starts to wait, it is the control that matters.
static void find_focus(ts_listing listing, focus wanted, uint32_t *marked, uint32_t *selection) {
    uint64_t last_control = UINT64_MAX;
    for (uint32_t line = 0; ts_listing_next(&listing); line++) {
        const ts_instruction *instruction = &listing.instruction;
        bool sends = listing.valid && (instruction->sctl || instruction->op == TS_OP_SENDPIC);
        bool reached = wanted.word != TS_NONE ? listing.word <= wanted.word
                                              : listing.cycle <= wanted.cycle &&
                                                    (sends || last_control != wanted.cycle);
        *marked = reached ? line : *marked;
        if (listing.valid && instruction->control_count) {
            last_control = listing.cycle + ts_control_offset(instruction);
            if (ts_is_xpic(instruction->controls[0].kind) &&
                (int64_t)last_control <= wanted.mux_cycle) {
                *selection = line;
            }
        }
    }
}

static void add_row(ts_string_builder *text, const ts_machine *machine, const ts_rows *rows,
                    uint32_t iteration, focus wanted) {
    if (!ts_row_is_shown(text, rows, wanted.tile)) {
        return;
    }
    const ts_row *row = &rows->tiles[wanted.tile];
    ts_row_listing listing = {.words = running_words(text->arena, row, iteration)};
    ts_ipu21_list(text->arena, machine, row, wanted.tile, iteration, &listing);
    ts_row_excerpt excerpt = {wanted.tile, wanted.cycle, 0, TS_NONE, row};
    find_focus(listing_of(machine, row, wanted.tile, iteration, listing.words), wanted,
               &excerpt.marked, &excerpt.related);
    ts_show_excerpt(text, &listing, excerpt);
}

void ts_ipu21_show_fault(ts_string_builder *text, const ts_machine *machine, const ts_rows *rows,
                         const ts_fault *fault) {
    focus own = {fault->tile, fault->word, fault->cycle, -1};
    if (own.tile == TS_NONE || (own.word == TS_NONE && own.cycle == TS_NONE)) {
        return;
    }
    bool has_other = fault->other_tile != TS_NONE;
    if (has_other && fault->other_cycle != TS_NONE && fault->words != TS_NONE) {
        own.mux_cycle = (int64_t)fault->other_cycle +
                        ts_route_between(machine, fault->other_tile, fault->tile).mux_delay;
    }
    add_row(text, machine, rows, ts_fault_iteration(fault), own);
    if (has_other) {
        uint32_t cycle = fault->other_cycle == TS_NONE ? 0 : fault->other_cycle;
        add_row(text, machine, rows, ts_fault_iteration(fault),
                (focus){fault->other_tile, TS_NONE, cycle, -1});
    }
}
