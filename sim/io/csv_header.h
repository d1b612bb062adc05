// Finding a table's header, and with it the separator, below whatever stands above it.
#ifndef TS_SIM_IO_CSV_HEADER_H
#define TS_SIM_IO_CSV_HEADER_H

#include "sim/io/csv.h"
#include "sim/io/csv_record.h"

enum {
    TS_CSV_TITLE_LINES = 100, // that are searched for a header, not counting empty ones
};

typedef struct {
    size_t offset; // in the text
    char separator;
    uint32_t matches; // headings that name a column
    uint32_t missing; // a required column that has no heading, or TS_NONE
    bool commented;   // the line starts with #
} ts_csv_header;

// The line near the top that names most of the columns. The record is scratch.
ts_csv_header ts_csv_find_header(ts_csv_record *record, ts_bytes text, const ts_csv_table *table);

// The first cell from `from` on that has the name, apart from case, spaces and punctuation; or
// TS_NONE.
uint32_t ts_csv_find_heading(const ts_csv_record *record, ts_bytes name, uint32_t from);

// The same for a column, which may go by other names.
uint32_t ts_csv_find_column(const ts_csv_record *record, const ts_csv_table *table,
                            uint32_t column);

#endif
