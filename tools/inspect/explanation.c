// inspect --explain: why one site has its class.
#include "tools/inspect/inspection.h"

#include "isa/ipu21/disasm.h"
#include "sim/base/text.h"
#include "tools/cli/text_table.h"

enum {
    SHOWN_ADDRESSES = 32
};

// A long list shows the iterations around the break.
static void list_addresses(FILE *out, ts_arena *arena, const ts_phase *phase,
                           const ts_transfer *transfer, const ts_site *site) {
    uint32_t first = site->break_iteration / SHOWN_ADDRESSES ? site->break_iteration - 4 : 0;
    uint32_t end = TS_MIN(transfer->address_count, first + SHOWN_ADDRESSES);
    const cli_column columns[] = {
        {.heading = "iteration"}, {.heading = "address"}, {.heading = "step"}, {"", true, 0}};
    cli_table table = cli_table_new(arena, "  ", columns, TS_COUNT(columns));
    for (uint32_t i = first; i < end; i++) {
        uint32_t address = ts_source_address(phase, transfer, i);
        cli_cell(&table, "%u", i);
        cli_cell(&table, "0x%x", address);
        if (i) {
            cli_cell(&table, "%+d", (int32_t)(address - ts_source_address(phase, transfer, i - 1)));
            cli_cell(&table, "%s", i == site->break_iteration ? "<- the stride breaks" : "");
        }
        cli_end_row(&table);
    }
    cli_table_print(&table, out);
    if (end < transfer->address_count) {
        fprintf(out, "  and %s more\n", TS_THOUSANDS(transfer->address_count - end));
    }
}

// The instruction, after the one that loaded its cursor.
static void list_instructions(FILE *out, const inspection *found, const ts_site *site) {
    const ts_row *row = &found->result->schedule.rows.tiles[site->tile];
    ts_listing listing = {.machine = found->machine,
                          .tile = site->tile,
                          .words = row->words,
                          .word_count = row->word_count,
                          .incoming_base = row->incoming_base,
                          .outgoing_base = ts_outgoing_base(row, 0)};
    char text[TS_DISASM_TEXT];
    fputs("  " TS_LISTING_HEADER "\n", out);
    while (ts_listing_next(&listing)) {
        if (listing.word == site->word ||
            (site->kind == TS_SITE_CONTINUATION && listing.word == site->origin_word)) {
            fprintf(out, "  %s\n", ts_listing_line(&listing, text));
        }
    }
}

void inspection_explain(FILE *out, const inspection *found, uint32_t number) {
    const ts_phase *phase = found->phase;
    const ts_site *site = &found->sites.items[number];
    fprintf(out, "phase %u, site %u: ", phase->number, number);
    if (ts_stream_tile_at(phase, site->tile)) {
        fprintf(out, "the source of transfer %u, which is the host's stream\n", number);
        return;
    }
    if (site->kind == TS_SITE_SOURCE) {
        fprintf(out, "the source of transfer %u, on tile %u\n", number, site->tile);
    } else {
        fprintf(out, "the %s at word %u of tile %u's row, from %s\n", ts_site_kind_name(site->kind),
                site->word, site->tile, found->schedule);
    }
    fprintf(out, "  %s: %s.\n", ts_address_class_name(site->address_class),
            ts_site_reason(found->arena, site, phase->iterations));
    if (site->kind != TS_SITE_SOURCE) {
        list_instructions(out, found, site);
    } else if (site->address_class == TS_ADDRESS_TABLE) {
        list_addresses(out, found->arena, phase, &phase->transfers[number], site);
    }
}
