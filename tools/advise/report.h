// What `advise` prints and writes.
#ifndef TOOLS_ADVISE_REPORT_H
#define TOOLS_ADVISE_REPORT_H

#include "sim/io/csv.h"
#include "tools/advise/changes.h"

#include <stdio.h>

// `policy` names what measured the cycles.
void advise_print(FILE *file, const advise_outcome *outcome, const char *policy);

// Each of these writes a header and its lines.
void advise_write_changes(ts_csv_writer *csv, const advise_outcome *outcome);
void advise_write_map(ts_csv_writer *csv, const advise_outcome *outcome);
void advise_write_spares(ts_csv_writer *csv, const advise_outcome *outcome);
void advise_write_moves(ts_csv_writer *csv, const advise_outcome *outcome);

#endif
