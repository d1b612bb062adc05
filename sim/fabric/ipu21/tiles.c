// Runs each tile's row from the barrier's release in cycle 0, into sends and settings, and checks
// the rules that concern one row alone.
#include "sim/fabric/ipu21/engine.h"
#include "sim/judge/blame.h"
#include "sim/rows/walk.h"

typedef struct {
    ts_engine *engine;
    uint32_t tile;
    ts_walk walk;
    const ts_patch **patch_of; // for each word; NULL if the row has no patches
    ts_motion moving_base, base, cursor;
    uint32_t running_sctl;        // 0 unless the previous instruction sent
    uint32_t last_control;        // its cycle
    bool holds[TS_CONTROL_KINDS]; // whether the last setting of that kind is this tile's, and on
} tile_state;

static void report(tile_state *state, ts_rule rule, uint32_t cycle, const char *cause) {
    ts_blame_word(
        ts_report(&state->engine->judge->log, rule, ts_always(state->tile, cycle), "%s", cause),
        state->walk.word);
}

static uint32_t now(const tile_state *state) {
    return (uint32_t)state->walk.cycle;
}

static void check_pairing_exists(tile_state *state) {
    if (!state->engine->machine->ipu21.pairing) {
        report(state, TS_RULE_BAD_INSTRUCTION, now(state),
               "it pairs items, but this machine has pairing=off");
    }
}

static bool varies(const uint32_t *values, uint32_t count, uint32_t mask) {
    uint32_t differences = 0;
    for (uint32_t i = 1; i < count; i++) {
        differences |= values[i] ^ values[0];
    }
    return differences & mask;
}

static bool moves(const ts_motion *address) {
    return address->bases || address->patched;
}

// What a send or sendpicp loads into the cursor.
static inline ts_motion named_address(const tile_state *state) {
    const ts_instruction *instruction = &state->walk.instruction;
    const ts_patch *patch = state->patch_of ? state->patch_of[state->walk.word] : NULL;
    ts_motion address = state->base;
    uint32_t field = instruction->address;
    address.field_mask = TS_ADDRESS_FIELD;
    address.field_shift = TS_ADDRESS_SHIFT;
    address.field_bytes =
        (uint8_t)ts_item_bytes(instruction->sctl & TS_SCTL_PAIRED ? TS_PAIRED : TS_ORDINARY);
    if (patch && varies(patch->values, patch->value_count, TS_ADDRESS_FIELD)) {
        address.patched = patch->values;
        return address;
    }
    if (patch) {
        field = (patch->values[0] & TS_ADDRESS_FIELD) >> TS_ADDRESS_SHIFT;
    }
    address.offset += (uint64_t)field * address.field_bytes;
    return address;
}

// Sends from the cursor for the whole instruction, as more of the last send if `continues`.
static inline void send_items(tile_state *state, uint32_t sctl, bool continues) {
    ts_engine *engine = state->engine;
    ts_copies *sent = &engine->judge->sent;
    state->running_sctl = sctl & TS_SCTL_DIRECTIONS ? sctl : 0;
    if (!state->running_sctl) {
        return;
    }
    ts_width width = sctl & TS_SCTL_PAIRED ? TS_PAIRED : TS_ORDINARY;
    uint32_t words = state->walk.instruction.cycles * ts_item_words(width);
    if (width == TS_PAIRED) {
        check_pairing_exists(state);
    }
    if (continues) {
        sent->reads.items[sent->reads.count - 1].words += words;
    } else {
        *TS_PUSH(engine->arena, &sent->reads) = (ts_read){
            .cycle = now(state),
            .words = words,
            .address = ts_saturate(ts_motion_address(&state->cursor, 0)),
            .motion = moves(&state->cursor) ? sent->motions.count : TS_NONE,
            .tile = (uint16_t)state->tile,
            .pace = (uint8_t)width,
            .directions = sctl & TS_SCTL_DIRECTIONS,
        };
        if (moves(&state->cursor)) {
            *TS_PUSH(engine->arena, &sent->motions) = state->cursor;
        }
    }
    state->cursor.offset += (uint64_t)TS_WORD_BYTES * words;
}

