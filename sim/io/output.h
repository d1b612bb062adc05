// Files that are written whole or not at all. Until the commit, the previous file stays as it is
// and the new one has no name, so neither a failure nor a signal leaves anything behind.
//
// A name that ends in .gz or .zst is compressed. A symbolic link is followed. "-" (standard
// output), devices and pipes are written as the bytes come.
#ifndef TS_SIM_IO_OUTPUT_H
#define TS_SIM_IO_OUTPUT_H

#include "sim/base/arena.h"

typedef struct ts_output ts_output;

// For captures and rows.
typedef enum {
    TS_FILE_BY_NAME, // CSV if the path ends in .csv, else JSON
    TS_FILE_JSON,
    TS_FILE_CSV,
} ts_file_format;

// Freeing the arena abandons an output that was not committed. Errors name the file.
TS_API bool ts_output_open(ts_arena *arena, const char *path, ts_output **output, ts_error *error);

// An output that only collects its bytes in the arena, and needs no commit. They have a zero after
// them, and last until the next write. `size` may be NULL.
TS_API ts_output *ts_output_memory(ts_arena *arena);
TS_API const char *ts_output_bytes(ts_output *output, size_t *size);

// Writes never report: the first failure is kept for ts_output_check and the commit. A cairo write
// function is ts_output_write followed by `return CAIRO_STATUS_SUCCESS`.
TS_API void ts_output_write(ts_output *output, const void *bytes, size_t size);
TS_API void ts_output_text(ts_output *output, const char *text);
TS_API void ts_output_number(ts_output *output, uint64_t number);
TS_API void ts_output_printf(ts_output *output, const char *format, ...) TS_PRINTF(2, 3);

// The bytes written so far, before any compression.
uint64_t ts_output_size(const ts_output *output);

// Whether all went well so far, for a long job that should stop early.
TS_API bool ts_output_check(const ts_output *output, ts_error *error);

// Writes out the last bytes, but does not yet replace the file. For files that belong together,
// finish them all and then commit them all.
TS_API bool ts_output_finish(ts_output *output, ts_error *error);

// Finishes the output if need be, and puts it in the previous file's place.
TS_API bool ts_output_commit(ts_output *output, ts_error *error);

// Whether the path means standard output, as "-" and /dev/stdout do.
TS_API bool ts_path_is_stdout(const char *path);

#endif
