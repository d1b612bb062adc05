// Text from a file, standard input or memory. Gzip, zstd and UTF-16 are told by their first bytes
// and undone, and a byte-order mark is dropped, so that readers see plain UTF-8.
#ifndef TS_SIM_IO_INPUT_H
#define TS_SIM_IO_INPUT_H

#include "sim/base/arena.h"

typedef struct ts_input ts_input;

typedef struct {
    const char *bytes;
    size_t size;
} ts_bytes;

// "-" is standard input. The file is closed with the arena. Errors here and below name the file.
TS_API bool ts_input_open(ts_arena *arena, const char *path, ts_input **input, ts_error *error);

// The bytes must outlive the input.
TS_API bool ts_input_open_memory(ts_arena *arena, const char *name, ts_bytes content,
                                 ts_input **input, ts_error *error);

// The path, or "standard input".
TS_API const char *ts_input_name(const ts_input *input);

// How the text was saved: iconv's name for it ("UTF-16LE") if it was converted, "UTF-8" if that
// had a byte-order mark, and otherwise NULL.
const char *ts_input_encoding(const ts_input *input);

// The first 128 KiB or so, or all if there is less, for telling formats apart. Pages of white space
// before the text are left out. Use it before any read.
TS_API ts_bytes ts_input_start(const ts_input *input);

// Whether the text starts as JSON does.
TS_API bool ts_input_is_json(const ts_input *input);
bool ts_input_is_xml(const ts_input *input);

// The lines of white space that stand before the start, and that no read gives.
uint64_t ts_input_skipped_lines(const ts_input *input);

// Opens the same file again, from its start. Returns NULL for a pipe, standard input or memory.
ts_input *ts_input_reopen(ts_arena *arena, const ts_input *input);

// Gives the next bytes, which last until the next call. There are none at the end. Compressed data
// that is damaged or cut short is an error.
TS_API bool ts_input_read(ts_input *input, ts_bytes *chunk, ts_error *error);

// The share of the file that was read, or a negative number for a pipe.
TS_API double ts_input_fraction(const ts_input *input);

// Whether a path ends in the extension (".csv"), in any case, before any ".gz" or ".zst".
TS_API bool ts_path_has_extension(const char *path, const char *extension);

#endif