static bool continues_stream(tile_state *state, uint32_t sctl) {
    if (!state->running_sctl) {
        report(state, TS_RULE_BROKEN_STREAM, now(state), "no stream is running for it to continue");
    } else if (state->running_sctl != sctl) {
        report(state, TS_RULE_BROKEN_STREAM, now(state), "its sctl is not the running stream's");
    }
    return state->running_sctl && state->running_sctl == sctl;
}

static bool continues_address(tile_state *state, const ts_motion *address) {
    const ts_motion *cursor = &state->cursor;
    bool in_step = cursor->bases == address->bases && !cursor->patched && !address->patched;
    uint32_t iterations = in_step ? 1 : state->engine->phase->iterations;
    for (uint32_t i = 0; i < iterations; i++) {
        if (ts_motion_address(cursor, i) != ts_motion_address(address, i)) {
            ts_place place = {in_step ? TS_NONE : i, state->tile, now(state)};
            ts_blame_word(ts_report(&state->engine->judge->log, TS_RULE_BROKEN_STREAM, place,
                                    "its address is not the running stream's next"),
                          state->walk.word);
            return false;
        }
    }
    return true;
}

static void run_send(tile_state *state, const ts_instruction *instruction) {
    if (state->last_control == now(state)) {
        report(state, TS_RULE_CONTROL_AT_SEND_START, now(state),
               "a control falls in the first cycle of a send");
    }
    if (!(instruction->sctl & TS_SCTL_DIRECTIONS)) {
        report(state, TS_RULE_BROKEN_STREAM, now(state), "a send has no direction");
    }
    state->cursor = named_address(state);
    send_items(state, instruction->sctl, false);
}

static void run_sendoff(tile_state *state, const ts_instruction *instruction) {
    if (instruction->delta) {
        report(state, TS_RULE_BROKEN_STREAM, now(state), "a sendoff's delta is not 0");
    }
    send_items(state, instruction->sctl, continues_stream(state, instruction->sctl));
}

static void run_sendpicp(tile_state *state, const ts_instruction *instruction) {
    if (state->walk.word % 2) {
        report(state, TS_RULE_SENDPICP_ALIGNMENT, now(state), "a sendpicp starts at an odd word");
    }
    ts_motion address = named_address(state);
    bool continues = instruction->sctl & TS_SCTL_DIRECTIONS &&
                     continues_stream(state, instruction->sctl) &&
                     continues_address(state, &address);
    state->cursor = address;
    send_items(state, instruction->sctl, continues);
}

static void run_sending(tile_state *state, const ts_instruction *instruction) {
    switch (instruction->op) {
    case TS_OP_SEND:
        run_send(state, instruction);
        return;
    case TS_OP_SENDOFF:
        run_sendoff(state, instruction);
        return;
    case TS_OP_SENDPIC:
        send_items(state, state->running_sctl, continues_stream(state, state->running_sctl));
        return;
    case TS_OP_SENDPICP:
        run_sendpicp(state, instruction);
        return;
    case TS_OP_BASE_MOVING:
        state->base = state->moving_base;
        break;
    case TS_OP_BASE_ZERO:
        state->base = (ts_motion){0};
        break;
    case TS_OP_DELAY:
    case TS_OP_DELAYPIC:
    case TS_OP_DELAYXPIC:
    case TS_OP_RETURN:
        break;
    }
    state->running_sctl = 0;
}

uint32_t ts_control_value(const ts_engine *engine, uint32_t tile, ts_control control) {
    const ts_machine *machine = engine->machine;
    uint32_t physical = control.value;
    switch (control.kind) {
    case TS_CONTROL_POINTER:
        return ts_word_address(ts_row_of(engine, tile)->incoming_base, control.value);
    case TS_CONTROL_FORMAT:
        return control.value;
    case TS_CONTROL_PAIR_MUX:
        physical = ts_pair_mux_source(control.value, machine->tiles[tile].physical);
        break;
    case TS_CONTROL_MUX:
        break;
    }
    uint32_t source = control.value == TS_NO_SOURCE ? TS_NONE : ts_logical(machine, physical);
    return source < engine->phase->tile_count ? source : TS_NONE;
}

