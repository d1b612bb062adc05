// The bytes of a file or of memory, with gzip or zstd undone. Errors give only the cause.
#ifndef TS_SIM_IO_UNPACK_H
#define TS_SIM_IO_UNPACK_H

#include "sim/io/input.h"

typedef struct ts_unpacker ts_unpacker;

// Reads from the descriptor, or from `memory` if that is negative.
bool ts_unpack_open(ts_arena *arena, int descriptor, ts_bytes memory, ts_unpacker **unpacker,
                    ts_error *error);

// Fills the buffer, unless the end comes first.
bool ts_unpack(ts_unpacker *unpacker, char *buffer, size_t capacity, size_t *size, ts_error *error);

double ts_unpack_fraction(const ts_unpacker *unpacker);

static inline bool ts_starts_with(ts_bytes text, const char *start, size_t size) {
    return text.size >= size && __builtin_memcmp(text.bytes, start, size) == 0;
}

static inline ts_bytes ts_bytes_after(ts_bytes text, size_t skipped) {
    return (ts_bytes){text.bytes + skipped, text.size - skipped};
}

#endif
