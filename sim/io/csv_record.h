// One record of a CSV file, split into cells by libcsv. Errors give only the cause.
#ifndef TS_SIM_IO_CSV_RECORD_H
#define TS_SIM_IO_CSV_RECORD_H

#include "sim/base/vector.h"
#include "sim/io/input.h"

#include <csv.h>

typedef struct {
    uint32_t start, size;
} ts_cell;

typedef struct {
    ts_arena *arena;
    struct csv_parser parser;
    TS_VECTOR(char) text; // the cells, each with a zero after it
    TS_VECTOR(ts_cell) cells;
    size_t fed;      // bytes
    uint32_t filled; // cells that are not empty
    bool complete;
    char separator; // ' ' stands for any run of spaces and tabs
    bool indenting; // only blanks were fed so far
    bool has_hash;  // it starts with an unquoted #, so quotes in it mean nothing
} ts_csv_record;

ts_csv_record *ts_csv_record_new(ts_arena *arena);
void ts_csv_record_start(ts_csv_record *record, char separator);

// Takes bytes off the text, up to and including the next line end.
bool ts_csv_record_feed(ts_csv_record *record, ts_bytes *text, ts_error *error);

// At the end of the file.
bool ts_csv_record_end(ts_csv_record *record, ts_error *error);

static inline ts_bytes ts_csv_record_cell(const ts_csv_record *record, uint32_t position) {
    if (position >= record->cells.count) {
        return (ts_bytes){"", 0};
    }
    ts_cell cell = record->cells.items[position];
    return (ts_bytes){record->text.items + cell.start, cell.size};
}

// Splits the first record of a text that is all in memory. Returns false if it is malformed.
bool ts_csv_record_split(ts_csv_record *record, ts_bytes text, char separator);

// Whether it starts with #, and that is not a spreadsheet's way to show an error, such as #N/A.
bool ts_csv_record_is_comment(const ts_csv_record *record);

// Whether a spreadsheet would run the text, once any apostrophes before it are gone.
bool ts_csv_is_formula(const char *text);

#endif
