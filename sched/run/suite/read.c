#include "sched/run/suite/suite.h"

#include "sched/run/suite/text.h"
#include "sim/base/path.h"
#include "sim/base/text.h"
#include "sim/machine/spec.h"

#include <string.h>
#include <unistd.h>

enum {
    MOST_SUITE_BYTES = 64 << 20
};

enum {
    NAME,
    CAPTURE,
    PHASE,
    TILES,
    POLICY,
    PLUGIN,
    SCHEDULE,
    ROWS,
    RELOCATE,
    WIDTHS,
    EFFORT,
    PROVEN,
    SAMPLES,
    SAMPLE_COUNT,
    IMAGE,
    MACHINE,
    SCALE_BYTES,
    MAX_CYCLES, // the ceilings, in the order of ts_ceiling
    MAX_ROW_BYTES,
    MAX_TOTAL_CYCLES,
};

static const ts_csv_column columns[] = {
    [NAME] = {"name", false},
    [CAPTURE] = {"capture", true},
    [PHASE] = {"phase", false},
    [TILES] = {"tiles", false},
    [POLICY] = {"policy", false},
    [PLUGIN] = {"plugin", false},
    [SCHEDULE] = {"schedule", false},
    [ROWS] = {"rows", false},
    [RELOCATE] = {"relocate", false},
    [WIDTHS] = {"widths", false},
    [EFFORT] = {"effort", false},
    [PROVEN] = {"proven", false},
    [SAMPLES] = {"samples", false},
    [SAMPLE_COUNT] = {"sample_count", false},
    [IMAGE] = {"image", false},
    [MACHINE] = {"machine", false},
    [SCALE_BYTES] = {"scale_bytes", false},
    [MAX_CYCLES] = {"max_cycles", false},
    [MAX_ROW_BYTES] = {"max_row_bytes", false},
    [MAX_TOTAL_CYCLES] = {TS_TOTAL_CEILING_COLUMN, false},
};

static const char *const if_absent[TS_COUNT(columns)] = {
    [SAMPLES] = "no samples are checked",
    [MAX_CYCLES] = "no ceiling on cycles is checked",
    [MAX_ROW_BYTES] = "no ceiling on rows is checked",
    [MAX_TOTAL_CYCLES] = "no ceiling on program cycles is checked",
};

static const ts_csv_table table = {columns, TS_COUNT(columns), .if_absent = if_absent};

// A cell of the machine column, which is parsed once for all the cases that have it.
typedef struct {
    const char *text, *file;
    const ts_machine *machine;
} named_machine;

typedef struct {
    ts_arena *arena;
    ts_csv *csv;
    TS_VECTOR(named_machine) machines;
    const char *folder; // of the suite, with its slash; or empty
} reader;

static const char *copy(const reader *state, const char *text) {
    return ts_format(state->arena, "%s", text);
}

static bool fail_in(const reader *state, uint32_t column, ts_error *error) {
    ts_csv_locate(state->csv, column, error);
    return false;
}

// NULL for an empty cell. Cases run side by side, so - is a file like any other.
static const char *path_in(const reader *state, uint32_t column) {
    const char *text = ts_csv_text(state->csv, column);
    if (!*text) {
        return NULL;
    }
    const char *folder = !*state->folder && strcmp(text, "-") == 0 ? "./" : state->folder;
    return ts_format(state->arena, "%s%s", text[0] == '/' ? "" : folder, text);
}

// The column that names the schedule's source, or TS_NONE.
static bool find_source_column(const reader *state, uint32_t *found, ts_error *error) {
    *found = TS_NONE;
    for (uint32_t column = POLICY; column <= ROWS; column++) {
        if (!ts_csv_has(state->csv, column)) {
            continue;
        }
        if (*found != TS_NONE) {
            return TS_CSV_FAIL(state->csv, TS_NONE, error, "give \"%s\" or \"%s\", not both",
                               columns[*found].name, columns[column].name);
        }
        *found = column;
    }
    return true;
}

static bool find_source(const reader *state, uint32_t column, ts_source *source, ts_error *error) {
    if (column == SCHEDULE || column == ROWS) {
        *source = (ts_source){.kind = column == ROWS ? TS_SOURCE_ROWS : TS_SOURCE_FILE,
                              .name = path_in(state, column)};
        return true;
    }
    if (column == PLUGIN) {
        return ts_source_plugin(state->arena, path_in(state, column), source, error);
    }
    const char *name = column == POLICY ? ts_csv_text(state->csv, POLICY) : "automatic";
    return ts_source_policy(state->arena, copy(state, name), source, error);
}

