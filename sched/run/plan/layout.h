// Where a program's rows lie on each tile, and what that takes.
#ifndef TS_SCHED_RUN_PLAN_LAYOUT_H
#define TS_SCHED_RUN_PLAN_LAYOUT_H

#include "sim/base/vector.h"
#include "sim/program/workload.h"
#include "sim/rows/rows.h"

// A place for a row, used by one phase or several.
typedef struct {
    uint32_t address; // TS_NONE on a tile that has no room
    uint32_t word_count;
    uint32_t bytes;    // with the padding
    ts_indices phases; // the numbers of those that use it
    uint32_t variants;
    // The words in which the variants differ. Each phase writes its own before each run.
    ts_indices patched_words;
} ts_slot;

// The parts sum to the total.
typedef struct {
    uint64_t rows, padding;
    uint64_t sharing_tables, repeat_tables;
    uint64_t total;
} ts_storage;

typedef struct {
    TS_VECTOR(ts_slot) slots;
    uint32_t *slot_of; // by phase
    uint32_t shapes;
    ts_storage storage;
    uint64_t unshared_bytes; // what a slot for each phase would take
    bool placed;             // region 0 has room, and all has an address
    uint32_t tables_address; // of the tables, one after another; TS_NONE if there are none
} ts_tile_layout;

typedef struct {
    bool sharing;
    // A tile that stays within this many bytes takes separate copies in place of patched slots.
    uint64_t copies_within;
} ts_layout_options;

// Takes rows that do not fail for each phase, and gives a layout for each tile.
TS_API const ts_tile_layout *ts_layout_make(ts_arena *arena, const ts_machine *machine,
                                            const ts_workload *workload, const ts_rows *rows,
                                            ts_layout_options options);

// A copy of its own is written once, and a patched slot before every run. With more runs of a phase
// than this, the copy takes fewer words written. The slot must have patched words.
static inline uint32_t ts_slot_break_even(const ts_slot *slot) {
    return slot->word_count / slot->patched_words.count;
}

#endif
