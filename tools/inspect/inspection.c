#include "tools/inspect/inspection.h"

#include <math.h>

inspection inspection_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const char *schedule, const ts_result *result, ts_cost_weights weights) {
    const ts_rows *rows = result ? &result->schedule.rows : NULL;
    return (inspection){
        .arena = arena,
        .machine = machine,
        .phase = phase,
        .schedule = result ? schedule : NULL,
        .result = result,
        .traffic = ts_traffic_describe(arena, machine, phase),
        .captured = ts_lower_bound(arena, machine, phase, TS_WIDTHS_CAPTURED),
        .ordinary = ts_lower_bound(arena, machine, phase, TS_WIDTHS_ORDINARY),
        .paired = ts_lower_bound(arena, machine, phase, TS_WIDTHS_PAIRED),
        .sites = ts_sites_find(arena, phase, rows),
        .weights = weights,
        .movement = ts_movement_of_phase(machine, phase),
        .row_movement = rows ? ts_movement_of_rows(arena, machine, phase, rows) : (ts_movement){0},
        .host = ts_host_movement_of(arena, machine, phase),
    };
}

// One walk over the columns gives the header or a line, so that the two cannot part.
typedef struct {
    ts_csv_writer *csv;
    bool header;
} line;

// A value that is not a number leaves its cell empty.
static void put(const line *l, const char *name, double value, int decimals) {
    if (l->header) {
        ts_csv_put_text(l->csv, name);
    } else if (isnan(value)) {
        ts_csv_put_empty(l->csv);
    } else {
        ts_csv_put_real(l->csv, value, decimals);
    }
}

static double tile_or_none(uint32_t tile) {
    return tile == TS_NONE ? NAN : (double)tile;
}

static void put_traffic(const line *l, const ts_traffic *t) {
    bool any = t->transfers > 0;
    put(l, "phase", t->phase, 0);
    ts_csv_put_text(l->csv, l->header ? "label" : t->label);
    put(l, "iterations", t->iterations, 0);
    put(l, "transfers", t->transfers, 0);
    put(l, "destinations", t->destinations, 0);
    put(l, "words_sent", (double)t->words_sent, 0);
    put(l, "words_delivered", (double)t->words_delivered, 0);
    put(l, "min_words", t->words.min, 0);
    put(l, "median_words", t->words.median, 0);
    put(l, "max_words", t->words.max, 0);
    put(l, "mean_words", t->words.mean, 2);
    put(l, "median_fan_out", t->fan_out.median, 0);
    put(l, "max_fan_out", t->fan_out.max, 0);
    put(l, "mean_fan_out", t->fan_out.mean, 2);
    put(l, "multicasts", t->multicasts, 0);
    put(l, "loopbacks", t->loopbacks, 0);
    put(l, "senders", t->senders, 0);
    put(l, "receivers", t->receivers, 0);
    put(l, "busiest_sender", tile_or_none(t->busiest_sender), 0);
    put(l, "max_words_sent", any ? (double)t->tiles[t->busiest_sender].sent : 0, 0);
    put(l, "busiest_receiver", tile_or_none(t->busiest_receiver), 0);
    put(l, "max_words_received", any ? (double)t->tiles[t->busiest_receiver].received : 0, 0);
    put(l, "conflict_tiles", t->conflict_tiles, 0);
    put(l, "conflict_elements", t->conflict_elements, 0);
    put(l, "conflict_transfers", t->conflict_transfers, 0);
    put(l, "pairable_transfers", t->pairable, 0);
    put(l, "pairable_words", (double)t->pairable_words, 0);
    put(l, "paired_transfers", t->paired, 0);
    put(l, "dependency_depth", t->dependency_depth, 0);
}

static double rounded_down(double fraction, double parts) {
    return floor(fraction * parts + 1e-9) / parts;
}

