// replay --faults: every fault as a line of CSV.
#ifndef TOOLS_REPLAY_FAULTS_H
#define TOOLS_REPLAY_FAULTS_H

#include "sim/io/csv.h"
#include "sim/judge/verdict.h"

// The caller commits csv->output.
bool replay_faults_open(ts_arena *arena, const char *path, ts_csv_writer *csv, ts_error *error);
bool replay_faults_add(ts_csv_writer *csv, ts_arena *arena, uint32_t phase_number,
                       const ts_verdict *verdict, ts_error *error);

#endif
