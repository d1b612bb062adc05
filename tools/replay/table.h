// What replay and schedule print: a line for each phase, as a table or as CSV, with diagnoses. It
// is printed at the end, since a phase's share of the program is not known before.
#ifndef TOOLS_REPLAY_TABLE_H
#define TOOLS_REPLAY_TABLE_H

#include "tools/cli/source.h"

#include <stdio.h>

// What the table keeps of one schedule of one phase.
typedef struct {
    uint32_t phase;
    ts_verdict verdict; // its remarks are kept, but not its lists
    ts_row_sizes sizes;
    ts_bound bound;
    bool encoded;
    bool by_period; // a slot-table problem: its bound is on the period, not on the cycles
    uint64_t measured_cycles;
    double schedule_ms, replay_ms;
} replay_line;

typedef TS_VECTOR(replay_line) replay_lines;

// Start with the first group of fields, and zero the rest.
typedef struct {
    cli_context *cli;
    FILE *file;
    const ts_source *sources; // a second one is --against or --against-machine
    uint32_t source_count;
    bool shows_chain; // needs a trace

    replay_lines lines[2]; // by source
    uint64_t samples_checked;
    uint32_t advisable_phases;
    FILE *details;                 // comparisons and diagnoses, which follow the table
    struct replay_details *buffer; // behind that stream
} replay_table;

// Runs a batch whose `report` calls replay_table_add. If it fails, the phases before the failure
// are still printed, but no CSV, which would look whole.
bool replay_table_run(replay_table *table, ts_batch *batch, ts_error *error);

// Takes a phase's results, one for each source, and sets cli->failed if any does not pass.
void replay_table_add(replay_table *table, ts_arena *arena, const ts_phase *phase,
                      const ts_result *results);

void replay_table_progress(const replay_table *table, double fraction);

// Prints the table with the totals, or the CSV.
void replay_table_finish(const replay_table *table);

// A source's name, with its machine where two are compared.
const char *replay_source_name(const replay_table *table, uint32_t source);

#endif
