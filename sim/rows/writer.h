// Writes rows phase by phase, as JSON or as CSV.
#ifndef TS_SIM_ROWS_WRITER_H
#define TS_SIM_ROWS_WRITER_H

#include "sim/io/output.h"
#include "sim/rows/rows.h"

typedef struct ts_rows_writer ts_rows_writer;

TS_API bool ts_rows_create(ts_arena *arena, const char *path, ts_file_format format,
                           ts_rows_writer **writer, ts_error *error);

// All phases must have one tile count.
TS_API bool ts_rows_write(ts_rows_writer *writer, const ts_rows *rows, ts_error *error);

// Nothing is in place before this. It takes at least one phase.
TS_API bool ts_rows_commit(ts_rows_writer *writer, ts_error *error);

#endif
