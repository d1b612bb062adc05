#include "sim/io/csv.h"

#include "sim/io/csv_header.h"
#include "sim/io/number.h"
#include "sim/io/unpack.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

struct ts_csv {
    ts_input *input;
    const ts_csv_column *columns;
    uint32_t column_count;
    uint32_t *positions;
    char separator;
    ts_csv_record *header, *row;
    ts_bytes unread;
    bool ended;
    char last_byte;
    uint64_t line, lines_read;
    uint32_t previous_cells; // of the row before
};

void ts_csv_locate(const ts_csv *csv, uint32_t column, ts_error *error) {
    if (column == TS_NONE) {
        ts_error_prefix(error, "%s: line %" PRIu64, ts_csv_name(csv), csv->line);
    } else {
        ts_error_prefix(error, "%s: line %" PRIu64 ", column \"%s\"", ts_csv_name(csv), csv->line,
                        csv->columns[column].name);
    }
}

static bool located(const ts_csv *csv, uint32_t column, ts_error *error) {
    ts_csv_locate(csv, column, error);
    return false;
}

static void count_line_end(ts_csv *csv, char byte) {
    csv->lines_read += byte == '\r' || (byte == '\n' && csv->last_byte != '\r');
    csv->last_byte = byte;
}

static bool read_record(ts_csv *csv, ts_csv_record *record, ts_error *error) {
    ts_csv_record_start(record, csv->separator);
    csv->line = csv->lines_read + 1;
    while (!record->complete) {
        if (!csv->unread.size && !ts_input_read(csv->input, &csv->unread, error)) {
            return false;
        }
        csv->ended = csv->unread.size == 0;
        if (csv->ended) {
            return ts_csv_record_end(record, error) || located(csv, TS_NONE, error);
        }
        const char *start = csv->unread.bytes;
        if (!ts_csv_record_feed(record, &csv->unread, error)) {
            return located(csv, TS_NONE, error);
        }
        if (csv->unread.bytes - start > 1) {
            csv->last_byte = csv->unread.bytes[-2];
        }
        count_line_end(csv, csv->unread.bytes[-1]);
    }
    return true;
}

static ts_error list_required(const ts_csv *csv) {
    ts_error list = {""};
    for (uint32_t i = 0; i < csv->column_count; i++) {
        if (csv->columns[i].required) {
            ts_error before = list;
            ts_error_set(&list, "%s%s%s", before.message, before.message[0] ? ", " : "",
                         csv->columns[i].name);
        }
    }
    return list;
}

static bool fail_without_header(const ts_csv *csv, ts_error *error) {
    ts_bytes word;
    if (!ts_next_word(&(ts_bytes){csv->unread.bytes, csv->unread.size}, &word)) {
        return TS_FAIL(error, "%s: the file is empty", ts_csv_name(csv));
    }
    return TS_FAIL(error, "%s: line 1: %sa CSV header with the columns %s is needed",
                   ts_csv_name(csv), ts_input_is_json(csv->input) ? "this is JSON, but " : "",
                   list_required(csv).message);
}

static bool place_columns(ts_csv *csv, ts_error *error) {
    for (uint32_t column = 0; column < csv->column_count; column++) {
        const char *name = csv->columns[column].name;
        uint32_t position = csv->positions[column] = ts_csv_find_heading(csv->header, name, 0);
        if (position == TS_NONE && csv->columns[column].required) {
            return TS_CSV_FAIL(csv, TS_NONE, error, "the header has no column \"%s\"; it needs %s",
                               name, list_required(csv).message);
        }
        if (position != TS_NONE &&
            ts_csv_find_heading(csv->header, name, position + 1) != TS_NONE) {
            return TS_CSV_FAIL(csv, TS_NONE, error,
                               "the header has the column \"%s\" twice; remove or rename one",
                               name);
        }
    }
    return true;
}

