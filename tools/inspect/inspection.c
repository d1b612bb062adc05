#include "tools/inspect/inspection.h"

#include <math.h>

static void measure_distances(inspection *found) {
    const ts_machine *machine = found->machine;
    const ts_phase *phase = found->phase;
    double word_hops = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        uint32_t from = phase->transfers[t].source;
        uint32_t words = phase->transfers[t].words;
        for (uint32_t d = 0; d < phase->transfers[t].destination_count; d++) {
            uint32_t to = ts_destinations(phase, &phase->transfers[t])[d].tile;
            if (machine->grid.width) {
                word_hops += (double)words * ts_grid_hops(&machine->grid, from, to);
            } else if (ts_stream_tile_at(phase, from) || ts_stream_tile_at(phase, to)) {
                found->host_words += words;
            } else if (from / machine->chips.tiles != to / machine->chips.tiles) {
                found->between_chips += words;
            }
        }
    }
    bool has_hops = machine->grid.width && !machine->packet.is_wormhole && !machine->tdm.links;
    found->mean_hops =
        has_hops ? word_hops / (double)TS_MAX(found->traffic.words_delivered, 1) : NAN;
}

inspection inspection_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         const char *schedule, const ts_result *result, ts_cost_weights weights) {
    bool on_one_chip = ts_phase_fabric(machine, phase) == TS_FABRIC_IPU21;
    const ts_rows *rows = result && on_one_chip ? &result->schedule.rows : NULL;
    inspection found = {
        .arena = arena,
        .machine = machine,
        .phase = phase,
        .schedule = rows ? schedule : NULL,
        .result = rows ? result : NULL,
        .on_one_chip = on_one_chip,
        .can_pair = machine->chips.count > 0 && !phase->unpairable,
        .traffic = ts_traffic_describe(arena, machine, phase),
        .captured = ts_lower_bound(arena, machine, phase, TS_WIDTHS_CAPTURED),
        .sites = ts_sites_find(arena, phase, rows),
        .weights = weights,
    };
    found.shared = ts_shared_buffers_of(arena, machine, phase, &found.traffic);
    measure_distances(&found);
    found.ordinary = found.paired = found.captured;
    if (found.can_pair) {
        found.ordinary = ts_lower_bound(arena, machine, phase, TS_WIDTHS_ORDINARY);
        found.paired = ts_lower_bound(arena, machine, phase, TS_WIDTHS_PAIRED);
        ts_obstacles_count(machine, phase, &found.obstacles);
    }
    if (on_one_chip) {
        found.movement = ts_movement_of_phase(machine, phase);
        found.row_movement =
            rows ? ts_movement_of_rows(arena, machine, phase, rows) : found.movement;
        found.host = ts_host_movement_of(arena, machine, phase);
    }
    return found;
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

// A factor for a column that may not apply.
static double only_if(bool applies) {
    return applies ? 1 : NAN;
}

static double tile_or_none(uint32_t tile) {
    return tile == TS_NONE ? NAN : (double)tile;
}

static void put_traffic(const line *l, const inspection *found) {
    const ts_traffic *t = &found->traffic;
    double conflicts = only_if(found->machine->elements_conflict);
    double pairs = only_if(found->machine->chips.count > 0);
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
    put(l, "max_words_sent", t->senders ? (double)t->tiles[t->busiest_sender].sent : 0, 0);
    put(l, "busiest_receiver", tile_or_none(t->busiest_receiver), 0);
    put(l, "max_words_received", t->receivers ? (double)t->tiles[t->busiest_receiver].received : 0,
        0);
    put(l, "conflict_tiles", conflicts * t->conflict_tiles, 0);
    put(l, "conflict_elements", conflicts * t->conflict_elements, 0);
    put(l, "conflict_transfers", conflicts * t->conflict_transfers, 0);
    put(l, "pairable_transfers", pairs * t->pairable, 0);
    put(l, "pairable_words", pairs * (double)t->pairable_words, 0);
    put(l, "paired_transfers", pairs * t->paired, 0);
    put(l, "dependency_depth", t->dependency_depth, 0);
}

double inspection_static_fraction(const ts_site_counts *counts, double parts) {
    return floor(ts_static_fraction(counts) * parts + 1e-9) / parts;
}

static void put_sites(const line *l, const inspection *found) {
    const ts_site_counts *sources = &found->sites.sources;
    const ts_site_counts *instructions = &found->sites.instructions;
    double with_rows = only_if(found->result);
    put(l, "constant_sources", sources->by_class[TS_ADDRESS_CONSTANT], 0);
    put(l, "strided_sources", sources->by_class[TS_ADDRESS_STRIDED], 0);
    put(l, "table_sources", sources->by_class[TS_ADDRESS_TABLE], 0);
    put(l, "static_fraction", inspection_static_fraction(sources, 1e6), 6);
    put(l, "constant_sites", with_rows * instructions->by_class[TS_ADDRESS_CONSTANT], 0);
    put(l, "strided_sites", with_rows * instructions->by_class[TS_ADDRESS_STRIDED], 0);
    put(l, "table_sites", with_rows * instructions->by_class[TS_ADDRESS_TABLE], 0);
    put(l, "unproven_sites", with_rows * instructions->by_class[TS_ADDRESS_UNPROVEN], 0);
    put(l, "static_site_fraction", with_rows * inspection_static_fraction(instructions, 1e6), 6);
    put(l, "base_switches", with_rows * found->sites.base_switches, 0);
    put(l, "plain_instructions", with_rows * found->sites.plain_instructions, 0);
}

static void put_line(const line *l, const inspection *found) {
    double pairs = only_if(found->machine->chips.count > 0);
    double costs = only_if(found->on_one_chip);
    put_traffic(l, found);
    put(l, "endpoint_bound", found->captured.endpoint_items, 0);
    put(l, "lower_bound", found->captured.cycles, 0);
    put(l, "ordinary_lower_bound", pairs * found->ordinary.cycles, 0);
    put(l, "paired_lower_bound", pairs * found->paired.cycles, 0);
    put_sites(l, found);
    put(l, "read_cost", costs * found->movement.read_cost, 0);
    put(l, "route_cycles", costs * found->movement.route_cycles, 0);
    put(l, "host_words_in", costs * found->host.words_in, 0);
    put(l, "host_words_out", costs * found->host.words_out, 0);
    put(l, "host_read_cost", costs * found->host.read_cost, 0);
    put(l, "movement_cost", costs * ts_movement_cost(found->movement, found->host, found->weights),
        3);
    put(l, "rows_movement_cost",
        found->result ? ts_movement_cost(found->row_movement, found->host, found->weights) : NAN,
        3);
    put(l, "total_words_delivered",
        (double)found->traffic.words_delivered * found->traffic.iterations, 0);
#define X(upper, name, text) \
    put(l, "unpaired_" name, \
        only_if(found->can_pair) * (double)found->obstacles.words[TS_OBSTACLE_##upper], 0);
    TS_OBSTACLES(X)
#undef X
    put(l, "mean_hops", found->mean_hops, 3);
    put(l, "words_between_chips",
        only_if(found->machine->chips.count > 1) * (double)found->between_chips, 0);
    put(l, "words_with_host", pairs * (double)found->host_words, 0);
    ts_csv_end_row(l->csv);
}

void inspection_write_header(ts_csv_writer *csv) {
    static const ts_machine no_machine;
    put_line(&(line){csv, true}, &(inspection){.machine = &no_machine});
}

void inspection_write_line(ts_csv_writer *csv, const inspection *found) {
    put_line(&(line){csv, false}, found);
}

static void put_tile(ts_csv_writer *csv, const ts_phase *phase, uint32_t tile) {
    if (ts_stream_tile_at(phase, tile)) {
        ts_csv_put_text(csv, "host");
    } else {
        ts_csv_put_number(csv, tile);
    }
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
    put_tile(csv, phase, site->tile);
    put(&l, NULL, source ? NAN : (double)site->word, 0);
    ts_csv_put_text(csv, source ? "" : ts_op_name(site->op));
    ts_csv_put_text(csv, ts_address_class_name(site->address_class));
    if (site->address_class == TS_ADDRESS_UNPROVEN) {
        ts_csv_put_empty(csv);
    } else {
        ts_csv_put_hex(csv, ts_named_place(phase, site->tile, site->address).address);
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

void inspection_write_unpaired_header(ts_csv_writer *csv) {
    ts_csv_put_header(csv, "phase,transfer,source,words,receivers,total_words_delivered,reasons");
}

void inspection_write_unpaired(ts_csv_writer *csv, const inspection *found) {
    const ts_phase *phase = found->phase;
    for (uint32_t t = 0; t < phase->transfer_count && found->can_pair; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint32_t obstacles = ts_obstacles_of(found->machine, phase, transfer);
        if (!obstacles) {
            continue;
        }
        ts_csv_put_number(csv, phase->number);
        ts_csv_put_number(csv, t);
        put_tile(csv, phase, transfer->source);
        ts_csv_put_number(csv, transfer->words);
        ts_csv_put_number(csv, transfer->destination_count);
        ts_csv_put_number(csv, (uint64_t)transfer->words * transfer->destination_count *
                                   phase->iterations);
        ts_csv_put_empty(csv);
        for (; obstacles; obstacles &= obstacles - 1) {
            ts_output_printf(csv->output, "%s%s",
                             ts_obstacle_name((ts_pairing_obstacle)__builtin_ctz(obstacles)),
                             obstacles & (obstacles - 1) ? " " : "");
        }
        ts_csv_end_row(csv);
    }
}

void inspection_write_shared_header(ts_csv_writer *csv) {
    ts_csv_put_header(csv, "phase,tile,element,access,address,bytes,transfer");
}

void inspection_write_shared(ts_csv_writer *csv, const inspection *found) {
    for (uint32_t i = 0; i < found->shared.count; i++) {
        const ts_shared_buffer *buffer = &found->shared.items[i];
        ts_csv_put_number(csv, found->phase->number);
        ts_csv_put_number(csv, buffer->tile);
        ts_csv_put_number(csv, buffer->element);
        ts_csv_put_text(csv, buffer->written ? "write" : "read");
        ts_csv_put_hex(csv, buffer->address);
        ts_csv_put_number(csv, buffer->bytes);
        ts_csv_put_number(csv, buffer->transfer);
        ts_csv_end_row(csv);
    }
}
