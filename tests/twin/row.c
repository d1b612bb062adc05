#include "isa/ipu21/instruction.h"
#include "tests/twin/state.h"

typedef struct {
    twin_state *twin;
    uint32_t tile;
    const ts_row *row;
    twin_cycle *cycles;
    uint32_t now;
    uint64_t base, cursor;
    uint32_t running_sctl; // 0 unless the previous instruction sent
    bool has_sent;
} row_state;

uint32_t twin_row_length(const ts_row *row) {
    uint32_t length = 0;
    ts_instruction instruction;
    for (uint32_t at = 0; row->listed && at < row->word_count;) {
        uint32_t size = ts_decode(&row->words[at], row->word_count - at, &instruction);
        if (size == 0 || instruction.op == TS_OP_RETURN) {
            break;
        }
        length += instruction.cycles;
        at += size;
    }
    return length;
}

// Only address fields are patched. A patch that would change more is a fault.
static uint32_t *patched_words(twin_state *twin, const ts_row *row) {
    uint32_t *words = TS_COPY(twin->arena, uint32_t, row->words, row->word_count);
    uint32_t *patchable = TS_NEW(twin->arena, uint32_t, row->word_count);
    ts_instruction instruction;
    for (uint32_t at = 0; at < row->word_count;) {
        uint32_t size = ts_decode(&words[at], row->word_count - at, &instruction);
        if (size == 0 || instruction.op == TS_OP_RETURN) {
            break;
        }
        if (instruction.op == TS_OP_SEND || instruction.op == TS_OP_SENDPICP) {
            patchable[at] = TS_ADDRESS_FIELD;
        }
        at += size;
    }
    for (uint32_t i = 0; i < row->patch_count; i++) {
        uint32_t at = row->patches[i].word;
        uint32_t changed = row->words[at] ^ ts_patch_value(&row->patches[i], twin->iteration);
        twin_check(twin, TS_RULE_BAD_PATCH, changed & ~patchable[at]);
        words[at] = row->words[at] ^ (changed & patchable[at]);
    }
    return words;
}

static bool transfers_touch(const twin_state *twin, uint32_t tile, uint32_t element) {
    const ts_phase *phase = twin->phase;
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[i];
        for (uint32_t byte = 0; byte < 4 * transfer->words; byte += 4) {
            uint32_t source = ts_source_address(phase, transfer, twin->iteration);
            if (transfer->source == tile && ts_element(twin->machine, source + byte) == element) {
                return true;
            }
            for (uint32_t d = 0; d < transfer->destination_count; d++) {
                ts_destination to = ts_destinations(phase, transfer)[d];
                if (to.tile == tile && ts_element(twin->machine, to.address + byte) == element) {
                    return true;
                }
            }
        }
    }
    return false;
}

static bool storage_is_bad(const twin_state *twin, uint32_t tile, const ts_row *row) {
    const ts_machine *machine = twin->machine;
    const ts_region *region = &machine->regions[0];
    uint64_t bytes = 4 * (uint64_t)row->word_count + 64;
    if (!row->has_address) {
        return bytes > region->end - region->start;
    }
    if (row->address % 8 || row->address < region->start || row->address + bytes > region->end) {
        return true;
    }
    uint32_t previous = TS_NONE;
    for (uint32_t at = row->address; at < row->address + bytes; at += 4) {
        uint32_t element = ts_element(machine, at);
        if ((at >= machine->aperture_start && at < machine->aperture_end) ||
            (element != previous && transfers_touch(twin, tile, element))) {
            return true;
        }
        previous = element;
    }
    return false;
}

// A bad source selects nothing.
static uint16_t selected_source(row_state *state, ts_control control) {
    const ts_machine *machine = state->twin->machine;
    if (control.value == TS_NO_SOURCE) {
        return 0;
    }
    bool paired = control.kind == TS_CONTROL_PAIR_MUX;
    uint32_t flip = paired ? machine->tiles[state->tile].physical & 2U : 0;
    uint32_t source = ts_logical(machine, control.value ^ flip);
    bool bad = source >= state->twin->phase->tile_count ||
               (paired && ts_route_between(machine, source, state->tile).mux_delay >
                              ts_route_between(machine, source, state->tile ^ 1).mux_delay);
    twin_check(state->twin, TS_RULE_BAD_SOURCE, bad);
    return bad ? 0 : (uint16_t)(source + 1);
}

static void apply_control(row_state *state, ts_control control, uint32_t cycle, bool merged) {
    twin_state *twin = state->twin;
    twin_cycle *now = &state->cycles[cycle];
    now->has_control = true;
    now->has_xpic |= ts_is_xpic(control.kind);
    switch (control.kind) {
    case TS_CONTROL_MUX:
        now->mux = selected_source(state, control);
        break;
    case TS_CONTROL_PAIR_MUX:
        twin_check(twin, TS_RULE_MERGED_PAIRED_CONTROL, merged);
        now->pair_mux = selected_source(state, control);
        break;
    case TS_CONTROL_POINTER:
        twin_check(twin, TS_RULE_MERGED_PAIRED_CONTROL, merged && cycle >= 2 && now[-2].format);
        now->sets_pointer = true;
        now->pointer = state->row->incoming_base + 4 * (uint64_t)control.value;
        break;
    case TS_CONTROL_FORMAT:
        twin_check(twin, TS_RULE_MERGED_PAIRED_CONTROL, merged);
        twin_check(twin, TS_RULE_BAD_INSTRUCTION, control.value > 2);
        twin_check(twin, TS_RULE_PAIR_TURNAROUND,
                   (control.value == 1 || control.value == 2) && now->format);
        now->format = control.value;
        break;
    }
}

