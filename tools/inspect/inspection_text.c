// An inspection, for people to read.
#include "tools/inspect/inspection.h"

#include "sim/base/sort.h"
#include "sim/capture/poseidon/problem.h"
#include "tools/cli/text_table.h"
#include "tools/plan/cost_options.h"

#include <math.h>

enum {
    SHOWN_TILES = 3,
    SHOWN_SITES = 8,
    SHOWN_ELEMENTS = 3,
    SHOWN_BUFFERS = 2, // that are read, and that are written, in an element
};

static void start_line(FILE *out, const char *heading) {
    fprintf(out, "  %-13s ", heading);
}

static void write_spread(FILE *out, ts_spread spread) {
    fputs(TS_THOUSANDS(spread.min), out);
    if (spread.max > spread.min) {
        fprintf(out, " to %s, median %s, mean %.1f", TS_THOUSANDS(spread.max),
                TS_THOUSANDS(spread.median), spread.mean);
    }
}

static void write_busiest(FILE *out, const inspection *found, bool senders) {
    const ts_traffic *traffic = &found->traffic;
    ts_keyed *order = TS_NEW(found->arena, ts_keyed, traffic->tile_count);
    uint64_t words = 0;
    for (uint32_t tile = 0; tile < traffic->tile_count; tile++) {
        const ts_tile_traffic *load = &traffic->tiles[tile];
        order[tile] = (ts_keyed){~(senders ? load->sent : load->received), tile};
        words += ~order[tile].key;
    }
    ts_sort_keyed(found->arena, order, traffic->tile_count);
    uint32_t count = senders ? traffic->senders : traffic->receivers;
    if (count == 0) {
        return;
    }
    start_line(out, senders ? "senders" : "receivers");
    fprintf(out, "%s, mean %s words; busiest:", TS_THOUSANDS(count),
            TS_THOUSANDS((words + count / 2) / count));
    for (uint32_t i = 0; i < TS_MIN(count, SHOWN_TILES); i++) {
        fprintf(out, "%s %u (%s)", i ? "," : " tile", order[i].index, TS_THOUSANDS(~order[i].key));
    }
    fputs("\n", out);
}

static void write_distances(FILE *out, const inspection *found) {
    double percent = 100 / (double)found->traffic.words_delivered;
    if (!isnan(found->mean_hops)) {
        start_line(out, "distance");
        fprintf(out, "%.2f hops for the mean word, by the shortest way on the grid\n",
                found->mean_hops);
    }
    if (found->machine->chips.count > 1) {
        start_line(out, "other chips");
        fprintf(out, "get %s of the delivered words (%.1f%%)\n", TS_THOUSANDS(found->between_chips),
                percent * (double)found->between_chips);
    }
    if (found->host_words) {
        start_line(out, "host");
        fprintf(out, "gives or gets %s of the delivered words (%.1f%%)\n",
                TS_THOUSANDS(found->host_words), percent * (double)found->host_words);
    }
}

static bool same_element(const ts_shared_buffer *a, const ts_shared_buffer *b) {
    return a->tile == b->tile && a->element == b->element;
}

// Those of one element, from its first on.
static void write_buffers(FILE *out, const ts_shared_buffer *first, const ts_shared_buffer *end) {
    start_line(out, "");
    fprintf(out, "tile %u", first->tile);
    uint32_t counts[2] = {0};
    for (const ts_shared_buffer *buffer = first; buffer < end && same_element(buffer, first);
         buffer++) {
        uint32_t before = counts[buffer->written]++;
        if (before < SHOWN_BUFFERS) {
            fprintf(out, "%s 0x%x-0x%x",
                    before            ? ","
                    : buffer->written ? " and writes"
                                      : " reads",
                    buffer->address, buffer->address + buffer->bytes);
        } else if (before == SHOWN_BUFFERS) {
            fputs(", ...", out);
        }
    }
    fputc('\n', out);
}