bool ts_csv_open_input(ts_arena *arena, ts_input *input, const ts_csv_column *columns,
                       size_t column_count, ts_csv **csv, ts_error *error) {
    ts_csv *opened = *csv = TS_NEW(arena, ts_csv, 1);
    *opened = (ts_csv){
        .input = input,
        .columns = columns,
        .column_count = (uint32_t)column_count,
        .positions = TS_NEW(arena, uint32_t, column_count),
        .header = ts_csv_record_new(arena),
        .row = ts_csv_record_new(arena),
    };
    if (!ts_input_read(input, &opened->unread, error)) {
        return false;
    }
    ts_csv_header header =
        ts_csv_find_header(opened->row, opened->unread, columns, opened->column_count);
    if (!header.matches || (header.missing != TS_NONE && ts_input_is_json(input))) {
        return fail_without_header(opened, error);
    }
    for (size_t i = 0; i < header.offset; i++) {
        count_line_end(opened, opened->unread.bytes[i]);
    }
    opened->unread = ts_bytes_after(opened->unread, header.offset);
    opened->separator = header.separator;
    return read_record(opened, opened->header, error) && place_columns(opened, error);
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

static bool holds_no_data(const ts_csv *csv) {
    char first = ts_csv_cell(csv, 0)[0];
    bool remark = csv->row->filled == 1 && (first == '#' || first == '\x1a');
    return !csv->row->filled || remark || repeats_header(csv);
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
    // A first row has none to be held against, but its first cell alone says nothing.
    bool lone_cell = !csv->previous_cells && csv->row->filled == 1;
    if (csv->ended && cells < (lone_cell ? headings : TS_MIN(headings, csv->previous_cells))) {
        return TS_CSV_FAIL(csv, TS_NONE, error,
                           "the last row stops after %u of %u cells: the file is truncated", cells,
                           headings);
    }
    csv->previous_cells = cells;
    return true;
}

ts_next ts_csv_next(ts_csv *csv, ts_error *error) {
    while (!csv->ended) {
        if (!read_record(csv, csv->row, error)) {
            return TS_NEXT_ERROR;
        }
        if (!holds_no_data(csv)) {
            return check_shape(csv, error) ? TS_NEXT_ITEM : TS_NEXT_ERROR;
        }
    }
    return TS_NEXT_END;
}

const char *ts_csv_name(const ts_csv *csv) {
    return ts_input_name(csv->input);
}

uint64_t ts_csv_line(const ts_csv *csv) {
    return csv->line;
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

static ts_bytes cell_of(const ts_csv *csv, uint32_t column) {
    return ts_csv_record_cell(csv->row, csv->positions[column]);
}

bool ts_csv_has_column(const ts_csv *csv, uint32_t column) {
    return csv->positions[column] != TS_NONE;
}

bool ts_csv_has(const ts_csv *csv, uint32_t column) {
    return cell_of(csv, column).size > 0;
}

const char *ts_csv_text(const ts_csv *csv, uint32_t column) {
    return cell_of(csv, column).bytes;
}

static bool may_be_empty(const ts_csv *csv, uint32_t column, ts_error *error) {
    return !csv->columns[column].required || TS_CSV_FAIL(csv, column, error, "the cell is empty");
}

// People keep a spreadsheet from changing a number by writing '0012 or ="0012".
static ts_bytes number_cell(const ts_csv *csv, uint32_t column) {
    ts_bytes cell = cell_of(csv, column);
    if (cell.size > 3 && ts_starts_with(cell, "=\"", 2) && cell.bytes[cell.size - 1] == '"') {
        return (ts_bytes){cell.bytes + 2, cell.size - 3};
    }
    return ts_bytes_after(cell, cell.size > 1 && cell.bytes[0] == '\'');
}

static bool has_decimal_comma(const ts_csv *csv) {
    return csv->separator == ';';
}

bool ts_csv_u64(const ts_csv *csv, uint32_t column, uint64_t min, uint64_t max, uint64_t *value,
                ts_error *error) {
    ts_bytes cell = number_cell(csv, column);
    if (!cell.size) {
        return may_be_empty(csv, column, error);
    }
    return ts_parse_whole(cell, has_decimal_comma(csv), min, max, value, error) ||
           located(csv, column, error);
}

// The usual number: up to ten decimal digits and nothing else. Anything else gives UINT64_MAX.
static uint64_t plain_number(ts_bytes cell) {
    uint64_t number = 0;
    for (size_t i = 0; i < cell.size; i++) {
        uint32_t digit = (unsigned char)cell.bytes[i] - (uint32_t)'0';
        if (digit > 9) {
            return UINT64_MAX;
        }
        number = 10 * number + digit;
    }
    return cell.size > 0 && cell.size <= 10 ? number : UINT64_MAX;
}

bool ts_csv_u32(const ts_csv *csv, uint32_t column, uint32_t min, uint32_t max, uint32_t *value,
                ts_error *error) {
    uint64_t wide = plain_number(cell_of(csv, column));
    if ((wide < min || wide > max) && !ts_csv_u64(csv, column, min, max, &wide, error)) {
        return false;
    }
    if (wide != UINT64_MAX) {
        *value = (uint32_t)wide;
    }
    return true;
}

bool ts_csv_real(const ts_csv *csv, uint32_t column, double *value, ts_error *error) {
    ts_bytes cell = number_cell(csv, column);
    if (!cell.size) {
        return may_be_empty(csv, column, error);
    }
    return ts_parse_real(cell, has_decimal_comma(csv), value, error) || located(csv, column, error);
}

bool ts_csv_string(const ts_csv *csv, uint32_t column, ts_arena *arena, const char **value,
                   ts_error *error) {
    if (!ts_csv_has(csv, column)) {
        return may_be_empty(csv, column, error);
    }
    *value = ts_format(arena, "%s", ts_csv_text(csv, column));
    return true;
}

bool ts_csv_choice(const ts_csv *csv, uint32_t column, const char *const *names, size_t name_count,
                   uint32_t *value, ts_error *error) {
    if (!ts_csv_has(csv, column)) {
        return may_be_empty(csv, column, error);
    }
    for (uint32_t i = 0; i < name_count; i++) {
        if (strcasecmp(ts_csv_text(csv, column), names[i]) == 0) {
            *value = i;
            return true;
        }
    }
    ts_error_set(error, "\"%s\" is none of", ts_excerpt_of(cell_of(csv, column)).text);
    for (size_t i = 0; i < name_count; i++) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "%s %s", i ? "," : "",
                 names[i]);
    }
    return located(csv, column, error);
}

