// What replay and schedule print: a line for each phase, as a table or as CSV, with diagnoses.
#ifndef TOOLS_REPLAY_TABLE_H
#define TOOLS_REPLAY_TABLE_H

#include "tools/cli/source.h"

#include <stdio.h>

// Start with the first group of fields, and zero the rest.
typedef struct {
    cli_context *cli;
    FILE *file;
    const ts_source *sources; // a second one is --against
    uint32_t source_count;

    cli_texts csv_lines; // held back, so that bad input leaves no CSV that looks whole
    bool header_is_near; // no other text has come since the header
    bool beat_bound;     // as rows can, at other widths than the bound's
    uint32_t phases, by_status[TS_FAILED + 1];
    uint64_t words_checked, samples_checked, bound_cycles;
    uint64_t cycles[2]; // by source
} replay_table;

// Prints a phase's results, one for each source, and sets cli->failed if any does not pass.
void replay_table_add(replay_table *table, ts_arena *arena, const ts_phase *phase,
                      const ts_result *results);

void replay_table_progress(const replay_table *table, double fraction);

// Prints the totals, or the CSV.
void replay_table_finish(const replay_table *table);

#endif
