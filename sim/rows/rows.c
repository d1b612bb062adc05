#include "sim/rows/rows.h"

#include "sim/base/vector.h"

#include <string.h>

ts_rows ts_rows_copy(ts_arena *arena, const ts_rows *given, uint32_t tile_count) {
    ts_rows rows = {.phase = given->phase,
                    .tile_count = tile_count,
                    .tiles = TS_NEW(arena, ts_row, tile_count)};
    memcpy(rows.tiles, given->tiles, TS_MIN(tile_count, given->tile_count) * sizeof *rows.tiles);
    for (uint32_t tile = 0; tile < rows.tile_count; tile++) {
        ts_row *row = &rows.tiles[tile];
        row->words = TS_COPY(arena, uint32_t, row->words, row->word_count);
        row->outgoing_bases =
            TS_COPY(arena, uint32_t, row->outgoing_bases, row->outgoing_base_count);
        ts_patch *patches = TS_COPY(arena, ts_patch, row->patches, row->patch_count);
        for (uint32_t i = 0; i < row->patch_count; i++) {
            patches[i].values = TS_COPY(arena, uint32_t, patches[i].values, patches[i].value_count);
        }
        row->patches = patches;
    }
    return rows;
}

const uint32_t *ts_row_patched(ts_arena *arena, const ts_row *row, uint32_t iteration) {
    uint32_t *words = TS_COPY(arena, uint32_t, row->words, row->word_count);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        if (row->patches[i].word < row->word_count) {
            words[row->patches[i].word] = ts_patch_value(&row->patches[i], iteration);
        }
    }
    return words;
}

ts_row_sizes ts_rows_measure(const ts_rows *rows) {
    ts_row_sizes sizes = {0};
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        const ts_row *row = &rows->tiles[tile];
        sizes.max_row_bytes = TS_MAX(sizes.max_row_bytes, ts_row_bytes(row));
        sizes.total_row_bytes += ts_row_bytes(row);
        sizes.max_patch_words = TS_MAX(sizes.max_patch_words, row->patch_count);
    }
    return sizes;
}
