// Tables for a terminal. Cells are added from left to right, and each column is as wide as its
// widest cell. Every command prints its tables with this.
#ifndef TOOLS_CLI_TEXT_TABLE_H
#define TOOLS_CLI_TEXT_TABLE_H

#include "sim/base/vector.h"

#include <stdio.h>

typedef struct {
    const char *heading; // NULL leaves the column out; if all are "", there is no line of headings
    bool left;           // aligned as text is, not as numbers are
    uint32_t width;      // at least this, for a table that is printed before all of it is known
} cli_column;

typedef struct {
    ts_arena *arena;
    const char *indent;
    uint32_t column_count;
    cli_column *columns;
    TS_VECTOR(const char *) cells; // not yet printed
    bool started;
} cli_table;

cli_table cli_table_new(ts_arena *arena, const char *indent, const cli_column *columns,
                        uint32_t count);

// A column that is left out still takes a cell.
void cli_cell(cli_table *table, const char *format, ...) TS_PRINTF(2, 3);
void cli_number_cell(cli_table *table, uint64_t number); // with thousands separators

// Leaves the row's other cells empty. A row that is full has ended already.
void cli_end_row(cli_table *table);

// Prints the rows that were added since the last call, after the headings the first time.
void cli_table_print(cli_table *table, FILE *file);

#endif
