// Tables in CSV. Every CSV file is read through this, so all of them may be untidy in the same
// ways: any of the separators , ; | tab and spaces, headers in any case or order, a title above the
// header, comments, extra columns, empty rows, and numbers as a spreadsheet writes them.
//
//     enum { TILE, CYCLES };
//     static const ts_csv_column columns[] = {[TILE] = {"tile", true}, [CYCLES] = {"cycles"}};
//     if (!ts_csv_open(arena, path, columns, TS_COUNT(columns), &csv, error)) ...
//     while ((next = ts_csv_next(csv, error)) == TS_NEXT_ITEM) {
//         uint32_t tile = 0, cycles = 100;
//         if (!ts_csv_u32(csv, TILE, 0, tile_count - 1, &tile, error) || ...
#ifndef TS_SIM_IO_CSV_H
#define TS_SIM_IO_CSV_H

#include "sim/base/vector.h"
#include "sim/io/input.h"
#include "sim/io/output.h"

typedef struct ts_csv ts_csv;

typedef struct {
    const char *name;
    bool required; // the header must have it, and the getters refuse an empty cell
} ts_csv_column;

// Finds the header. The columns must outlive the reader, which lives in the arena. Below, `column`
// is an index into them.
TS_API bool ts_csv_open(ts_arena *arena, const char *path, const ts_csv_column *columns,
                        size_t column_count, ts_csv **csv, ts_error *error);
TS_API bool ts_csv_open_input(ts_arena *arena, ts_input *input, const ts_csv_column *columns,
                              size_t column_count, ts_csv **csv, ts_error *error);

// The same, with more that is known of the columns. All three functions tell the arena's listener
// which headings were ignored, and refuse a near miss if it is strict.
typedef struct {
    const ts_csv_column *columns;
    size_t column_count;
    // These two are NULL, or have an entry for each column, which may be NULL.
    const char *const *if_absent;   // what follows, to stand after "so": "no ceiling is checked"
    const char *const *other_names; // separated by spaces
    bool selective; // the caller wants only some of a known file's columns, so no note is given
    const char *instead; // what else a file without this header might be, or NULL
} ts_csv_table;

bool ts_csv_open_table(ts_arena *arena, ts_input *input, const ts_csv_table *table, ts_csv **csv,
                       ts_error *error);

// Goes to the next row that is not empty.
TS_API ts_next ts_csv_next(ts_csv *csv, ts_error *error);

TS_API const char *ts_csv_name(const ts_csv *csv);
TS_API uint64_t ts_csv_line(const ts_csv *csv); // on which the row starts, from 1
char ts_csv_separator(const ts_csv *csv);       // a space stands for any run of spaces and tabs
TS_API bool ts_csv_has_column(const ts_csv *csv, uint32_t column);
TS_API bool ts_csv_has(const ts_csv *csv, uint32_t column); // whether this row's cell is filled

// The cell without the spaces around it, or "". It lasts until the next row.
TS_API const char *ts_csv_text(const ts_csv *csv, uint32_t column);

// The getters leave *value as it is where an optional column is absent or its cell is empty. Their
// errors read `runs.csv: line 7, column "tile": -1 is negative`.
TS_API bool ts_csv_u32(const ts_csv *csv, uint32_t column, uint32_t min, uint32_t max,
                       uint32_t *value, ts_error *error);
TS_API bool ts_csv_u64(const ts_csv *csv, uint32_t column, uint64_t min, uint64_t max,
                       uint64_t *value, ts_error *error);
TS_API bool ts_csv_real(const ts_csv *csv, uint32_t column, double *value, ts_error *error);
TS_API bool ts_csv_bool(const ts_csv *csv, uint32_t column, bool *value, ts_error *error);
TS_API bool ts_csv_string(const ts_csv *csv, uint32_t column, ts_arena *arena, const char **value,
                          ts_error *error);

// As ts_csv_u32 from 0, for the number of a tile, a phase or a transfer: see ts_parse_identifier.
bool ts_csv_identifier(const ts_csv *csv, uint32_t column, uint32_t max, uint32_t *value,
                       ts_error *error);

// The index of the cell's text among the names, in any case.
TS_API bool ts_csv_choice(const ts_csv *csv, uint32_t column, const char *const *names,
                          size_t name_count, uint32_t *value, ts_error *error);

// Word32 or ordinary, Paired64 or paired. *paired is left as it is by an empty cell.
TS_API bool ts_csv_width(const ts_csv *csv, uint32_t column, bool *paired, ts_error *error);

// Appends whole numbers that are separated by spaces.
TS_API bool ts_csv_list(const ts_csv *csv, uint32_t column, uint32_t min, uint32_t max,
                        ts_arena *arena, ts_indices *values, ts_error *error);

// Puts the file, the line and the column (unless it is TS_NONE) before an error's message.
TS_API void ts_csv_locate(const ts_csv *csv, uint32_t column, ts_error *error);

#define TS_CSV_FAIL(csv, column, error, ...) \
    (ts_error_set(error, __VA_ARGS__), ts_csv_locate(csv, column, error), false)

// All of the file's columns by position, known or not, for rewriting it.
TS_API uint32_t ts_csv_cell_count(const ts_csv *csv);
TS_API uint32_t ts_csv_position(const ts_csv *csv, uint32_t column); // or TS_NONE
TS_API const char *ts_csv_heading(const ts_csv *csv, uint32_t position);
TS_API const char *ts_csv_cell(const ts_csv *csv, uint32_t position);

// Writing. Start with `ts_csv_writer csv = {.output = output}`.
typedef struct {
    ts_output *output;
    bool in_row;
} ts_csv_writer;

// A whole row of names that are already joined by commas.
TS_API void ts_csv_put_header(ts_csv_writer *csv, const char *names);

// Quotes the text if it needs it. Text that a spreadsheet would run as a formula gets an apostrophe
// before it, which the reader takes off again.
TS_API void ts_csv_put_text(ts_csv_writer *csv, const char *text);
TS_API void ts_csv_put_number(ts_csv_writer *csv, uint64_t number);
TS_API void ts_csv_put_hex(ts_csv_writer *csv, uint64_t number); // with 0x
TS_API void ts_csv_put_real(ts_csv_writer *csv, double number, int decimals);
TS_API void ts_csv_put_list(ts_csv_writer *csv, const uint32_t *numbers, size_t count);

// An empty cell. What is written to the output next goes into it, as it is.
TS_API void ts_csv_put_empty(ts_csv_writer *csv);
TS_API void ts_csv_end_row(ts_csv_writer *csv);

#endif
