#include "tools/replay/faults.h"

#include "sim/fabric/diagnosis.h"

bool replay_faults_open(ts_arena *arena, const char *path, ts_csv_writer *csv, ts_error *error) {
    if (!ts_output_open(arena, path, &csv->output, error)) {
        return false;
    }
    for (uint32_t column = 0; column < TS_FAULT_COLUMNS; column++) {
        ts_csv_put_text(csv, ts_fault_column(column));
    }
    ts_csv_end_row(csv);
    return true;
}

bool replay_faults_add(ts_csv_writer *csv, ts_arena *arena, uint32_t phase_number,
                       const ts_verdict *verdict, ts_error *error) {
    for (uint32_t i = 0; i < verdict->fault_count; i++) {
        ts_arena *scratch = ts_arena_child(arena);
        const char *fields[TS_FAULT_COLUMNS];
        ts_fault_fields(scratch, phase_number, &verdict->faults[i], fields);
        for (uint32_t column = 0; column < TS_FAULT_COLUMNS; column++) {
            ts_csv_put_text(csv, fields[column]);
        }
        ts_csv_end_row(csv);
        ts_arena_free(scratch);
    }
    return ts_output_check(csv->output, error);
}