static bool read_source(const reader *state, ts_source *source, ts_error *error) {
    const char *widths_names[TS_WIDTHS_AUTO + 1];
    for (uint32_t i = 0; i < TS_COUNT(widths_names); i++) {
        widths_names[i] = ts_widths_name((ts_widths)i);
    }
    uint32_t column = TS_NONE;
    uint32_t widths = TS_NONE;
    if (!find_source_column(state, &column, error) ||
        !ts_csv_choice(state->csv, WIDTHS, widths_names, TS_COUNT(widths_names), &widths, error)) {
        return false;
    }
    if (!find_source(state, column, source, error)) {
        return fail_in(state, column, error);
    }
    if (widths != TS_NONE) {
        ts_source_set_widths(source, (ts_widths)widths);
    }
    return ts_csv_u32(state->csv, EFFORT, 0, UINT32_MAX, &source->policy.effort, error) &&
           ts_csv_bool(state->csv, PROVEN, &source->policy.proven, error) &&
           ts_csv_bool(state->csv, RELOCATE, &source->relocate, error);
}

static bool read_phases(const reader *state, ts_selection *phases, ts_error *error) {
    const char *text = ts_csv_text(state->csv, PHASE);
    if (!*text || strcmp(text, "all") == 0) {
        return true;
    }
    // A spreadsheet may have turned a lone number into 3.0.
    uint32_t number = 0;
    if (!strchr(text, ',') && ts_csv_u32(state->csv, PHASE, 0, UINT32_MAX, &number, error)) {
        ts_selection_add(state->arena, phases, number, number);
        return true;
    }
    return ts_selection_parse(state->arena, phases, text, error) || fail_in(state, PHASE, error);
}

// A preset comes before a file of the same name. A file is found from the suite's folder.
static bool parse_machine(const reader *state, named_machine *named, ts_error *error) {
    ts_machine *machine = TS_NEW(state->arena, ts_machine, 1);
    named->machine = machine;
    bool is_path = ts_machine_spec_file(state->arena, named->text) != NULL;
    if (!is_path && ts_machine_parse(state->arena, named->text, machine, error)) {
        return true;
    }
    const char *spec = path_in(state, MACHINE);
    named->file = ts_machine_spec_file(state->arena, spec);
    return named->file && (is_path || access(named->file, F_OK) == 0) &&
           ts_machine_parse(state->arena, spec, machine, error);
}

static bool read_machine(reader *state, ts_case *entry, ts_error *error) {
    const char *text = ts_csv_text(state->csv, MACHINE);
    if (!*text) {
        return true;
    }
    uint32_t i = 0;
    while (i < state->machines.count && strcmp(state->machines.items[i].text, text) != 0) {
        i++;
    }
    if (i == state->machines.count) {
        named_machine named = {.text = copy(state, text)};
        if (!parse_machine(state, &named, error)) {
            return fail_in(state, MACHINE, error);
        }
        *TS_PUSH(state->arena, &state->machines) = named;
    }
    entry->machine = state->machines.items[i].machine;
    entry->machine_file = state->machines.items[i].file;
    return true;
}

static bool read_scale(const reader *state, double *scale, ts_error *error) {
    return ts_csv_real(state->csv, SCALE_BYTES, scale, error) &&
           (*scale > 0 || !ts_csv_has(state->csv, SCALE_BYTES) ||
            TS_CSV_FAIL(state->csv, SCALE_BYTES, error, "the scale must be more than 0"));
}

static const char *name_of(const reader *state) {
    if (ts_csv_has(state->csv, NAME)) {
        return copy(state, ts_csv_text(state->csv, NAME));
    }
    const char *name = copy(state, ts_csv_text(state->csv, CAPTURE));
    static const uint32_t parts[] = {PHASE, POLICY, PLUGIN, SCHEDULE, ROWS, WIDTHS, MACHINE};
    for (size_t i = 0; i < TS_COUNT(parts); i++) {
        if (ts_csv_has(state->csv, parts[i])) {
            name = ts_format(state->arena, "%s %s%s", name, parts[i] == PHASE ? "phase " : "",
                             ts_csv_text(state->csv, parts[i]));
        }
    }
    return name;
}

static const char *const *copy_cells(const reader *state,
                                     const char *(*cell)(const ts_csv *, uint32_t)) {
    uint32_t count = ts_csv_cell_count(state->csv);
    const char **cells = TS_NEW(state->arena, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = copy(state, cell(state->csv, i));
    }
    return cells;
}

