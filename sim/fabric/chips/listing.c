// A row's sections as text. Within an exchange, cycles count from the step's start, and tiles from
// the chip's first.
#include "sim/fabric/chips/engine.h"

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_row *row;
    uint32_t tile, iteration;
    ts_row_listing *listing;
} lister;

static void add_line(const lister *to, uint32_t word, uint32_t size, const char *text) {
    *TS_PUSH(to->arena, &to->listing->lines) = (ts_row_line){word, size, TS_NO_CYCLE, text};
}

static const char *entry_text(ts_arena *arena, const ts_entry *entry) {
    switch (entry->op) {
    case TS_ENTRY_SEND:
        return ts_format(arena, "send message %u: %u words from 0x%x, %u hops ahead, %u behind",
                         entry->tag, entry->words, entry->address, entry->ahead, entry->behind);
    case TS_ENTRY_TAKE:
        return ts_format(arena, "take message %u to 0x%x", entry->tag, entry->address);
    case TS_ENTRY_LOAD:
        return ts_format(arena, "load %u words from offset %u of the input to 0x%x", entry->words,
                         entry->offset, entry->address);
    case TS_ENTRY_STORE:
        break;
    }
    return ts_format(arena, "store %u words from 0x%x to offset %u of the output", entry->words,
                     entry->address, entry->offset);
}

static void list_entries(const lister *to, const ts_section *section) {
    for (uint32_t word = section->first, size = 0; word < section->end; word += size) {
        ts_entry entry;
        size =
            ts_entry_decode(&to->listing->words[word], section->end - word, section->kind, &entry);
        const char *text = size ? entry_text(to->arena, &entry) : "(no entry)";
        size = TS_MAX(size, 1);
        add_line(to, word, size, text);
    }
}

static void list_exchange(const lister *to, const ts_section *section) {
    const uint32_t *body = &to->listing->words[section->first];
    ts_row row = {.listed = true, .word_count = section->end - section->first, .words = body};
    if (section->bases == TS_BASES_OF_ROW) {
        row.incoming_base = to->row->incoming_base;
        row.outgoing_base_count = to->row->outgoing_base_count;
        row.outgoing_bases = to->row->outgoing_bases;
    } else if (section->bases == TS_BASES_IN_HEADER) {
        row.incoming_base = body[-2];
        row.outgoing_base_count = 1;
        row.outgoing_bases = &body[-1];
        add_line(
            to, section->first - 2, 2,
            ts_format(to->arena, "incoming base 0x%x, outgoing base 0x%x", body[-2], body[-1]));
    }
    ts_row_listing own = {.words = body};
    ts_fabric_ipu21.list(to->arena, to->machine, &row, to->tile % to->machine->chips.tiles,
                         to->iteration, &own);
    for (uint32_t i = 0; i < own.lines.count; i++) {
        own.lines.items[i].word += section->first;
        *TS_PUSH(to->arena, &to->listing->lines) = own.lines.items[i];
    }
}

void ts_chips_list(ts_arena *arena, const ts_machine *machine, const ts_row *row, uint32_t tile,
                   uint32_t iteration, ts_row_listing *listing) {
    lister to = {arena, machine, row, tile, iteration, listing};
    uint32_t chip = ts_chip_of(machine, tile);
    ts_section section;
    for (uint32_t at = 0; at < row->word_count; at = ts_section_next(&section)) {
        if (!ts_section_decode(listing->words, row->word_count, at, &section)) {
            add_line(&to, at, row->word_count - at, "(no section)");
            return;
        }
        bool exchanges = section.kind == TS_STEP_EXCHANGE;
        if (section.first > section.header) {
            const char *numbering = exchanges && chip
                                        ? ts_format(arena, " on chip %u, whose tile 0 is tile %u",
                                                    chip, chip * machine->chips.tiles)
                                        : "";
            add_line(&to, at, TS_HEADER_WORDS,
                     ts_format(arena, "step %u: %s%s", section.step,
                               ts_step_kind_name(section.kind), numbering));
        }
        (exchanges ? list_exchange : list_entries)(&to, &section);
    }
}
