// The state of an open table, which csv_reader.c fills and the getters in csv_cells.c read.
#ifndef TS_SIM_IO_CSV_READER_H
#define TS_SIM_IO_CSV_READER_H

#include "sim/io/csv.h"
#include "sim/io/csv_lines.h"

struct ts_csv {
    ts_arena *arena;
    ts_csv_table table;
    uint32_t *positions;
    ts_csv_lines lines;
    ts_csv_record *header, *row;
    uint32_t previous_cells; // of the row before
    bool noted_comment;
};

#endif