// A bad source selects nothing.
static bool check_bad_source(tile_state *state, ts_control control, uint32_t source,
                             uint32_t cycle) {
    if (source == TS_NONE) {
        report(state, TS_RULE_BAD_SOURCE, cycle, "the selected source is no tile of the capture");
        return false;
    }
    if (control.kind == TS_CONTROL_PAIR_MUX &&
        ts_early_tile(state->engine->machine, source, state->tile) != state->tile) {
        report(state, TS_RULE_BAD_SOURCE, cycle,
               "the pair mux is set by the later tile; for this source its partner drives it");
        return false;
    }
    return true;
}

static bool format_was_on(const tile_state *state, uint32_t cycle) {
    const ts_engine *engine = state->engine;
    uint32_t first = engine->first_setting[TS_CONTROL_FORMAT][state->tile];
    ts_settings so_far = {&engine->settings[TS_CONTROL_FORMAT].items[first],
                          engine->settings[TS_CONTROL_FORMAT].count - first};
    return ts_setting_within(so_far, cycle, cycle + 1);
}

static void check_merged_paired_control(tile_state *state, ts_control_kind kind, uint32_t cycle) {
    const char *cause = NULL;
    switch (kind) {
    case TS_CONTROL_MUX:
        break;
    case TS_CONTROL_PAIR_MUX:
        cause = "a sendpicp sets the pair mux";
        break;
    case TS_CONTROL_FORMAT:
        cause = "a sendpicp sets the format";
        break;
    case TS_CONTROL_POINTER:
        if (cycle >= 2 && format_was_on(state, cycle - 2)) {
            cause = "a sendpicp sets the pointer for paired items";
        }
        break;
    }
    if (cause) {
        report(state, TS_RULE_MERGED_PAIRED_CONTROL, cycle, cause);
    }
}

static void check_format(tile_state *state, uint32_t format, uint32_t cycle) {
    if (format > 2) {
        report(state, TS_RULE_BAD_INSTRUCTION, cycle, "the format is set to more than 2");
    } else if (format && state->holds[TS_CONTROL_FORMAT]) {
        report(state, TS_RULE_PAIR_TURNAROUND, cycle, "the format is set again while it is on");
    }
}

static void apply_control(tile_state *state, ts_control control, uint32_t cycle) {
    ts_engine *engine = state->engine;
    ts_control_kind kind = control.kind;
    uint32_t value = ts_control_value(engine, state->tile, control);
    bool holds = true;
    if (ts_is_xpic(kind)) {
        holds = control.value != TS_NO_SOURCE && check_bad_source(state, control, value, cycle);
    } else if (kind == TS_CONTROL_FORMAT) {
        check_format(state, value, cycle);
        holds = value != 0;
    }
    if (state->walk.instruction.op == TS_OP_SENDPICP) {
        check_merged_paired_control(state, kind, cycle);
    }
    if (state->holds[kind]) {
        engine->settings[kind].items[engine->settings[kind].count - 1].end = cycle;
    }
    if (holds && kind == TS_CONTROL_PAIR_MUX) {
        check_pairing_exists(state);
    }
    if (holds) {
        *TS_PUSH(engine->arena, &engine->settings[kind]) = (ts_setting){cycle, TS_FOREVER, value};
    }
    state->holds[kind] = holds;
    state->last_control = cycle;
}

static void check_bad_instruction(tile_state *state) {
    uint32_t word = state->walk.word;
    uint32_t count = state->walk.row->word_count;
    if (word == count) {
        report(state, TS_RULE_BAD_INSTRUCTION, now(state), "the row ends without return");
    } else if (state->walk.size == 0) {
        report(state, TS_RULE_BAD_INSTRUCTION, now(state), "a word is no instruction");
    } else if (word + 1 < count) {
        report(state, TS_RULE_BAD_INSTRUCTION, now(state), "return is not the row's last word");
    }
}

