// What the writers of captures and rows share: the frame around the phases.
#ifndef TS_SIM_IO_PHASE_OUTPUT_H
#define TS_SIM_IO_PHASE_OUTPUT_H

#include "sim/io/csv.h"

typedef struct {
    ts_output *output;
    const char *path;
    bool is_csv;
    ts_csv_writer csv;
    uint32_t phase_count;
    uint32_t stated_tile_count; // of a table that has a column for it, else 0
} ts_phase_output;

bool ts_phase_output_open(ts_arena *arena, const char *path, ts_file_format format,
                          ts_phase_output *file, ts_error *error);

// Before the first phase. With a tile count other than 0, the table gets a column for it.
void ts_phase_output_csv_header(ts_phase_output *file, const char *columns, uint32_t tile_count);
void ts_phase_output_end_line(ts_phase_output *file);

// The line that stands for a phase with nothing in it.
void ts_phase_output_empty_line(ts_phase_output *file, uint32_t number, const char *columns);

// Opens a phase's JSON object and its list, and closes them.
void ts_phase_output_begin_json(ts_phase_output *file, uint32_t number, const char *list_key);
bool ts_phase_output_end_phase(ts_phase_output *file, ts_error *error);

// Writes `before`, and then the number or the list in brackets.
void ts_put_json_number(ts_output *output, const char *before, uint32_t number);
void ts_put_json_list(ts_output *output, const char *before, const uint32_t *numbers,
                      uint32_t count);

bool ts_phase_output_commit(ts_phase_output *file, ts_error *error);

#endif
