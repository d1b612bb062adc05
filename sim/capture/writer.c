#include "sim/capture/writer.h"

#include "sim/capture/formats.h"
#include "sim/io/phase_output.h"

struct ts_capture_writer {
    ts_phase_output file;
};

static const char columns[] = "phase,transfer,source,source_address,words,tile,address,width";

bool ts_capture_create(ts_arena *arena, const char *path, ts_file_format format,
                       ts_capture_writer **writer, ts_error *error) {
    *writer = TS_NEW(arena, ts_capture_writer, 1);
    return ts_phase_output_open(arena, path, format, &(*writer)->file, error);
}

static void write_object(ts_output *output, const ts_phase *phase, const ts_transfer *transfer) {
    ts_put_json_number(output, "\n{\"source\":", transfer->source);
    ts_put_json_list(output,
                     ",\"source_addresses\":", &phase->source_addresses[transfer->first_address],
                     transfer->address_count);
    const ts_destination *destinations = ts_destinations(phase, transfer);
    ts_output_text(output, ",\"destinations\":[");
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        ts_put_json_number(output, i ? ",[" : "[", destinations[i].tile);
        ts_put_json_number(output, ",", destinations[i].address);
        ts_output_text(output, "]");
    }
    ts_put_json_number(output, "],\"words\":", transfer->words);
    ts_output_text(output, ",\"width\":\"");
    ts_output_text(output, ts_captured_width_name(transfer->width));
    ts_output_text(output, "\"}");
}

static void write_json(ts_phase_output *file, const ts_phase *phase) {
    if (!file->phase_count) {
        ts_output_printf(file->output, "{\"schema_version\":%d,\"tile_count\":%u,\"phases\":[",
                         TS_CAPTURE_VERSION, phase->tile_count);
    }
    ts_phase_output_begin_json(file, phase->number, "transfers");
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        ts_output_write(file->output, ",", i > 0);
        write_object(file->output, phase, &phase->transfers[i]);
    }
}

static uint32_t highest_tile(const ts_phase *phase) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        highest = TS_MAX(highest, phase->transfers[i].source);
    }
    for (uint32_t i = 0; i < phase->destination_count; i++) {
        highest = TS_MAX(highest, phase->destinations[i].tile);
    }
    return highest;
}

static void write_lines(ts_phase_output *file, const ts_phase *phase, uint32_t index) {
    const ts_transfer *transfer = &phase->transfers[index];
    const ts_destination *destinations = ts_destinations(phase, transfer);
    ts_csv_writer *csv = &file->csv;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        ts_csv_put_number(csv, phase->number);
        ts_csv_put_number(csv, index);
        ts_csv_put_number(csv, transfer->source);
        ts_csv_put_list(csv, &phase->source_addresses[transfer->first_address],
                        transfer->address_count);
        ts_csv_put_number(csv, transfer->words);
        ts_csv_put_number(csv, destinations[i].tile);
        ts_csv_put_number(csv, destinations[i].address);
        ts_csv_put_text(csv, ts_captured_width_name(transfer->width));
        ts_phase_output_end_line(file);
    }
}

static void write_csv(ts_phase_output *file, const ts_phase *phase) {
    if (!file->phase_count) {
        // Mostly the first phase shows the tile count, and the table needs no column for it.
        bool shown = (highest_tile(phase) | 1) + 1 == phase->tile_count;
        ts_phase_output_csv_header(file, columns, shown ? 0 : phase->tile_count);
    }
    if (!phase->transfer_count) {
        ts_phase_output_empty_line(file, phase->number, columns);
    }
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        write_lines(file, phase, i);
    }
}

bool ts_capture_write(ts_capture_writer *writer, const ts_phase *phase, ts_error *error) {
    (writer->file.is_csv ? write_csv : write_json)(&writer->file, phase);
    return ts_phase_output_end_phase(&writer->file, error);
}

bool ts_capture_commit(ts_capture_writer *writer, ts_error *error) {
    return ts_phase_output_commit(&writer->file, error);
}