static void check_row_end(tile_state *state) {
    const ts_engine *engine = state->engine;
    check_bad_instruction(state);
    if (state->holds[TS_CONTROL_MUX] || state->holds[TS_CONTROL_PAIR_MUX]) {
        report(state, TS_RULE_OPEN_MUX, now(state), "the row ends with a source selected");
    } else if (state->holds[TS_CONTROL_FORMAT]) {
        report(state, TS_RULE_OPEN_MUX, now(state), "the row ends with the format on");
    }
    if (engine->judge->sent.reads.count > engine->first_send[state->tile] &&
        now(state) < TS_MIN_SENDING_ROW) {
        report(state, TS_RULE_EARLY_RETURN, now(state), "the row sends, and lasts under 6 cycles");
    }
}

// Of two patches of one word, the later holds.
static const ts_patch **patches_by_word(ts_arena *arena, const ts_row *row) {
    const ts_patch **patch_of = TS_NEW(arena, const ts_patch *, row->word_count);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        patch_of[row->patches[i].word] = &row->patches[i];
    }
    return patch_of;
}

static bool run_row(ts_engine *engine, uint32_t tile, const ts_row *row, ts_error *error) {
    ts_arena *scratch = row->patch_count ? ts_arena_child(engine->arena) : NULL;
    ts_motion base = varies(row->outgoing_bases, row->outgoing_base_count, UINT32_MAX)
                         ? (ts_motion){.bases = row->outgoing_bases}
                         : (ts_motion){.offset = ts_outgoing_base(row, 0)};
    tile_state state = {
        .engine = engine,
        .tile = tile,
        .walk.row = row,
        .patch_of = scratch ? patches_by_word(scratch, row) : NULL,
        .moving_base = base,
        .base = base,
        .last_control = TS_NONE,
    };
    while (ts_walk_next(&state.walk)) {
        const ts_instruction *instruction = &state.walk.instruction;
        if (state.walk.cycle + instruction->cycles > TS_MAX_CYCLES) {
            return TS_FAIL(error, "tile %u, word %u: the row lasts more than %d cycles", tile,
                           state.walk.word, TS_MAX_CYCLES);
        }
        run_sending(&state, instruction);
        for (uint32_t i = 0; i < instruction->control_count; i++) {
            apply_control(&state, instruction->controls[i], ts_walk_control_cycle(&state.walk));
        }
    }
    check_row_end(&state);
    engine->row_cycles[tile] = now(&state);
    ts_arena_free(scratch);
    return true;
}

// Right rows need about this much, which saves growing the lists.
static void make_room(ts_engine *engine) {
    ts_arena *arena = engine->arena;
    engine->first_send = TS_NEW(arena, uint32_t, engine->tile_count + 1);
    TS_RESERVE(arena, &engine->judge->sent.reads, engine->phase->transfer_count + 1);
    for (uint32_t kind = 0; kind < TS_CONTROL_KINDS; kind++) {
        bool common = kind == TS_CONTROL_MUX || kind == TS_CONTROL_POINTER;
        engine->first_setting[kind] = TS_NEW(arena, uint32_t, engine->tile_count + 1);
        TS_RESERVE(arena, &engine->settings[kind],
                   common ? engine->phase->destination_count + 1 : 1);
    }
}

bool ts_run_rows(ts_engine *engine, ts_error *error) {
    make_room(engine);
    for (uint32_t tile = 0; tile < engine->tile_count; tile++) {
        const ts_row *row = ts_row_of(engine, tile);
        if (row->listed && !run_row(engine, tile, row, error)) {
            return false;
        }
        engine->first_send[tile + 1] = engine->judge->sent.reads.count;
        for (uint32_t kind = 0; kind < TS_CONTROL_KINDS; kind++) {
            engine->first_setting[kind][tile + 1] = engine->settings[kind].count;
        }
    }
    engine->send_ends = TS_NEW_RAW(engine->arena, uint32_t, engine->judge->sent.reads.count);
    for (uint32_t i = 0; i < engine->judge->sent.reads.count; i++) {
        engine->send_ends[i] = ts_send_at(engine, i)->cycle + ts_send_items(ts_send_at(engine, i));
    }
    return true;
}
