// An input as a series of records, with their line numbers. It knows of no header, so it serves
// both tables and matrices.
#ifndef TS_SIM_IO_CSV_LINES_H
#define TS_SIM_IO_CSV_LINES_H

#include "sim/io/csv_record.h"

typedef struct {
    ts_input *input;
    ts_bytes unread; // of the latest chunk
    char separator, last_byte;
    bool ended;
    uint64_t line; // on which the latest record starts, from 1
    uint64_t lines_read;
} ts_csv_lines;

// Begins at an offset within ts_input_start, which must be the start of a line.
bool ts_csv_lines_open(ts_input *input, size_t offset, char separator, ts_csv_lines *lines,
                       ts_error *error);

// The record that sets `ended` is the last, and may be empty. Errors name the file and the line.
bool ts_csv_lines_read(ts_csv_lines *lines, ts_csv_record *record, ts_error *error);

// Whether the record is empty, a comment, or the end-of-file mark of DOS.
bool ts_csv_holds_nothing(const ts_csv_record *record);

// The offset of the first line that is not empty, and of the next such after the one at `offset`.
size_t ts_csv_first_line(ts_bytes text);
size_t ts_csv_next_line(ts_bytes text, size_t offset);

#endif