// It names the buffers of the elements in which the most bytes must take turns.
static void write_conflicts(FILE *out, const inspection *found) {
    const ts_traffic *t = &found->traffic;
    start_line(out, "conflicts");
    if (t->conflict_tiles == 0) {
        fputs("no element is both read and written\n", out);
        return;
    }
    fprintf(out, "%s element%s on %s tile%s both read and written, by %s transfer%s%s\n",
            TS_THOUSANDS(t->conflict_elements), ts_plural(t->conflict_elements),
            TS_THOUSANDS(t->conflict_tiles), ts_plural(t->conflict_tiles),
            TS_THOUSANDS(t->conflict_transfers), ts_plural(t->conflict_transfers),
            t->conflict_elements > SHOWN_ELEMENTS ? "; the fullest:" : ":");
    const ts_shared_buffer *buffers = found->shared.items;
    TS_VECTOR(ts_keyed) elements = {0};
    for (uint32_t i = 0; i < found->shared.count; i++) {
        if (i == 0 || !same_element(&buffers[i], &buffers[i - 1])) {
            *TS_PUSH(found->arena, &elements) = (ts_keyed){UINT64_MAX, i};
        }
        elements.items[elements.count - 1].key -= buffers[i].bytes;
    }
    ts_sort_keyed(found->arena, elements.items, elements.count);
    for (uint32_t i = 0; i < TS_MIN(elements.count, SHOWN_ELEMENTS); i++) {
        write_buffers(out, &buffers[elements.items[i].index], buffers + found->shared.count);
    }
}

void inspection_print_obstacles(FILE *out, ts_arena *arena, const ts_obstacle_counts *counts) {
    ts_keyed order[TS_OBSTACLE_COUNT];
    for (uint32_t i = 0; i < TS_OBSTACLE_COUNT; i++) {
        order[i] = (ts_keyed){~counts->words[i], i};
    }
    ts_sort_keyed(arena, order, TS_OBSTACLE_COUNT);
    const cli_column columns[] = {{"what stops the others", true, 0},
                                  {.heading = "transfers"},
                                  {.heading = "words in all runs"},
                                  {.heading = "share"}};
    cli_table table = cli_table_new(arena, "                ", columns, TS_COUNT(columns));
    for (uint32_t i = 0; i < TS_OBSTACLE_COUNT && ~order[i].key; i++) {
        cli_cell(&table, "%s", ts_obstacle_text((ts_pairing_obstacle)order[i].index));
        cli_number_cell(&table, counts->transfers[order[i].index]);
        cli_number_cell(&table, ~order[i].key);
        cli_cell(&table, "%.1f%%", 100 * (double)~order[i].key / (double)counts->all_words);
    }
    if (table.cells.count) {
        cli_table_print(&table, out);
    }
}

static void write_traffic(FILE *out, const inspection *found) {
    const ts_traffic *t = &found->traffic;
    start_line(out, "transfers");
    fprintf(out, "%s, of which %s multicast and %s loop back\n", TS_THOUSANDS(t->transfers),
            TS_THOUSANDS(t->multicasts), TS_THOUSANDS(t->loopbacks));
    start_line(out, "words");
    fprintf(out, "%s sent, %s delivered%s\n", TS_THOUSANDS(t->words_sent),
            TS_THOUSANDS(t->words_delivered), t->iterations > 1 ? " in each iteration" : "");
    start_line(out, "size in words");
    write_spread(out, t->words);
    fputs("\n", out);
    start_line(out, "fan-out");
    write_spread(out, t->fan_out);
    fputs("\n", out);
    write_busiest(out, found, true);
    write_busiest(out, found, false);
    write_distances(out, found);
    if (found->machine->elements_conflict) {
        write_conflicts(out, found);
    }
    if (found->can_pair) {
        start_line(out, "pairing");
        fprintf(out, "%s can be paired (%.1f%% of the words), %s captured so\n",
                TS_THOUSANDS(t->pairable),
                100.0 * (double)t->pairable_words / (double)t->words_delivered,
                TS_THOUSANDS(t->paired));
        inspection_print_obstacles(out, found->arena, &found->obstacles);
    }
    start_line(out, "depth");
    fprintf(out, "%s%s\n", TS_THOUSANDS(t->dependency_depth),
            t->dependency_depth == 1 ? ": no transfer waits for another"
                                     : " transfers on the longest chain");
}

