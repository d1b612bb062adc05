#include "sched/timing/timing.h"

void ts_timing_write_header(ts_csv_writer *csv) {
    ts_csv_put_header(csv, "phase,transfer,start,offset,words,width,tiles,route");
}

static void write_tiles(ts_csv_writer *csv, const ts_phase *phase, const ts_piece *piece) {
    ts_csv_put_empty(csv);
    for (uint32_t i = 0; i < piece->receiver_count; i++) {
        ts_output_write(csv->output, " ", i > 0);
        ts_output_number(csv->output, ts_piece_destination(phase, piece, i).tile);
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
        ts_csv_end_row(csv);
    }
}
