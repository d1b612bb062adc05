#include "sim/capture/writer.h"

#include "sim/capture/formats.h"
#include "sim/io/phase_output.h"

enum {
    OBJECT_DESTINATIONS_VERSION = 3, // the last in which a destination is an object
};

struct ts_capture_writer {
    ts_arena *arena;
    ts_phase_output file;
    uint32_t version;
    uint32_t input_bytes; // that each iteration of the current phase takes from the host
    ts_indices offsets;
};

static const char columns[] = "phase,transfer,source,source_address,words,tile,address,width";

bool ts_capture_create(ts_arena *arena, const char *path, ts_file_format format,
                       ts_capture_writer **writer, ts_error *error) {
    *writer = TS_NEW(arena, ts_capture_writer, 1);
    (*writer)->arena = arena;
    (*writer)->version = TS_CAPTURE_VERSION;
    return ts_phase_output_open(arena, path, format, &(*writer)->file, error);
}

bool ts_capture_set_schema(ts_capture_writer *writer, uint32_t version, ts_error *error) {
    if (writer->file.is_csv) {
        return TS_FAIL(error, "only JSON has a schema, and the output is CSV");
    }
    if (version != OBJECT_DESTINATIONS_VERSION && version != TS_CAPTURE_VERSION) {
        return TS_FAIL(error, "schema %u cannot be written; choose %d or %d", version,
                       OBJECT_DESTINATIONS_VERSION, TS_CAPTURE_VERSION);
    }
    writer->version = version;
    return true;
}

// A transfer's source as a file has it.
typedef struct {
    uint32_t tile, count;
    const uint32_t *addresses;
} named_source;

// The offsets of a transfer from the host last until the next call.
static named_source source_of(ts_capture_writer *writer, const ts_phase *phase,
                              const ts_transfer *transfer) {
    const uint32_t *addresses = &phase->source_addresses[transfer->first_address];
    ts_destination first = ts_named_place(phase, transfer->source, addresses[0]);
    if (first.tile == TS_HOST) {
        TS_RESERVE(writer->arena, &writer->offsets, transfer->address_count);
        for (uint32_t i = 0; i < transfer->address_count; i++) {
            writer->offsets.items[i] = first.address + i * writer->input_bytes;
        }
        addresses = writer->offsets.items;
    }
    return (named_source){first.tile, transfer->address_count, addresses};
}

static void put_json_tile(ts_output *output, const char *before, uint32_t tile) {
    if (tile == TS_HOST) {
        ts_output_printf(output, "%s\"%s\"", before, TS_HOST_NAME);
    } else {
        ts_put_json_number(output, before, tile);
    }
}

static void write_object(ts_capture_writer *writer, const ts_phase *phase,
                         const ts_transfer *transfer) {
    ts_output *output = writer->file.output;
    named_source source = source_of(writer, phase, transfer);
    put_json_tile(output, "\n{\"source\":", source.tile);
    ts_put_json_list(output, ",\"source_addresses\":", source.addresses, source.count);
    const ts_destination *destinations = ts_destinations(phase, transfer);
    bool as_objects = writer->version == OBJECT_DESTINATIONS_VERSION;
    const char *opening = as_objects ? ",{\"tile\":" : ",[";
    ts_output_text(output, ",\"destinations\":[");
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        ts_destination to = ts_named_place(phase, destinations[i].tile, destinations[i].address);
        put_json_tile(output, opening + (i == 0), to.tile);
        ts_put_json_number(output, as_objects ? ",\"address\":" : ",", to.address);
        ts_output_write(output, as_objects ? "}" : "]", 1);
    }
    ts_put_json_number(output, "],\"words\":", transfer->words);
    ts_output_text(output, ",\"width\":\"");
    ts_output_text(output, ts_captured_width_name(transfer->width));
    ts_output_text(output, "\"}");
}

static void write_json(ts_capture_writer *writer, const ts_phase *phase) {
    ts_phase_output *file = &writer->file;
    if (!file->phase_count) {
        ts_output_printf(file->output, "{\"schema_version\":%u,\"tile_count\":%u,\"phases\":[",
                         writer->version, ts_real_tile_count(phase));
    }
    ts_phase_output_begin_json(file, phase->number, "transfers");
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        ts_output_write(file->output, ",", i > 0);
        write_object(writer, phase, &phase->transfers[i]);
    }
}

static uint32_t highest_tile(const ts_phase *phase) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < phase->transfer_count + phase->destination_count; i++) {
        uint32_t tile = i < phase->transfer_count
                            ? phase->transfers[i].source
                            : phase->destinations[i - phase->transfer_count].tile;
        highest = ts_stream_tile_at(phase, tile) ? highest : TS_MAX(highest, tile);
    }
    return highest;
}

static void put_csv_tile(ts_csv_writer *csv, uint32_t tile) {
    if (tile == TS_HOST) {
        ts_csv_put_text(csv, TS_HOST_NAME);
    } else {
        ts_csv_put_number(csv, tile);
    }
}

static void write_lines(ts_capture_writer *writer, const ts_phase *phase, uint32_t index) {
    const ts_transfer *transfer = &phase->transfers[index];
    const ts_destination *destinations = ts_destinations(phase, transfer);
    named_source source = source_of(writer, phase, transfer);
    ts_csv_writer *csv = &writer->file.csv;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        ts_destination to = ts_named_place(phase, destinations[i].tile, destinations[i].address);
        ts_csv_put_number(csv, phase->number);
        ts_csv_put_number(csv, index);
        put_csv_tile(csv, source.tile);
        ts_csv_put_list(csv, source.addresses, source.count);
        ts_csv_put_number(csv, transfer->words);
        put_csv_tile(csv, to.tile);
        ts_csv_put_number(csv, to.address);
        ts_csv_put_text(csv, ts_captured_width_name(transfer->width));
        ts_phase_output_end_line(&writer->file);
    }
}

static void write_csv(ts_capture_writer *writer, const ts_phase *phase) {
    ts_phase_output *file = &writer->file;
    if (!file->phase_count) {
        // Mostly the first phase shows the tile count, and the table needs no column for it.
        bool shown = (highest_tile(phase) | 1) + 1 == ts_real_tile_count(phase);
        ts_phase_output_csv_header(file, columns, shown ? 0 : ts_real_tile_count(phase));
    }
    if (!phase->transfer_count) {
        ts_phase_output_empty_line(file, phase->number, columns);
    }
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        write_lines(writer, phase, i);
    }
}

bool ts_capture_write(ts_capture_writer *writer, const ts_phase *phase, ts_error *error) {
    writer->input_bytes = ts_stream_bytes(phase, false);
    (writer->file.is_csv ? write_csv : write_json)(writer, phase);
    return ts_phase_output_end_phase(&writer->file, error);
}

bool ts_capture_commit(ts_capture_writer *writer, ts_error *error) {
    return ts_phase_output_commit(&writer->file, error);
}
