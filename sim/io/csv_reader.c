#include "sim/io/csv_reader.h"

#include "sim/base/listener.h"
#include "sim/base/string_builder.h"
#include "sim/io/csv_header.h"
#include "sim/io/csv_ignored.h"
#include "sim/io/number.h"

#include <inttypes.h>
#include <string.h>

void ts_csv_locate(const ts_csv *csv, uint32_t column, ts_error *error) {
    if (column == TS_NONE) {
        ts_error_prefix(error, "%s: line %" PRIu64, ts_csv_name(csv), ts_csv_line(csv));
        return;
    }
    const char *name = csv->table.columns[column].name;
    if (ts_csv_has_column(csv, column) &&
        ts_csv_find_heading(csv->header, ts_bytes_of(name), 0) == TS_NONE) {
        name = ts_csv_heading(csv, csv->positions[column]); // one of its other names
    }
    ts_error_prefix(error, "%s: line %" PRIu64 ", column \"%s\"", ts_csv_name(csv),
                    ts_csv_line(csv), name);
}

static const char *list_required(const ts_csv *csv) {
    ts_string_builder list = {.arena = csv->arena};
    for (uint32_t i = 0; i < csv->table.column_count; i++) {
        if (csv->table.columns[i].required) {
            ts_append(&list, "%s%s", list.characters.count ? ", " : "", csv->table.columns[i].name);
        }
    }
    return ts_built(&list);
}

static const char *other_format(const ts_input *input) {
    if (ts_input_is_xml(input)) {
        return "this is XML, but ";
    }
    return ts_input_is_json(input) ? "this is JSON, but " : "";
}

static bool fail_without_header(const ts_csv *csv, const ts_input *input, ts_error *error) {
    ts_bytes text = ts_input_start(input);
    ts_bytes word;
    if (!ts_next_word(&text, &word)) {
        return TS_FAIL(error, "%s: the file is empty", ts_input_name(input));
    }
    const char *instead = csv->table.instead;
    return TS_FAIL(error, "%s: line 1: %sa CSV header with the columns %s is needed%s%s",
                   ts_input_name(input), other_format(input), list_required(csv),
                   instead ? ", or else " : "", instead ? instead : "");
}

static bool check_column(const ts_csv *csv, const ts_csv_placement *placed, uint32_t column,
                         ts_error *error) {
    const char *name = csv->table.columns[column].name;
    uint32_t position = csv->positions[column];
    if (position != TS_NONE) {
        ts_bytes heading = ts_csv_record_cell(csv->header, position);
        return ts_csv_find_heading(csv->header, heading, position + 1) == TS_NONE ||
               TS_CSV_FAIL(csv, TS_NONE, error,
                           "the header has the column \"%s\" twice; remove or rename one", name);
    }
    if (!csv->table.columns[column].required) {
        return true;
    }
    const char *near = ts_csv_near_miss(placed, column);
    return TS_CSV_FAIL(
        csv, TS_NONE, error, "the header has no column \"%s\"%s; it needs %s", name,
        near ? ts_format(csv->arena, ", only \"%s\"", ts_excerpt_of(ts_bytes_of(near)).text) : "",
        list_required(csv));
}

static bool place_columns(ts_csv *csv, ts_error *error) {
    for (uint32_t column = 0; column < csv->table.column_count; column++) {
        csv->positions[column] = ts_csv_find_column(csv->header, &csv->table, column);
    }
    ts_csv_placement placed = {&csv->table, csv->header, csv->positions};
    for (uint32_t column = 0; column < csv->table.column_count; column++) {
        if (!check_column(csv, &placed, column, error)) {
            return false;
        }
    }
    return csv->table.selective ||
           ts_csv_report_ignored(csv->arena, ts_csv_name(csv), &placed, error);
}

// In "# source destination", the # is no column of the rows below.
static void drop_lone_hash(ts_csv_record *header) {
    if (header->separator == ' ' && strcmp(ts_csv_record_cell(header, 0).bytes, "#") == 0) {
        header->cells.count--;
        memmove(header->cells.items, header->cells.items + 1,
                header->cells.count * sizeof(ts_cell));
    }
}

bool ts_csv_open_table(ts_arena *arena, ts_input *input, const ts_csv_table *table, ts_csv **csv,
                       ts_error *error) {
    ts_csv *opened = *csv = TS_NEW(arena, ts_csv, 1);
    *opened = (ts_csv){
        .arena = arena,
        .table = *table,
        .positions = TS_NEW(arena, uint32_t, table->column_count),
        .header = ts_csv_record_new(arena),
        .row = ts_csv_record_new(arena),
    };
    ts_csv_header header = ts_csv_find_header(opened->row, ts_input_start(input), table);
    bool doubtful = header.missing != TS_NONE || header.separator == ' ';
    if (!header.matches || (doubtful && *other_format(input))) {
        return fail_without_header(opened, input, error);
    }
    if (!ts_csv_lines_open(input, header.offset, header.separator, &opened->lines, error) ||
        !ts_csv_lines_read(&opened->lines, opened->header, error)) {
        return false;
    }
    drop_lone_hash(opened->header);
    return place_columns(opened, error);
}

