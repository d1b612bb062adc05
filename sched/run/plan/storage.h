// What rows take on a tile. The search and the layout both count with these.
#ifndef TS_SCHED_RUN_PLAN_STORAGE_H
#define TS_SCHED_RUN_PLAN_STORAGE_H

#include "isa/machine.h"
#include "sim/rows/rows.h"

static inline uint64_t ts_row_aligned(uint64_t bytes) {
    return (bytes + TS_ROW_ALIGNMENT - 1) / TS_ROW_ALIGNMENT * TS_ROW_ALIGNMENT;
}

static inline uint32_t ts_slot_bytes(const ts_row *row) {
    return (uint32_t)ts_row_aligned(ts_row_bytes(row));
}

// The row's bases and its Repeat patches, each of which is a word's index and then its values.
// They belong to one phase, and are never shared.
static inline uint64_t ts_repeat_table_bytes(const ts_row *row) {
    uint64_t words = row->outgoing_base_count + (row->incoming_base != 0);
    for (uint32_t i = 0; i < row->patch_count; i++) {
        words += 1 + row->patches[i].value_count;
    }
    return TS_WORD_BYTES * words;
}

// Of a row that shares nothing.
static inline uint64_t ts_row_storage(const ts_row *row) {
    return ts_slot_bytes(row) + ts_repeat_table_bytes(row);
}

// What turns a slot into any of `variants` different rows: the indices of the words in which they
// differ, and each variant's values for those words.
static inline uint64_t ts_sharing_table_bytes(uint32_t variants, uint32_t differing_words) {
    return (uint64_t)TS_WORD_BYTES * differing_words * (1 + variants);
}

// Whether one patched slot is smaller than a slot for each variant.
static inline bool ts_sharing_pays(uint32_t slot_bytes, uint32_t variants,
                                   uint32_t differing_words) {
    return slot_bytes + ts_sharing_table_bytes(variants, differing_words) <
           (uint64_t)slot_bytes * variants;
}

#endif
