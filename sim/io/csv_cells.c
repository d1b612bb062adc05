// The cells of a table's current row, as numbers, names and lists.
#include "sim/io/csv_reader.h"
#include "sim/io/number.h"
#include "sim/io/unpack.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool located(const ts_csv *csv, uint32_t column, ts_error *error) {
    ts_csv_locate(csv, column, error);
    return false;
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
    return !csv->table.columns[column].required ||
           TS_CSV_FAIL(csv, column, error, "the cell is empty");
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
    return ts_csv_separator(csv) == ';';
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

bool ts_csv_identifier(const ts_csv *csv, uint32_t column, uint32_t max, uint32_t *value,
                       ts_error *error) {
    uint64_t wide = plain_number(cell_of(csv, column));
    if (wide > max) {
        ts_bytes cell = number_cell(csv, column);
        if (!cell.size) {
            return may_be_empty(csv, column, error);
        }
        if (!ts_parse_identifier(cell, has_decimal_comma(csv), max, &wide, error)) {
            return located(csv, column, error);
        }
    }
    *value = (uint32_t)wide;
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
