// An inspection, for people to read.
#include "tools/inspect/inspection.h"

#include "isa/ipu21/disasm.h"
#include "sim/base/sort.h"
#include "tools/plan/cost_options.h"

enum {
    SHOWN_TILES = 3,
    SHOWN_SITES = 8,
    SHOWN_ADDRESSES = 32,
};

static void start_line(ts_output *out, const char *heading) {
    ts_output_printf(out, "  %-13s ", heading);
}

static void write_spread(ts_output *out, ts_spread spread) {
    ts_output_text(out, TS_THOUSANDS(spread.min));
    if (spread.max > spread.min) {
        ts_output_printf(out, " to %s, median %s, mean %.1f", TS_THOUSANDS(spread.max),
                         TS_THOUSANDS(spread.median), spread.mean);
    }
}

static void write_busiest(ts_output *out, const inspection *found, bool senders) {
    const ts_traffic *traffic = &found->traffic;
    ts_keyed *order = TS_NEW(found->arena, ts_keyed, traffic->tile_count);
    for (uint32_t tile = 0; tile < traffic->tile_count; tile++) {
        const ts_tile_traffic *load = &traffic->tiles[tile];
        order[tile] = (ts_keyed){~(senders ? load->sent : load->received), tile};
    }
    ts_sort_keyed(found->arena, order, traffic->tile_count);
    uint32_t count = senders ? traffic->senders : traffic->receivers;
    uint64_t words = senders ? traffic->words_sent : traffic->words_delivered;
    start_line(out, senders ? "senders" : "receivers");
    ts_output_printf(out, "%s, mean %s words; busiest:", TS_THOUSANDS(count),
                     TS_THOUSANDS((words + count / 2) / count));
    for (uint32_t i = 0; i < TS_MIN(count, SHOWN_TILES); i++) {
        ts_output_printf(out, "%s %u (%s)", i ? "," : " tile", order[i].index,
                         TS_THOUSANDS(~order[i].key));
    }
    ts_output_text(out, "\n");
}

static void write_traffic(ts_output *out, const inspection *found) {
    const ts_traffic *t = &found->traffic;
    start_line(out, "transfers");
    ts_output_printf(out, "%s, of which %s multicast and %s loop back\n",
                     TS_THOUSANDS(t->transfers), TS_THOUSANDS(t->multicasts),
                     TS_THOUSANDS(t->loopbacks));
    start_line(out, "words");
    ts_output_printf(out, "%s sent, %s delivered%s\n", TS_THOUSANDS(t->words_sent),
                     TS_THOUSANDS(t->words_delivered),
                     t->iterations > 1 ? " in each iteration" : "");
    start_line(out, "size in words");
    write_spread(out, t->words);
    ts_output_text(out, "\n");
    start_line(out, "fan-out");
    write_spread(out, t->fan_out);
    ts_output_text(out, "\n");
    write_busiest(out, found, true);
    write_busiest(out, found, false);
    start_line(out, "conflicts");
    if (t->conflict_tiles) {
        ts_output_printf(out, "%s element%s on %s tile%s both read and written, by %s transfer%s\n",
                         TS_THOUSANDS(t->conflict_elements), ts_plural(t->conflict_elements),
                         TS_THOUSANDS(t->conflict_tiles), ts_plural(t->conflict_tiles),
                         TS_THOUSANDS(t->conflict_transfers), ts_plural(t->conflict_transfers));
    } else {
        ts_output_text(out, "no element is both read and written\n");
    }
    start_line(out, "pairing");
    ts_output_printf(
        out, "%s can be paired (%.1f%% of the words), %s captured so\n", TS_THOUSANDS(t->pairable),
        100.0 * (double)t->pairable_words / (double)t->words_delivered, TS_THOUSANDS(t->paired));
    start_line(out, "depth");
    ts_output_printf(out, "%s%s\n", TS_THOUSANDS(t->dependency_depth),
                     t->dependency_depth == 1 ? ": no transfer waits for another"
                                              : " transfers on the longest chain");
}

static void write_bounds(ts_output *out, const inspection *found) {
    start_line(out, "lower bound");
    ts_output_printf(out, "%s cycles, set by tile %u, which %s\n",
                     TS_THOUSANDS(found->captured.cycles), found->captured.tile,
                     found->captured.reason);
    start_line(out, "");
    ts_output_printf(out, "endpoint bound %s", TS_THOUSANDS(found->captured.endpoint_items));
    if (found->traffic.pairable) {
        ts_output_printf(out, "; lower bound %s all ordinary, %s all paired",
                         TS_THOUSANDS(found->ordinary.cycles), TS_THOUSANDS(found->paired.cycles));
    }
    ts_output_text(out, "\n");
}

static void write_classes(ts_output *out, const ts_site_counts *counts) {
    inspection_write_fraction(out, counts);
    ts_output_text(out, " static:");
    for (uint32_t i = 0; i < TS_ADDRESS_CLASSES; i++) {
        if (i != TS_ADDRESS_UNPROVEN || counts->by_class[i]) {
            ts_output_printf(out, "%s %s %s", i ? "," : "", TS_THOUSANDS(counts->by_class[i]),
                             ts_address_class_name((ts_address_class)i));
        }
    }
    ts_output_text(out, "\n");
}