static void write_bounds(FILE *out, const inspection *found) {
    start_line(out, "lower bound");
    bool by_period = found->machine->fabric == TS_FABRIC_TDM && ts_is_tdm_problem(found->phase);
    fprintf(out, by_period ? "a period of %s slots" : "%s cycles",
            TS_THOUSANDS(found->captured.cycles));
    if (found->captured.tile < found->traffic.tile_count) {
        fprintf(out, ", set by tile %u, which %s", found->captured.tile, found->captured.reason);
    }
    fputc('\n', out);
    start_line(out, "");
    fprintf(out, "endpoint bound %s", TS_THOUSANDS(found->captured.endpoint_items));
    if (found->traffic.pairable) {
        fprintf(out, "; lower bound %s all ordinary, %s all paired",
                TS_THOUSANDS(found->ordinary.cycles), TS_THOUSANDS(found->paired.cycles));
    }
    fputs("\n", out);
}

static void write_classes(FILE *out, const ts_site_counts *counts) {
    fprintf(out, "%.1f%% static:", 100 * inspection_static_fraction(counts, 1000));
    for (uint32_t i = 0; i < TS_ADDRESS_CLASSES; i++) {
        if (i != TS_ADDRESS_UNPROVEN || counts->by_class[i]) {
            fprintf(out, "%s %s %s", i ? "," : "", TS_THOUSANDS(counts->by_class[i]),
                    ts_address_class_name((ts_address_class)i));
        }
    }
    fputs("\n", out);
}

static void list_sites(FILE *out, const ts_sites *sites, ts_address_class wanted,
                       const char *heading) {
    uint32_t count = sites->sources.by_class[wanted] + sites->instructions.by_class[wanted];
    if (count == 0) {
        return;
    }
    start_line(out, heading);
    fprintf(out, "site%s", ts_plural(count));
    for (uint32_t i = 0, shown = 0; i < sites->count && shown < SHOWN_SITES; i++) {
        if (sites->items[i].address_class == wanted) {
            fprintf(out, "%s %u", shown++ ? "," : "", i);
        }
    }
    if (count > SHOWN_SITES) {
        fprintf(out, " and %s more (see --sites)", TS_THOUSANDS(count - SHOWN_SITES));
    }
    fputs("; --explain says why\n", out);
}

static void write_sites(FILE *out, const inspection *found) {
    const ts_sites *sites = &found->sites;
    start_line(out, "sources");
    write_classes(out, &sites->sources);
    if (found->result) {
        start_line(out, "instructions");
        write_classes(out, &sites->instructions);
        start_line(out, "");
        fprintf(out, "%s switch the base and %s use no memory, in the rows of %s\n",
                TS_THOUSANDS(sites->base_switches), TS_THOUSANDS(sites->plain_instructions),
                found->schedule);
    }
    list_sites(out, sites, TS_ADDRESS_TABLE, "need a table");
    list_sites(out, sites, TS_ADDRESS_UNPROVEN, "unproven");
}

static void write_cost(FILE *out, const inspection *found) {
    const ts_host_movement *host = &found->host;
    const ts_cost_weights *weights = &found->weights;
    double cost = ts_movement_cost(found->movement, *host, *weights);
    double row_cost = ts_movement_cost(found->row_movement, *host, *weights);
    start_line(out, "movement");
    fprintf(out, "%s cost units%s", cost_text(cost).text,
            found->phase->iterations > 1 ? " in all iterations" : "");
    if (found->result && row_cost != cost) {
        fprintf(out, " (%s as the rows send it)", cost_text(row_cost).text);
    }
    fputs("\n", out);
    start_line(out, "");
    fprintf(out, "%s reading, %s routes, %s loading, %s reading back\n",
            cost_text(found->movement.read_cost).text,
            cost_text(weights->route * found->movement.route_cycles).text,
            cost_text(weights->in * host->words_in).text,
            cost_text(weights->out * host->words_out + host->read_cost).text);
}

void inspection_print(FILE *out, const inspection *found) {
    const ts_traffic *traffic = &found->traffic;
    fprintf(out, "phase %u: %s", traffic->phase, traffic->label);
    if (traffic->iterations > 1) {
        fprintf(out, ", %s iterations", TS_THOUSANDS(traffic->iterations));
    }
    fputs("\n", out);
    if (traffic->transfers) {
        write_traffic(out, found);
        write_bounds(out, found);
        write_sites(out, found);
    }
    if (traffic->transfers && found->on_one_chip) {
        write_cost(out, found);
    }
}