static void hold_settings(twin_cycle *cycle) {
    cycle[1].mux = cycle->mux;
    cycle[1].pair_mux = cycle->pair_mux;
    cycle[1].format = cycle->format;
}

// Sets the cursor and the base, and returns the sctl that the instruction sends with.
static uint32_t begin_instruction(row_state *state, const ts_instruction *instruction) {
    twin_state *twin = state->twin;
    uint64_t address =
        state->base + (uint64_t)instruction->address * (instruction->sctl & 4 ? 8 : 4);
    bool continues = state->running_sctl && state->running_sctl == instruction->sctl;
    switch (instruction->op) {
    case TS_OP_SEND:
        twin_check(twin, TS_RULE_CONTROL_AT_SEND_START, state->cycles[state->now].has_control);
        twin_check(twin, TS_RULE_BROKEN_STREAM, !(instruction->sctl & 3));
        state->cursor = address;
        return instruction->sctl;
    case TS_OP_SENDOFF:
        twin_check(twin, TS_RULE_BROKEN_STREAM, !continues || instruction->delta);
        return instruction->sctl;
    case TS_OP_SENDPIC:
        twin_check(twin, TS_RULE_BROKEN_STREAM, !state->running_sctl);
        return state->running_sctl;
    case TS_OP_SENDPICP:
        twin_check(twin, TS_RULE_BROKEN_STREAM,
                   instruction->sctl & 3 && (!continues || address != state->cursor));
        state->cursor = address;
        return instruction->sctl;
    case TS_OP_BASE_MOVING:
        state->base = ts_outgoing_base(state->row, twin->iteration);
        return 0;
    case TS_OP_BASE_ZERO:
        state->base = 0;
        return 0;
    case TS_OP_DELAY:
    case TS_OP_DELAYPIC:
    case TS_OP_DELAYXPIC:
    case TS_OP_RETURN:
        return 0;
    }
    return 0;
}

static void run_instruction(row_state *state, const ts_instruction *instruction) {
    uint32_t sctl = begin_instruction(state, instruction);
    state->running_sctl = sctl & 3 ? sctl : 0;
    bool is_delay = instruction->op == TS_OP_DELAYPIC || instruction->op == TS_OP_DELAYXPIC;
    uint32_t control_cycle = state->now + (is_delay ? instruction->cycles : 1);
    for (uint32_t step = 0; step < instruction->cycles; step++) {
        twin_cycle *now = &state->cycles[state->now++];
        if (state->running_sctl) {
            now->directions = sctl & 3;
            now->item_words = sctl & 4 ? 2 : 1;
            now->address = state->cursor;
            state->cursor += 4 * now->item_words;
            state->has_sent = true;
        }
        hold_settings(now);
        for (uint32_t i = 0; state->now == control_cycle && i < instruction->control_count; i++) {
            apply_control(state, instruction->controls[i], control_cycle,
                          instruction->op == TS_OP_SENDPICP);
        }
    }
}

// Returns whether the row ends with `return`, and only there.
static bool run_words(row_state *state, const uint32_t *words, uint32_t count) {
    ts_instruction instruction;
    for (uint32_t at = 0; at < count;) {
        uint32_t size = ts_decode(&words[at], count - at, &instruction);
        if (size == 0) {
            return false;
        }
        if (instruction.op == TS_OP_RETURN) {
            return at + 1 == count;
        }
        twin_check(state->twin, TS_RULE_SENDPICP_ALIGNMENT,
                   instruction.op == TS_OP_SENDPICP && at % 2);
        run_instruction(state, &instruction);
        at += size;
    }
    return false;
}

void twin_run_row(twin_state *twin, uint32_t tile, const ts_row *row) {
    row_state state = {
        .twin = twin,
        .tile = tile,
        .row = row,
        .cycles = twin->tiles[tile].cycles,
        .base = ts_outgoing_base(row, twin->iteration),
    };
    twin_check(twin, TS_RULE_ROW_STORAGE, storage_is_bad(twin, tile, row));
    twin_check(twin, TS_RULE_BAD_INSTRUCTION,
               !run_words(&state, patched_words(twin, row), row->word_count));
    const twin_cycle *last = &state.cycles[state.now];
    twin_check(twin, TS_RULE_OPEN_MUX, last->mux || last->pair_mux || last->format);
    twin_check(twin, TS_RULE_EARLY_RETURN, state.has_sent && state.now < 6);
    twin->tiles[tile].length = state.now;
    for (uint32_t cycle = state.now; cycle + 1 < twin->horizon; cycle++) {
        hold_settings(&state.cycles[cycle]);
    }
}