static bool read_case(reader *state, ts_case *entry, ts_error *error) {
    const ts_csv *csv = state->csv;
    *entry = (ts_case){
        .name = name_of(state),
        .line = ts_csv_line(csv),
        .capture = path_in(state, CAPTURE),
        .samples = path_in(state, SAMPLES),
        .image = path_in(state, IMAGE),
        .cells = copy_cells(state, ts_csv_cell),
    };
    if (!entry->capture) {
        return TS_CSV_FAIL(csv, CAPTURE, error, "the case names no capture");
    }
    for (uint32_t i = 0; i < TS_CEILINGS; i++) {
        entry->ceilings[i] = UINT64_MAX;
        if (!ts_csv_u64(csv, MAX_CYCLES + i, 0, INT64_MAX, &entry->ceilings[i], error)) {
            return false;
        }
    }
    return read_phases(state, &entry->read.phases, error) &&
           ts_csv_u32(csv, TILES, 1, TS_TILE_LIMIT, &entry->read.tile_count, error) &&
           ts_csv_u32(csv, SAMPLE_COUNT, 1, UINT32_MAX, &entry->sample_count, error) &&
           read_scale(state, &entry->read.scale_bytes, error) &&
           read_machine(state, entry, error) && read_source(state, &entry->source, error);
}

static const char *lines_above(ts_arena *arena, ts_bytes text, uint64_t line) {
    size_t length = 0;
    for (uint64_t seen = 1; seen < line && length < text.size; length++) {
        seen += text.bytes[length] == '\n';
    }
    return ts_format(arena, "%.*s", (int)length, text.bytes);
}

// Other columns are the user's own, but a misspelt one would drop a check without a word.
static bool check_headings(const reader *state, const ts_suite *suite, ts_error *error) {
    for (uint32_t position = 0; position < suite->column_count; position++) {
        ts_nearest nearest = {.typed = suite->headings[position]};
        bool known = false;
        for (uint32_t column = 0; column < TS_COUNT(columns); column++) {
            known |= ts_csv_position(state->csv, column) == position;
            if (column != NAME && !ts_csv_has_column(state->csv, column)) {
                ts_nearest_offer(&nearest, columns[column].name);
            }
        }
        if (!known && nearest.best && nearest.distance == 1) {
            return TS_CSV_FAIL(state->csv, TS_NONE, error,
                               "the column \"%s\" is unknown; did you mean \"%s\"?", nearest.typed,
                               nearest.best);
        }
    }
    return true;
}

bool ts_suite_read_text(ts_arena *arena, ts_input *input, ts_bytes *text, ts_error *error) {
    ts_output *whole = ts_output_memory(arena);
    size_t size = 0;
    for (ts_bytes chunk; ts_input_read(input, &chunk, error);) {
        if (chunk.size == 0) {
            text->bytes = ts_output_bytes(whole, &text->size);
            return true;
        }
        size += chunk.size;
        if (size > MOST_SUITE_BYTES) {
            return TS_FAIL(error, "%s: a suite may have at most %d MiB", ts_input_name(input),
                           MOST_SUITE_BYTES >> 20);
        }
        ts_output_write(whole, chunk.bytes, chunk.size);
    }
    return false;
}

static bool read_header(reader *state, ts_suite *suite, ts_error *error) {
    ts_input *input = NULL;
    if (!ts_input_open(state->arena, suite->path, &input, error) ||
        !ts_suite_read_text(state->arena, input, &suite->text, error) ||
        !ts_input_open_memory(state->arena, ts_input_name(input), suite->text, &input, error) ||
        !ts_csv_open_table(state->arena, input, &table, &state->csv, error)) {
        return false;
    }
    suite->header_line = ts_csv_line(state->csv);
    suite->separator = ts_csv_separator(state->csv);
    suite->title = lines_above(state->arena, suite->text, suite->header_line);
    suite->column_count = ts_csv_cell_count(state->csv);
    suite->headings = copy_cells(state, ts_csv_heading);
    for (uint32_t i = 0; i < TS_CEILINGS; i++) {
        suite->ceiling_columns[i] = ts_csv_position(state->csv, MAX_CYCLES + i);
    }
    return check_headings(state, suite, error);
}

bool ts_suite_read(ts_arena *arena, const char *path, ts_suite *suite, ts_error *error) {
    reader state = {
        .arena = arena,
        .folder = ts_format(arena, "%.*s", ts_folder_length(path), path),
    };
    *suite = (ts_suite){.path = path};
    if (!read_header(&state, suite, error)) {
        return false;
    }
    TS_VECTOR(ts_case) cases = {0};
    ts_next next = TS_NEXT_END;
    while ((next = ts_csv_next(state.csv, error)) == TS_NEXT_ITEM) {
        if (!read_case(&state, TS_PUSH(arena, &cases), error)) {
            return false;
        }
    }
    suite->cases = cases.items;
    suite->case_count = cases.count;
    return next == TS_NEXT_END &&
           (cases.count > 0 || TS_FAIL(error, "%s: there are no cases", ts_csv_name(state.csv)));
}

void ts_case_inputs(const ts_case *entry, const char *paths[TS_CASE_INPUTS]) {
    const char *inputs[TS_CASE_INPUTS] = {
        entry->capture, entry->image, entry->machine_file, entry->source.library,
        entry->source.kind == TS_SOURCE_POLICY ? NULL : entry->source.name};
    memcpy((void *)paths, (const void *)inputs, sizeof inputs);
}