static void put_sites(const line *l, const inspection *found) {
    const ts_site_counts *sources = &found->sites.sources;
    const ts_site_counts *instructions = &found->sites.instructions;
    double with_rows = found->result ? 1 : NAN;
    put(l, "constant_sources", sources->by_class[TS_ADDRESS_CONSTANT], 0);
    put(l, "strided_sources", sources->by_class[TS_ADDRESS_STRIDED], 0);
    put(l, "table_sources", sources->by_class[TS_ADDRESS_TABLE], 0);
    put(l, "static_fraction", rounded_down(ts_static_fraction(sources), 1e6), 6);
    put(l, "constant_sites", with_rows * instructions->by_class[TS_ADDRESS_CONSTANT], 0);
    put(l, "strided_sites", with_rows * instructions->by_class[TS_ADDRESS_STRIDED], 0);
    put(l, "table_sites", with_rows * instructions->by_class[TS_ADDRESS_TABLE], 0);
    put(l, "unproven_sites", with_rows * instructions->by_class[TS_ADDRESS_UNPROVEN], 0);
    put(l, "static_site_fraction", with_rows * rounded_down(ts_static_fraction(instructions), 1e6),
        6);
    put(l, "base_switches", with_rows * found->sites.base_switches, 0);
    put(l, "plain_instructions", with_rows * found->sites.plain_instructions, 0);
}

static void put_line(const line *l, const inspection *found) {
    put_traffic(l, &found->traffic);
    put(l, "endpoint_bound", found->captured.endpoint_items, 0);
    put(l, "lower_bound", found->captured.cycles, 0);
    put(l, "ordinary_lower_bound", found->ordinary.cycles, 0);
    put(l, "paired_lower_bound", found->paired.cycles, 0);
    put_sites(l, found);
    put(l, "read_cost", found->movement.read_cost, 0);
    put(l, "route_cycles", found->movement.route_cycles, 0);
    put(l, "host_words_in", found->host.words_in, 0);
    put(l, "host_words_out", found->host.words_out, 0);
    put(l, "host_read_cost", found->host.read_cost, 0);
    put(l, "movement_cost", ts_movement_cost(found->movement, found->host, found->weights), 3);
    put(l, "rows_movement_cost",
        found->result ? ts_movement_cost(found->row_movement, found->host, found->weights) : NAN,
        3);
    ts_csv_end_row(l->csv);
}

void inspection_write_header(ts_csv_writer *csv) {
    put_line(&(line){csv, true}, &(inspection){0});
}

void inspection_write_line(ts_csv_writer *csv, const inspection *found) {
    put_line(&(line){csv, false}, found);
}

void inspection_write_sites_header(ts_csv_writer *csv) {
    ts_csv_put_header(csv, "phase,site,kind,tile,word,instruction,class,address,stride,reason");
}

static void write_site(ts_csv_writer *csv, ts_arena *arena, const ts_phase *phase, uint32_t number,
                       const ts_site *site) {
    const line l = {csv, false};
    bool source = site->kind == TS_SITE_SOURCE;
    ts_csv_put_number(csv, phase->number);
    ts_csv_put_number(csv, number);
    ts_csv_put_text(csv, ts_site_kind_name(site->kind));
    ts_csv_put_number(csv, site->tile);
    put(&l, NULL, source ? NAN : (double)site->word, 0);
    ts_csv_put_text(csv, source ? "" : ts_op_name(site->op));
    ts_csv_put_text(csv, ts_address_class_name(site->address_class));
    if (site->address_class == TS_ADDRESS_UNPROVEN) {
        ts_csv_put_empty(csv);
    } else {
        ts_csv_put_hex(csv, site->address);
    }
    put(&l, NULL, site->address_class == TS_ADDRESS_STRIDED ? (double)site->stride : NAN, 0);
    ts_csv_put_text(csv, ts_is_static(site->address_class)
                             ? ""
                             : ts_site_reason(arena, site, phase->iterations));
    ts_csv_end_row(csv);
}

void inspection_write_sites(ts_csv_writer *csv, const inspection *found) {
    for (uint32_t i = 0; i < found->sites.count; i++) {
        write_site(csv, found->arena, found->phase, i, &found->sites.items[i]);
    }
}

void inspection_write_fraction(ts_output *out, const ts_site_counts *counts) {
    ts_output_printf(out, "%.1f%%", 100 * rounded_down(ts_static_fraction(counts), 1000));
}
