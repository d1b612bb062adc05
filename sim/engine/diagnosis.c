#include "sim/engine/diagnosis.h"

#include "isa/disasm.h"
#include "sim/base/text.h"
#include "sim/base/vector.h"

#include <string.h>

enum {
    CONTEXT = 2 // instructions on each side of one that matters
};

typedef struct {
    ts_arena *arena;
    TS_VECTOR(char) characters;
} text;

// What to show of a row.
typedef struct {
    uint32_t tile;
    uint32_t word, cycle; // the instruction to mark, by either
    int64_t mux_cycle;    // the selection in force then matters too, unless this is negative
} focus;

TS_PRINTF(2, 3) static void add(text *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *part = ts_vformat(to->arena, format, arguments);
    va_end(arguments);
    size_t length = strlen(part);
    TS_RESERVE(to->arena, &to->characters, to->characters.count + length + 1);
    memcpy(&to->characters.items[to->characters.count], part, length + 1);
    to->characters.count += (uint32_t)length;
}

const char *ts_fault_summary(ts_arena *arena, uint32_t phase_number, const ts_fault *fault) {
    text line = {.arena = arena};
    add(&line, "%s: phase %u", ts_rule_name(fault->rule), phase_number);
    if (fault->iteration != TS_NONE) {
        add(&line, ", iteration %u", fault->iteration);
    } else if (fault->tile != TS_NONE) {
        add(&line, ", iteration 0 (and every other)");
    }
    if (fault->tile != TS_NONE) {
        add(&line, ", tile %u", fault->tile);
    }
    if (fault->cycle != TS_NONE) {
        add(&line, ", cycle %u", fault->cycle);
    }
    add(&line, ": %s", fault->cause);
    return line.characters.items;
}

static void add_transfer(text *to, const ts_phase *phase, const ts_fault *fault) {
    const ts_transfer *transfer = &phase->transfers[fault->transfer];
    const ts_destination *all = ts_destinations(phase, transfer);
    const ts_destination *shown = all;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        shown = all[i].tile == fault->tile ? &all[i] : shown;
    }
    add(to, "  transfer %u: %u word%s from tile %u, 0x%x, to tile %u, 0x%x", fault->transfer,
        transfer->words, ts_plural(transfer->words), transfer->source,
        ts_source_address(phase, transfer, ts_fault_iteration(fault)), shown->tile, shown->address);
    uint32_t others = transfer->destination_count - 1;
    if (others) {
        add(to, ", and %u other tile%s", others, ts_plural(others));
    }
    add(to, "\n");
}

static void add_origin(text *to, const ts_machine *machine, const char *label, ts_origin origin) {
    add(to, "  %-10s tile %u, ", label, origin.tile);
    if (ts_in_memory(machine, origin.address, TS_WORD_BYTES)) {
        add(to, "0x%x", origin.address);
    } else {
        add(to, "by a read from a bad address");
    }
}

static void add_memory(text *to, const ts_machine *machine, const ts_fault *fault) {
    if (fault->address != TS_NONE) {
        add(to, "  %-10s tile %u, 0x%x", "at", fault->tile, fault->address);
        if (fault->words != TS_NONE && fault->words > 1) {
            add(to, " (the first of %s words)", TS_THOUSANDS(fault->words));
        }
        add(to, "\n");
    }
    if (fault->expected.tile != TS_NONE) {
        add_origin(to, machine, "should be", fault->expected);
        add(to, "\n");
    }
    if (fault->actual.tile != TS_NONE) {
        add_origin(to, machine, "came from", fault->actual);
        add(to, "%s%s\n", fault->relation ? ": " : "", fault->relation ? fault->relation : "");
    }
}

// The row as it runs in this iteration.
static ts_listing listing_of(ts_arena *arena, const ts_machine *machine, const ts_row *row,
                             uint32_t tile, uint32_t iteration) {
    uint32_t *words = TS_COPY(arena, uint32_t, row->words, row->word_count);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        uint32_t *word = &words[row->patches[i].word];
        uint32_t change = *word ^ ts_patch_value(&row->patches[i], iteration);
        ts_instruction instruction;
        bool has_address = ts_decode(word, row->word_count - row->patches[i].word, &instruction) &&
                           (instruction.op == TS_OP_SEND || instruction.op == TS_OP_SENDPICP);
        *word ^= has_address ? change & TS_ADDRESS_FIELD : 0;
    }
    return (ts_listing){
        .machine = machine,
        .tile = tile,
        .words = words,
        .word_count = row->word_count,
        .incoming_base = row->incoming_base,
        .outgoing_base = ts_outgoing_base(row, iteration),
    };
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

