#include "sched/timing/timing.h"

void ts_timing_write_header(ts_csv_writer *csv) {
    ts_csv_put_header(csv, "phase,transfer,start,offset,words,width,tiles,route,period,"
                           "from_tile,from_address,to_address");
}

static void write_tiles(ts_csv_writer *csv, const ts_phase *phase, const ts_piece *piece) {
    ts_csv_put_empty(csv);
    uint32_t count = piece->rewrite ? piece->rewrite->destination_count : piece->receiver_count;
    for (uint32_t i = 0; i < count; i++) {
        ts_output_write(csv->output, " ", i > 0);
        ts_output_number(csv->output, ts_piece_destination(phase, piece, i).tile);
    }
}

// Three cells, which an empty rewrite leaves empty.
static void write_rewrite(ts_csv_writer *csv, const ts_rewrite *rewrite) {
    ts_csv_put_list(csv, &rewrite->source, rewrite->address_count > 0);
    ts_csv_put_empty(csv);
    for (uint32_t i = 0; i < rewrite->address_count; i++) {
        ts_output_printf(csv->output, "%s0x%x", i ? " " : "", rewrite->source_addresses[i]);
    }
    const ts_destination *to = rewrite->destinations;
    bool all_alike = true;
    for (uint32_t i = 1; i < rewrite->destination_count; i++) {
        all_alike &= to[i].address == to[0].address;
    }
    ts_csv_put_empty(csv);
    for (uint32_t i = 0; i < rewrite->destination_count && (i == 0 || !all_alike); i++) {
        ts_output_printf(csv->output, "%s0x%x", i ? " " : "", to[i].address);
    }
}

void ts_timing_write(ts_csv_writer *csv, const ts_phase *phase, const ts_piece *pieces,
                     uint32_t count) {
    for (const ts_piece *piece = pieces; piece < pieces + count; piece++) {
        ts_csv_put_number(csv, phase->number);
        ts_csv_put_number(csv, piece->transfer);
        ts_csv_put_number(csv, piece->start);
        ts_csv_put_number(csv, piece->offset);
        ts_csv_put_number(csv, piece->words);
        ts_csv_put_text(csv, piece->width == TS_PAIRED ? "Paired64" : "Word32");
        write_tiles(csv, phase, piece);
        ts_csv_put_text(csv, piece->route ? piece->route : "");
        ts_csv_put_list(csv, &piece->period, piece->period > 0);
        write_rewrite(csv, piece->rewrite ? piece->rewrite : &(ts_rewrite){0});
        ts_csv_end_row(csv);
    }
}
