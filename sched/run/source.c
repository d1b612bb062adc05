#include "sched/run/source.h"

#include "sim/fabric/fabric.h"
#include "sim/rows/reader.h"

#include <string.h>
#include <unistd.h>

struct ts_source_reader {
    ts_source source;
    const char *file;
    ts_rows_reader *rows;
    ts_timing_file *timing;
    // A file in another tool's format has one phase, which is read when it is asked for.
    const ts_machine *machine;
    const ts_rows_format *format;
    ts_input *input; // NULL once it is read
};

// Ends at the first comma that a key and = follow, so that paths and values may hold commas.
static size_t part_length(const char *text) {
    const char *comma = strchr(text, ',');
    while (comma && comma[1 + strcspn(comma + 1, ",/=")] != '=') {
        comma = strchr(comma + 1, ',');
    }
    return comma ? (size_t)(comma - text) : strlen(text);
}

static const char *first_part(ts_arena *arena, const char *text) {
    return ts_format(arena, "%.*s", (int)part_length(text), text);
}

bool ts_source_plugin(ts_arena *arena, const char *text, ts_source *source, ts_error *error) {
    TS_VECTOR(const char *) options = {0};
    for (const char *at = text + part_length(text); *at; at += 1 + part_length(at + 1)) {
        *TS_PUSH(arena, &options) = first_part(arena, at + 1);
    }
    *source = (ts_source){.kind = TS_SOURCE_POLICY, .library = first_part(arena, text)};
    if (!ts_policy_load(arena, source->library, options.items, options.count, &source->policy,
                        error)) {
        return false;
    }
    source->name = source->policy.name;
    return true;
}

bool ts_source_policy(ts_arena *arena, const char *name, ts_source *source, ts_error *error) {
    *source = (ts_source){.kind = TS_SOURCE_POLICY, .name = name};
    return ts_policy_find(arena, name, &source->policy, error);
}

bool ts_source_named(ts_arena *arena, const char *text, ts_source *source, ts_error *error) {
    if (ts_source_policy(arena, text, source, error)) {
        return true;
    }
    if (ts_path_has_extension(first_part(arena, text), ".so")) {
        return ts_source_plugin(arena, text, source, error);
    }
    *source = (ts_source){.kind = TS_SOURCE_FILE, .name = text};
    // What does not look like a path keeps the error about the policy, with its suggestion.
    return strpbrk(text, "./") || strcmp(text, "-") == 0 || access(text, F_OK) == 0;
}

void ts_source_set_widths(ts_source *source, ts_widths widths) {
    source->widths = source->policy.widths = widths;
}

void ts_source_set_max_row_bytes(ts_source *source, uint32_t bytes) {
    source->max_row_bytes = source->policy.max_row_bytes = bytes;
}

// For a source that a program has filled in by hand.
static bool look_up_policy(ts_arena *arena, ts_source *source, ts_error *error) {
    if (!source->name) {
        return TS_FAIL(error, "a source has neither a policy nor the name of one");
    }
    if (!ts_policy_find(arena, source->name, &source->policy, error)) {
        return false;
    }
    if (source->widths != TS_WIDTHS_CAPTURED) {
        source->policy.widths = source->widths;
    }
    source->policy.max_row_bytes = source->max_row_bytes;
    return true;
}

bool ts_source_open(ts_arena *arena, const ts_machine *machine, const ts_source *source,
                    const ts_read_options *options, ts_source_reader **result, ts_error *error) {
    ts_source_reader *reader = TS_NEW(arena, ts_source_reader, 1);
    reader->source = *source;
    *result = reader;
    if (source->kind == TS_SOURCE_POLICY) {
        return source->policy.plugin || look_up_policy(arena, &reader->source, error);
    }
    if (!source->name) {
        return TS_FAIL(error, "a source of rows or timing has no file name");
    }
    ts_input *input = NULL;
    if (!ts_input_open(arena, source->name, &input, error)) {
        return false;
    }
    reader->file = ts_input_name(input);
    const ts_rows_format *format = ts_fabric_of(machine->fabric)->rows_format;
    if (format && format->detect(input)) {
        reader->machine = machine;
        reader->format = format;
        reader->input = input;
        return true;
    }
    if (source->kind == TS_SOURCE_TIMING ||
        (source->kind == TS_SOURCE_FILE && ts_timing_detect(input))) {
        ts_selection all = {0};
        return ts_timing_read(arena, input, options ? &options->phases : &all, &reader->timing,
                              error);
    }
    return ts_rows_open_input(arena, machine, input, options, &reader->rows, error);
}

static bool read_foreign_rows(ts_source_reader *reader, ts_arena *arena, const ts_phase *phase,
                              ts_rows *rows, ts_error *error) {
    ts_input *input = reader->input;
    reader->input = NULL;
    return input ? reader->format->read(arena, reader->machine, phase, input, rows, error)
                 : TS_FAIL(error, "%s: this format holds one phase, so choose one with --phase",
                           reader->file);
}

bool ts_source_recipe(ts_source_reader *reader, ts_arena *arena, const ts_phase *phase,
                      ts_recipe *recipe, ts_error *error) {
    const ts_source *source = &reader->source;
    *recipe = (ts_recipe){
        .relocate = source->relocate,
        .widths = source->widths,
        .max_row_bytes = source->max_row_bytes,
        .file = reader->file,
        .proven = source->policy.proven,
    };
    if (reader->rows || reader->format) {
        ts_rows *rows = TS_NEW(arena, ts_rows, 1);
        recipe->rows = rows;
        return reader->rows ? ts_rows_find(reader->rows, phase, arena, rows, error)
                            : read_foreign_rows(reader, arena, phase, rows, error);
    }
    if (reader->timing) {
        ts_timing *timing = TS_NEW(arena, ts_timing, 1);
        recipe->timing = timing;
        return ts_timing_find(reader->timing, arena, phase, source->widths, timing, error);
    }
    recipe->policy = &source->policy;
    return true;
}

bool ts_source_finish(ts_source_reader *reader, ts_error *error) {
    return !reader->rows || ts_rows_finish(reader->rows, error);
}