static bool is_near(uint32_t line, uint32_t to) {
    return to != TS_NONE && line + CONTEXT >= to && line <= to + CONTEXT;
}

static void add_row(text *to, const ts_machine *machine, const ts_rows *rows, uint32_t iteration,
                    focus wanted) {
    const ts_row *row = wanted.tile < rows->tile_count ? &rows->tiles[wanted.tile] : NULL;
    if (!row || !row->listed || row->word_count == 0) {
        add(to, "  tile %u has %s row\n", wanted.tile, row && row->listed ? "an empty" : "no");
        return;
    }
    add(to, "  tile %u", wanted.tile);
    if (wanted.cycle != TS_NONE) {
        add(to, ", around cycle %u", wanted.cycle);
    }
    add(to, ":\n     %s\n", TS_LISTING_HEADER);
    ts_listing listing = listing_of(to->arena, machine, row, wanted.tile, iteration);
    uint32_t marked = 0;
    uint32_t selection = TS_NONE;
    find_focus(listing, wanted, &marked, &selection);
    bool shown = true;
    for (uint32_t line = 0; ts_listing_next(&listing); line++) {
        char buffer[TS_DISASM_TEXT];
        bool was_shown = shown;
        shown = is_near(line, marked) || is_near(line, selection);
        if (shown) {
            add(to, "    %c%s\n", line == marked ? '>' : ' ', ts_listing_line(&listing, buffer));
        } else if (was_shown) {
            add(to, "       ...\n");
        }
    }
}

static void add_rows(text *to, const ts_machine *machine, const ts_rows *rows,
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
    add_row(to, machine, rows, ts_fault_iteration(fault), own);
    if (has_other) {
        uint32_t cycle = fault->other_cycle == TS_NONE ? 0 : fault->other_cycle;
        add_row(to, machine, rows, ts_fault_iteration(fault),
                (focus){fault->other_tile, TS_NONE, cycle, -1});
    }
}

const char *ts_fault_diagnosis(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               const ts_rows *rows, const ts_fault *fault) {
    text lines = {.arena = arena};
    add(&lines, "%s\n", ts_fault_summary(arena, phase->number, fault));
    if (fault->transfer < phase->transfer_count) {
        add_transfer(&lines, phase, fault);
    }
    add_memory(&lines, machine, fault);
    if (rows) {
        add_rows(&lines, machine, rows, fault);
    }
    return lines.characters.items;
}

static void add_counts(text *to, const ts_verdict *verdict) {
    uint64_t rest = verdict->total_faults - 1;
    const char *separator = ": ";
    add(to, "%s more fault%s", TS_THOUSANDS(rest), ts_plural(rest));
    for (uint32_t rule = 0; rule < TS_RULE_COUNT; rule++) {
        uint64_t count = verdict->rule_faults[rule] - (rule == verdict->faults[0].rule);
        if (count) {
            add(to, "%s%s %s", separator, TS_THOUSANDS(count), ts_rule_name(rule));
            separator = ", ";
        }
    }
    add(to, "\n");
}

const char *ts_verdict_diagnosis(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                                 const ts_rows *rows, const ts_verdict *verdict) {
    if (verdict->fault_count == 0) {
        return "";
    }
    text lines = {.arena = arena};
    add(&lines, "%s", ts_fault_diagnosis(arena, machine, phase, rows, &verdict->faults[0]));
    if (verdict->total_faults > 1) {
        add_counts(&lines, verdict);
    }
    ts_rule_set shown = ts_rule_bit(verdict->faults[0].rule);
    for (uint32_t i = 1; i < verdict->fault_count && shown != verdict->rules; i++) {
        const ts_fault *fault = &verdict->faults[i];
        if (shown & ts_rule_bit(fault->rule)) {
            continue;
        }
        shown |= ts_rule_bit(fault->rule);
        // Whoever gave samples asked about them, so they get their details even as a consequence.
        if (fault->rule == TS_RULE_SAMPLE_MISMATCH) {
            add(&lines, "%s", ts_fault_diagnosis(arena, machine, phase, NULL, fault));
        } else {
            add(&lines, "%s\n", ts_fault_summary(arena, phase->number, fault));
        }
    }
    return lines.characters.items;
}
