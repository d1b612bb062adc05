#include "isa/ipu21/disasm.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool ts_listing_next(ts_listing *listing) {
    if (listing->valid) {
        ts_op op = listing->instruction.op;
        listing->cycle += listing->instruction.cycles;
        if (op == TS_OP_BASE_ZERO || op == TS_OP_BASE_MOVING) {
            listing->base_zero = op == TS_OP_BASE_ZERO;
        }
    }
    listing->word += listing->size;
    listing->size = 0;
    listing->valid = false;
    if (listing->word >= listing->word_count) {
        return false;
    }
    uint32_t size = ts_decode(listing->words + listing->word, listing->word_count - listing->word,
                              &listing->instruction);
    listing->valid = size > 0;
    listing->size = listing->valid ? size : 1;
    return true;
}

TS_PRINTF(2, 3) static void append(char *text, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, TS_DISASM_TEXT - used, format, arguments);
    va_end(arguments);
}

static void append_source(char *text, const ts_listing *listing, ts_control control) {
    const ts_machine *machine = listing->machine;
    uint32_t physical = control.value;
    if (control.kind == TS_CONTROL_PAIR_MUX && listing->tile < machine->tile_count) {
        physical = ts_pair_mux_source(physical, machine->tiles[listing->tile].physical);
    }
    uint32_t tile = ts_logical(machine, physical);
    if (control.value == TS_NO_SOURCE) {
        append(text, "none");
    } else if (tile == TS_NONE) {
        append(text, "physical %u (no such tile)", physical);
    } else {
        append(text, "tile %u", tile);
    }
}

static void append_control(char *text, const ts_listing *listing, ts_control control) {
    append(text, ", %s = ", ts_control_name(control.kind));
    switch (control.kind) {
    case TS_CONTROL_MUX:
    case TS_CONTROL_PAIR_MUX:
        append_source(text, listing, control);
        break;
    case TS_CONTROL_POINTER:
        append(text, "0x%x", listing->incoming_base + TS_WORD_BYTES * control.value);
        break;
    case TS_CONTROL_FORMAT:
        append(text, "%u", control.value);
        break;
    }
}

static ts_width width_of(const ts_instruction *instruction) {
    return instruction->sctl & TS_SCTL_PAIRED ? TS_PAIRED : TS_ORDINARY;
}

static void append_sctl(char *text, const ts_instruction *instruction) {
    static const char *const directions[] = {"no direction", "direction 1", "direction 2",
                                             "both directions"};
    append(text, ", %s%s", directions[instruction->sctl & TS_SCTL_DIRECTIONS],
           width_of(instruction) == TS_PAIRED ? ", paired" : "");
}

static void append_operands(char *text, const ts_listing *listing) {
    const ts_instruction *instruction = &listing->instruction;
    uint32_t base = listing->base_zero ? 0 : listing->outgoing_base;
    switch (instruction->op) {
    case TS_OP_DELAY:
    case TS_OP_DELAYPIC:
    case TS_OP_DELAYXPIC:
    case TS_OP_SENDPIC:
        append(text, " %u", instruction->cycles);
        break;
    case TS_OP_SEND:
    case TS_OP_SENDPICP:
        append(text, " %u, 0x%x", instruction->cycles,
               base + instruction->address * ts_item_bytes(width_of(instruction)));
        append_sctl(text, instruction);
        break;
    case TS_OP_SENDOFF:
        append(text, " %u", instruction->cycles);
        append_sctl(text, instruction);
        if (instruction->delta != 0) {
            append(text, ", delta %u", instruction->delta);
        }
        break;
    case TS_OP_BASE_MOVING:
    case TS_OP_BASE_ZERO:
    case TS_OP_RETURN:
        break;
    }
}

// Compilers change the incoming base within a row with these two. The model has one for each row.
static void append_unknown(char *text, uint32_t word) {
    if (word >> 24 == 0x19) {
        append(text, "setzi (not modelled)");
    } else if ((word & 0xff0fffff) == 0x430080a4) {
        append(text, "put INCOMING_BASE (a base change within a row is not modelled)");
    } else {
        append(text, "(no instruction)");
    }
}

static const char *append_instruction(char *text, const ts_listing *listing) {
    const ts_instruction *instruction = &listing->instruction;
    if (!listing->valid) {
        append_unknown(text, listing->words[listing->word]);
        return text;
    }
    append(text, "%s", ts_op_name(instruction->op));
    append_operands(text, listing);
    for (uint32_t i = 0; i < instruction->control_count; i++) {
        append_control(text, listing, instruction->controls[i]);
    }
    if (instruction->control_count > 0) {
        append(text, " in cycle %" PRIu64, listing->cycle + ts_control_offset(instruction));
    }
    return text;
}

const char *ts_listing_text(const ts_listing *listing, char text[TS_DISASM_TEXT]) {
    text[0] = '\0';
    return append_instruction(text, listing);
}

const char *ts_listing_line(const ts_listing *listing, char text[TS_DISASM_TEXT]) {
    const uint32_t *words = listing->words + listing->word;
    snprintf(text, TS_DISASM_TEXT, "%5u %8" PRIu64 "  %08x ", listing->word, listing->cycle,
             words[0]);
    if (listing->size == 2) {
        append(text, "%08x  ", words[1]);
    } else {
        append(text, "%10s", "");
    }
    return append_instruction(text, listing);
}
