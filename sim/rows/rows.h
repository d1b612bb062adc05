// The rows of one phase: all that the simulator knows of a schedule.
#ifndef TS_SIM_ROWS_ROWS_H
#define TS_SIM_ROWS_ROWS_H

#include "sim/base/arena.h"

// Replaces one word of a row before the barrier.
typedef struct {
    uint32_t word;
    uint32_t value_count; // 1, or one for each iteration
    const uint32_t *values;
} ts_patch;

// A zeroed row is that of a tile which is not listed: it is idle, as if it held `return` alone.
typedef struct {
    bool listed;
    bool has_address;
    uint32_t address; // where the row is stored
    uint32_t incoming_base;
    uint32_t word_count;
    uint32_t outgoing_base_count; // 0 for a base of zero, 1, or one for each iteration
    uint32_t patch_count;
    const uint32_t *words;
    const uint32_t *outgoing_bases;
    const ts_patch *patches;
} ts_row;

typedef struct {
    uint32_t phase;
    uint32_t tile_count;
    ts_row *tiles;            // by logical number
    bool tile_count_inferred; // the file did not state it, so it may be too low
} ts_rows;

typedef struct {
    uint32_t max_row_bytes;
    uint64_t total_row_bytes;
    uint32_t max_patch_words;
} ts_row_sizes;

static inline uint32_t ts_row_bytes(const ts_row *row) {
    return 4 * (row->listed ? row->word_count : 1);
}

static inline uint32_t ts_outgoing_base(const ts_row *row, uint32_t iteration) {
    if (row->outgoing_base_count == 0) {
        return 0;
    }
    return row->outgoing_bases[row->outgoing_base_count > 1 ? iteration : 0];
}

static inline uint32_t ts_patch_value(const ts_patch *patch, uint32_t iteration) {
    return patch->values[patch->value_count > 1 ? iteration : 0];
}

// A copy that shares no memory, for that many tiles. Added tiles are idle.
TS_API ts_rows ts_rows_copy(ts_arena *arena, const ts_rows *given, uint32_t tile_count);

// A copy of the row's words, with an iteration's patches in place.
TS_API const uint32_t *ts_row_patched(ts_arena *arena, const ts_row *row, uint32_t iteration);

TS_API ts_row_sizes ts_rows_measure(const ts_rows *rows);

#endif
