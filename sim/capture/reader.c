#include "sim/capture/reader.h"

#include "sim/base/limits.h"
#include "sim/capture/foreign.h"
#include "sim/capture/formats.h"

struct ts_capture_reader {
    const ts_machine *machine;
    ts_phase_file file;
    // The selected phases of a foreign format, which is read whole. There are none for a capture.
    ts_capture loaded;
    uint32_t next_loaded;
};

static const ts_csv_column columns[TS_CAPTURE_COLUMNS] = {
    [TS_COLUMN_PHASE] = {"phase", false},
    [TS_COLUMN_TILE_COUNT] = {"tile_count", false},
    [TS_CAPTURE_TRANSFER] = {"transfer", false},
    [TS_CAPTURE_SOURCE] = {"source", true},
    [TS_CAPTURE_SOURCE_ADDRESS] = {"source_address", true},
    [TS_CAPTURE_WORDS] = {"words", true},
    [TS_CAPTURE_TILE] = {"tile", true},
    [TS_CAPTURE_ADDRESS] = {"address", true},
    [TS_CAPTURE_WIDTH] = {"width", false},
};

static const char *const if_absent[TS_CAPTURE_COLUMNS] = {
    [TS_COLUMN_PHASE] = "all lines are of phase 0",
    [TS_CAPTURE_TRANSFER] = "each line is a transfer of its own",
};

static const ts_phase_file_kind capture_kind = {
    .contents = TS_HOLDS_CAPTURE,
    .list_key = "transfers",
    .item = "transfer",
    .most_items = TS_MAX_TRANSFERS,
    .version_key = "schema_version",
    .latest_version = TS_CAPTURE_VERSION,
    .needs_header = true,
    .table = {.columns = columns,
              .column_count = TS_CAPTURE_COLUMNS,
              .if_absent = if_absent,
              .instead =
                  "a traffic list (source, destination, bytes) or a square matrix of byte counts"},
    .group_column = TS_CAPTURE_TRANSFER,
    .most_grouped_lines = TS_MAX_DESTINATIONS,
    .read_object = ts_capture_read_object,
    .read_line = ts_capture_read_line,
};

static const ts_foreign_format *foreign_format_of(ts_arena *arena, const ts_input *input) {
    static const ts_foreign_format *const formats[] = {
#define X(name) &ts_format_##name,
        TS_FOREIGN_FORMATS(X) NULL
#undef X
    };
    for (size_t i = 0; formats[i]; i++) {
        if (formats[i]->detect(arena, input)) {
            return formats[i];
        }
    }
    return NULL;
}

static bool select_loaded(ts_arena *arena, ts_capture_reader *reader, const ts_input *input,
                          const ts_read_options *options, ts_error *error) {
    ts_capture *loaded = &reader->loaded;
    ts_phase *selected = TS_NEW(arena, ts_phase, loaded->phase_count);
    ts_keyed *numbers = TS_NEW(arena, ts_keyed, loaded->phase_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < loaded->phase_count; i++) {
        numbers[i].key = loaded->phases[i].number;
        if (ts_selection_has(&options->phases, loaded->phases[i].number)) {
            selected[count] = loaded->phases[i];
            selected[count++].unpairable = !reader->machine->ipu21.pairing;
        }
    }
    if (!loaded->phase_count) {
        return TS_FAIL(error, "%s: the file has no phases", ts_input_name(input));
    }
    ts_selection present = ts_selection_of(arena, numbers, loaded->phase_count);
    *loaded = (ts_capture){loaded->tile_count, count, selected};
    return ts_selection_check_phases(arena, &options->phases, &present, error) ||
           TS_FAIL_AT(error, "%s", ts_input_name(input));
}

