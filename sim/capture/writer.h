// Writes a capture phase by phase, as JSON or as CSV.
#ifndef TS_SIM_CAPTURE_WRITER_H
#define TS_SIM_CAPTURE_WRITER_H

#include "sim/capture/phase.h"
#include "sim/io/output.h"

typedef struct ts_capture_writer ts_capture_writer;

TS_API bool ts_capture_create(ts_arena *arena, const char *path, ts_file_format format,
                              ts_capture_writer **writer, ts_error *error);

// Writes JSON of an older schema than the latest: 3, which is all that some versions of ipu-stack
// read. Call it before the first phase. Fails for any version but 3 or 4, and for CSV.
bool ts_capture_set_schema(ts_capture_writer *writer, uint32_t version, ts_error *error);

// All phases must have one tile count.
TS_API bool ts_capture_write(ts_capture_writer *writer, const ts_phase *phase, ts_error *error);

// Nothing is in place before this. It takes at least one phase.
TS_API bool ts_capture_commit(ts_capture_writer *writer, ts_error *error);

#endif