// The names alternate between false and true.
static bool either(const ts_csv *csv, uint32_t column, const char *const *names, size_t name_count,
                   bool *value, ts_error *error) {
    uint32_t index = TS_NONE;
    bool valid = ts_csv_choice(csv, column, names, name_count, &index, error);
    if (index != TS_NONE) {
        *value = index % 2;
    }
    return valid;
}

bool ts_csv_bool(const ts_csv *csv, uint32_t column, bool *value, ts_error *error) {
    static const char *const names[] = {"False", "True", "no", "yes", "0", "1"};
    return either(csv, column, names, TS_COUNT(names), value, error);
}

bool ts_csv_width(const ts_csv *csv, uint32_t column, bool *paired, ts_error *error) {
    static const char *const names[] = {"Word32", "Paired64", "ordinary", "paired", "32", "64"};
    return either(csv, column, names, TS_COUNT(names), paired, error);
}

// "393 216" with a no-break space is one number, as a spreadsheet groups it.
static bool is_one_grouped_number(ts_bytes cell) {
    uint64_t value = 0;
    ts_error ignored;
    return !memchr(cell.bytes, ' ', cell.size) &&
           ts_parse_whole(cell, false, 0, UINT64_MAX, &value, &ignored);
}

bool ts_csv_list(const ts_csv *csv, uint32_t column, uint32_t min, uint32_t max, ts_arena *arena,
                 ts_indices *values, ts_error *error) {
    ts_bytes list = number_cell(csv, column);
    if (!list.size) {
        return may_be_empty(csv, column, error);
    }
    if (is_one_grouped_number(list)) {
        return ts_csv_u32(csv, column, min, max, TS_PUSH(arena, values), error);
    }
    for (ts_bytes word; ts_next_word(&list, &word);) {
        uint64_t value = 0;
        if (!ts_parse_whole(word, has_decimal_comma(csv), min, max, &value, error)) {
            return located(csv, column, error);
        }
        *TS_PUSH(arena, values) = (uint32_t)value;
    }
    return true;
}