bool ts_capture_open_input(ts_arena *arena, const ts_machine *machine, ts_input *input,
                           const ts_read_options *options, ts_capture_reader **reader,
                           ts_error *error) {
    *reader = TS_NEW(arena, ts_capture_reader, 1);
    (*reader)->machine = machine;
    ts_read_options chosen = options ? *options : (ts_read_options){0};
    const ts_foreign_format *format = foreign_format_of(arena, input);
    if (chosen.scale_bytes != 0 && chosen.scale_bytes != 1 && format != &ts_format_traffic) {
        return TS_FAIL(
            error,
            "%s: --scale-bytes applies only to a traffic list or matrix, and this is neither",
            ts_input_name(input));
    }
    if (format) {
        return format->load(arena, machine, input, &chosen, &(*reader)->loaded, error) &&
               select_loaded(arena, *reader, input, &chosen, error);
    }
    if (!ts_phase_file_open(arena, &capture_kind, input, chosen.phases, chosen.tile_count,
                            machine->tile_count, &(*reader)->file, error)) {
        ts_suggest_machine(machine, (*reader)->file.refused_tile_count, error);
        return false;
    }
    return true;
}

bool ts_capture_open(ts_arena *arena, const ts_machine *machine, const char *path,
                     const ts_read_options *options, ts_capture_reader **reader, ts_error *error) {
    ts_input *input = NULL;
    return ts_input_open(arena, path, &input, error) &&
           ts_capture_open_input(arena, machine, input, options, reader, error);
}

uint32_t ts_capture_tile_count(const ts_capture_reader *reader) {
    return reader->loaded.phases ? reader->loaded.tile_count : reader->file.tile_count;
}

typedef struct {
    const ts_machine *machine;
    ts_phase *phase;
} phase_request;

static bool build_phase(const ts_phase_file *file, ts_arena *arena, void *result, ts_error *error) {
    const phase_request *request = result;
    ts_phase_builder builder = ts_phase_begin(arena, file->draft.number, file->tile_count);
    if (!(file->json ? ts_capture_build_json
                     : ts_capture_build_lines)(request->machine, &file->draft, &builder, error)) {
        return false;
    }
    *request->phase = ts_phase_end(&builder);
    request->phase->tile_count_inferred = file->tile_count_inferred;
    request->phase->unpairable = !request->machine->ipu21.pairing;
    return ts_phase_validate(request->machine, request->phase, error);
}

ts_next ts_capture_next(ts_capture_reader *reader, ts_arena *arena, ts_phase *phase,
                        ts_error *error) {
    if (reader->loaded.phases) {
        if (reader->next_loaded == reader->loaded.phase_count) {
            return TS_NEXT_END;
        }
        *phase = reader->loaded.phases[reader->next_loaded++];
        return TS_NEXT_ITEM;
    }
    phase_request request = {reader->machine, phase};
    return ts_phase_file_read(&reader->file, TS_NONE, build_phase, arena, &request, error);
}

double ts_capture_fraction(const ts_capture_reader *reader) {
    return reader->loaded.phases ? (double)reader->next_loaded / reader->loaded.phase_count
                                 : ts_phase_file_fraction(&reader->file);
}

static bool read_all(ts_capture_reader *reader, ts_arena *arena, ts_capture *capture,
                     ts_error *error) {
    TS_VECTOR(ts_phase) phases = {0};
    ts_next next = TS_NEXT_ERROR;
    for (ts_phase phase; (next = ts_capture_next(reader, arena, &phase, error)) == TS_NEXT_ITEM;) {
        *TS_PUSH(arena, &phases) = phase;
    }
    *capture = (ts_capture){ts_capture_tile_count(reader), phases.count, phases.items};
    return next == TS_NEXT_END;
}

bool ts_capture_load(ts_arena *arena, const ts_machine *machine, const char *path,
                     const ts_read_options *options, ts_capture *capture, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_capture_reader *reader = NULL;
    bool loaded = ts_capture_open(scratch, machine, path, options, &reader, error) &&
                  read_all(reader, arena, capture, error);
    if (!loaded || !reader->loaded.phases) {
        ts_arena_free(scratch); // a foreign format's phases live in it
    }
    return loaded;
}