bool ts_csv_open_input(ts_arena *arena, ts_input *input, const ts_csv_column *columns,
                       size_t column_count, ts_csv **csv, ts_error *error) {
    ts_csv_table table = {.columns = columns, .column_count = column_count};
    return ts_csv_open_table(arena, input, &table, csv, error);
}

bool ts_csv_open(ts_arena *arena, const char *path, const ts_csv_column *columns,
                 size_t column_count, ts_csv **csv, ts_error *error) {
    ts_input *input = NULL;
    return ts_input_open(arena, path, &input, error) &&
           ts_csv_open_input(arena, input, columns, column_count, csv, error);
}

// As where files were joined with cat.
static bool repeats_header(const ts_csv *csv) {
    for (uint32_t i = 0; i < csv->header->cells.count; i++) {
        if (strcmp(ts_csv_cell(csv, i), ts_csv_heading(csv, i)) != 0) {
            return false;
        }
    }
    return true;
}

// "#12,a.json" may be a row that was switched off, or one whose first cell starts with #.
static void note_doubtful_comment(ts_csv *csv) {
    const char *first = ts_csv_cell(csv, 0);
    if (!csv->noted_comment && csv->row->filled > 1 && first[1] && !strchr(" \t#", first[1]) &&
        csv->row->cells.count == csv->header->cells.count && !repeats_header(csv)) {
        csv->noted_comment = true;
        ts_note(csv->arena,
                "%s: line %" PRIu64
                " starts with #, so it is skipped; if it is data, quote its first cell",
                ts_csv_name(csv), ts_csv_line(csv));
    }
}

// Cells may be left off a row's end, and every row may have empty ones added. Anything else has
// shifted the columns.
static bool check_shape(ts_csv *csv, ts_error *error) {
    uint32_t cells = csv->row->cells.count;
    uint32_t headings = csv->header->cells.count;
    bool longer = cells > headings && csv->previous_cells && cells != csv->previous_cells;
    for (uint32_t i = headings; i < cells; i++) {
        longer |= csv->row->cells.items[i].size > 0;
    }
    if (longer) {
        return TS_CSV_FAIL(csv, TS_NONE, error,
                           "the row has %u cells but the header %u; a number or text with the "
                           "separator in it must be quoted",
                           cells, headings);
    }
    if (ts_csv_separator(csv) == ' ' && cells < headings) {
        return TS_CSV_FAIL(csv, TS_NONE, error,
                           "the row has %u cells but the header %u; between spaces, write an empty "
                           "cell as \"\"",
                           cells, headings);
    }
    // A first row has none to be held against, but its first cell alone says nothing.
    bool lone_cell = !csv->previous_cells && csv->row->filled == 1;
    if (csv->lines.ended &&
        cells < (lone_cell ? headings : TS_MIN(headings, csv->previous_cells))) {
        return TS_CSV_FAIL(csv, TS_NONE, error,
                           "the last row stops after %u of %u cells: the file is truncated", cells,
                           headings);
    }
    csv->previous_cells = cells;
    return true;
}

ts_next ts_csv_next(ts_csv *csv, ts_error *error) {
    while (!csv->lines.ended) {
        if (!ts_csv_lines_read(&csv->lines, csv->row, error)) {
            return TS_NEXT_ERROR;
        }
        if (ts_csv_holds_nothing(csv->row)) {
            note_doubtful_comment(csv);
        } else if (!repeats_header(csv)) {
            return check_shape(csv, error) ? TS_NEXT_ITEM : TS_NEXT_ERROR;
        }
    }
    return TS_NEXT_END;
}

const char *ts_csv_name(const ts_csv *csv) {
    return ts_input_name(csv->lines.input);
}

uint64_t ts_csv_line(const ts_csv *csv) {
    return csv->lines.line;
}

char ts_csv_separator(const ts_csv *csv) {
    return csv->lines.separator;
}

uint32_t ts_csv_cell_count(const ts_csv *csv) {
    return csv->header->cells.count;
}

uint32_t ts_csv_position(const ts_csv *csv, uint32_t column) {
    return csv->positions[column];
}

const char *ts_csv_heading(const ts_csv *csv, uint32_t position) {
    return ts_csv_record_cell(csv->header, position).bytes;
}

const char *ts_csv_cell(const ts_csv *csv, uint32_t position) {
    return ts_csv_record_cell(csv->row, position).bytes;
}
