// The parts of what replay and schedule print, from the lines that a table has kept.
#ifndef TOOLS_REPLAY_LINES_H
#define TOOLS_REPLAY_LINES_H

#include "tools/replay/table.h"

// What the line's bound is a bound on.
static inline uint32_t replay_length(const replay_line *line) {
    return line->by_period ? line->verdict.period : line->verdict.cycles;
}

void replay_print_csv(const replay_table *table); // csv.c

// Shares are given only if the table is whole (summary.c).
void replay_print_phases(const replay_table *table, bool whole);
void replay_print_totals(const replay_table *table);

#endif
