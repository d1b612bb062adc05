// Each tile's storage under a choice of candidates, kept exact while the choice changes. Adding or
// removing a row takes no longer for all the others that share its slot.
//
// An option is a candidate, numbered through all the phases.
#ifndef TS_SCHED_RUN_PLAN_TILE_STORAGE_H
#define TS_SCHED_RUN_PLAN_TILE_STORAGE_H

#include "sched/run/plan/candidates.h"

// An option's row on one tile.
typedef struct {
    uint32_t own_bytes; // what it takes whatever else is chosen
    uint32_t variant; // TS_NONE if no other phase has a row of its shape; its slot is then its own
} ts_tile_storage_entry;

typedef struct {
    uint32_t shape;
    uint32_t users;       // chosen options that have this row
    uint32_t first_value; // it has one for each of its shape's columns
} ts_tile_storage_variant;

// The words of a shape that differ between its variants in the same way.
typedef struct {
    uint32_t words;
    // Over the variants in use. Those agree exactly if their variance is zero.
    uint64_t sum, squares;
} ts_tile_storage_column;

typedef struct {
    uint32_t slot_bytes;
    uint32_t first_column, column_count;
    uint32_t variants;      // in use
    uint32_t patched_words; // of their slot, if they share one
    uint64_t bytes;         // that they take
} ts_tile_storage_shape;

typedef struct {
    uint32_t phase_count, tile_count, option_count;
    uint32_t *first_option; // by phase, and one more
    uint32_t *phase_of;     // by option
    uint64_t *cycles;       // by option, times its phase's runs
    // By option: equal for options with a large row of one shape, or else TS_NONE. Such options
    // are cheap together and dear alone.
    uint32_t *kin;
    ts_tile_storage_entry *entries; // by option * tile_count + tile
    TS_VECTOR(ts_tile_storage_variant) variants;
    TS_VECTOR(ts_tile_storage_shape) shapes;
    TS_VECTOR(ts_tile_storage_column) columns;
    TS_VECTOR(int32_t) values;

    int64_t *bytes; // by tile
    uint64_t work;  // a count of small steps, by which searches stop
} ts_tile_storage;

// Starts with nothing chosen.
ts_tile_storage ts_tile_storage_new(ts_arena *arena, const ts_workload *workload,
                                    const ts_menu *menus, bool sharing);

// `sign` is 1 to add an option's row, and -1 to take it away.
void ts_tile_storage_change_tile(ts_tile_storage *storage, uint32_t option, uint32_t tile,
                                 int sign);
void ts_tile_storage_change(ts_tile_storage *storage, uint32_t option, int sign);

// The bytes that adding a row would add.
int64_t ts_tile_storage_price(ts_tile_storage *storage, uint32_t option, uint32_t tile);

// The first of the tiles that hold the most.
uint32_t ts_tile_storage_fullest(const ts_tile_storage *storage);

static inline const ts_tile_storage_entry *
ts_tile_storage_entry_of(const ts_tile_storage *storage, uint32_t option, uint32_t tile) {
    return &storage->entries[(size_t)option * storage->tile_count + tile];
}

// The words that a chosen option writes into its shared slot before each run.
static inline uint32_t ts_tile_storage_patched_words(const ts_tile_storage *storage,
                                                     uint32_t option, uint32_t tile) {
    uint32_t variant = ts_tile_storage_entry_of(storage, option, tile)->variant;
    return variant == TS_NONE
               ? 0
               : storage->shapes.items[storage->variants.items[variant].shape].patched_words;
}

#endif