static void list_sites(ts_output *out, const ts_sites *sites, ts_address_class wanted,
                       const char *heading) {
    uint32_t count = sites->sources.by_class[wanted] + sites->instructions.by_class[wanted];
    if (count == 0) {
        return;
    }
    start_line(out, heading);
    ts_output_printf(out, "site%s", ts_plural(count));
    for (uint32_t i = 0, shown = 0; i < sites->count && shown < SHOWN_SITES; i++) {
        if (sites->items[i].address_class == wanted) {
            ts_output_printf(out, "%s %u", shown++ ? "," : "", i);
        }
    }
    if (count > SHOWN_SITES) {
        ts_output_printf(out, " and %s more (see --sites)", TS_THOUSANDS(count - SHOWN_SITES));
    }
    ts_output_text(out, "; --explain says why\n");
}

static void write_sites(ts_output *out, const inspection *found) {
    const ts_sites *sites = &found->sites;
    start_line(out, "sources");
    write_classes(out, &sites->sources);
    if (found->result) {
        start_line(out, "instructions");
        write_classes(out, &sites->instructions);
        start_line(out, "");
        ts_output_printf(out, "%s switch the base and %s use no memory, in the rows of %s\n",
                         TS_THOUSANDS(sites->base_switches),
                         TS_THOUSANDS(sites->plain_instructions), found->schedule);
    }
    list_sites(out, sites, TS_ADDRESS_TABLE, "need a table");
    list_sites(out, sites, TS_ADDRESS_UNPROVEN, "unproven");
}

static void write_cost(ts_output *out, const inspection *found) {
    const ts_host_movement *host = &found->host;
    const ts_cost_weights *weights = &found->weights;
    double cost = ts_movement_cost(found->movement, *host, *weights);
    double row_cost = ts_movement_cost(found->row_movement, *host, *weights);
    start_line(out, "movement");
    ts_output_printf(out, "%s cost units", cost_text(cost).text);
    if (found->result && row_cost != cost) {
        ts_output_printf(out, " (%s as the rows send it)", cost_text(row_cost).text);
    }
    ts_output_text(out, "\n");
    start_line(out, "");
    ts_output_printf(out, "%s reading, %s routes, %s loading, %s reading back\n",
                     cost_text(found->movement.read_cost).text,
                     cost_text(weights->route * found->movement.route_cycles).text,
                     cost_text(weights->in * host->words_in).text,
                     cost_text(weights->out * host->words_out + host->read_cost).text);
}

void inspection_write_text(ts_output *out, const inspection *found) {
    const ts_traffic *traffic = &found->traffic;
    ts_output_printf(out, "phase %u: %s", traffic->phase, traffic->label);
    if (traffic->iterations > 1) {
        ts_output_printf(out, ", %s iterations", TS_THOUSANDS(traffic->iterations));
    }
    ts_output_text(out, "\n");
    if (traffic->transfers) {
        write_traffic(out, found);
        write_bounds(out, found);
        write_sites(out, found);
        write_cost(out, found);
    }
}

// Explaining.

// A long list shows the iterations around the break.
static void list_addresses(ts_output *out, const ts_phase *phase, const ts_transfer *transfer,
                           const ts_site *site) {
    uint32_t first = site->break_iteration / SHOWN_ADDRESSES ? site->break_iteration - 4 : 0;
    uint32_t end = TS_MIN(transfer->address_count, first + SHOWN_ADDRESSES);
    ts_output_text(out, "  iteration  address      step\n");
    for (uint32_t i = first; i < end; i++) {
        uint32_t address = ts_source_address(phase, transfer, i);
        ts_output_printf(out, "  %9u  0x%x", i, address);
        if (i) {
            ts_output_printf(out, "  %+8d%s",
                             (int32_t)(address - ts_source_address(phase, transfer, i - 1)),
                             i == site->break_iteration ? "  <- the stride breaks" : "");
        }
        ts_output_text(out, "\n");
    }
    if (end < transfer->address_count) {
        ts_output_printf(out, "  and %s more\n", TS_THOUSANDS(transfer->address_count - end));
    }
}

// The instruction, after the one that loaded its cursor.
static void list_instructions(ts_output *out, const inspection *found, const ts_site *site) {
    const ts_row *row = &found->result->schedule.rows.tiles[site->tile];
    ts_listing listing = {.machine = found->machine,
                          .tile = site->tile,
                          .words = row->words,
                          .word_count = row->word_count,
                          .incoming_base = row->incoming_base,
                          .outgoing_base = ts_outgoing_base(row, 0)};
    char text[TS_DISASM_TEXT];
    ts_output_text(out, "  " TS_LISTING_HEADER "\n");
    while (ts_listing_next(&listing)) {
        if (listing.word == site->word ||
            (site->kind == TS_SITE_CONTINUATION && listing.word == site->origin_word)) {
            ts_output_printf(out, "  %s\n", ts_listing_line(&listing, text));
        }
    }
}

void inspection_explain(ts_output *out, const inspection *found, uint32_t number) {
    const ts_phase *phase = found->phase;
    const ts_site *site = &found->sites.items[number];
    ts_output_printf(out, "phase %u, site %u: ", phase->number, number);
    if (site->kind == TS_SITE_SOURCE) {
        ts_output_printf(out, "the source of transfer %u, on tile %u\n", number, site->tile);
    } else {
        ts_output_printf(out, "the %s at word %u of tile %u's row, from %s\n",
                         ts_site_kind_name(site->kind), site->word, site->tile, found->schedule);
    }
    ts_output_printf(out, "  %s: %s.\n", ts_address_class_name(site->address_class),
                     ts_site_reason(found->arena, site, phase->iterations));
    if (site->kind != TS_SITE_SOURCE) {
        list_instructions(out, found, site);
    } else if (site->address_class == TS_ADDRESS_TABLE) {
        list_addresses(out, phase, &phase->transfers[number], site);
    }
}
