#include "sim/rows/rows.h"

#include "sim/base/vector.h"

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
