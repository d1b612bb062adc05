// Reads a row from start to end, and follows what each instruction does with memory.
#ifndef TS_SCHED_ANALYSIS_ROW_ACCESSES_H
#define TS_SCHED_ANALYSIS_ROW_ACCESSES_H

#include "sim/base/arena.h"
#include "sim/rows/walk.h"

typedef enum {
    TS_MEMORY_NONE,
    TS_MEMORY_SETS_BASE,   // chooses what later addresses are counted from
    TS_MEMORY_OWN_ADDRESS, // loads the cursor from its address field
    TS_MEMORY_CURSOR,      // goes on from where the last send stopped
} ts_memory_use;

// How an instruction bears on what the tile reads. What it writes is up to the pointer control.
ts_memory_use ts_memory_use_of(ts_op op);

// Where the cursor was last loaded, and how far it has gone since.
typedef struct {
    uint32_t word; // of the instruction that loaded it; TS_NONE before the first
    uint32_t item_bytes;
    bool on_base;  // the row's outgoing base was in force, and not zero
    bool unproven; // a sendoff has added a delta, whose unit is not known
    uint64_t bytes;
} ts_cursor;

typedef struct {
    ts_walk at;
    const ts_patch **patches; // by word, or NULL if the row has none
    uint32_t sctl;            // with which the instruction sends, or 0 if it sends nothing
    ts_cursor cursor;         // at its first item

    bool on_base;
} ts_access_walk;

ts_access_walk ts_access_walk_start(ts_arena *arena, const ts_row *row);

// Goes to the next instruction. It stops where ts_walk_next does.
bool ts_access_walk_next(ts_access_walk *walk);

// Bytes that the current instruction reads.
static inline uint32_t ts_access_walk_bytes(const ts_access_walk *walk) {
    return walk->sctl ? walk->at.instruction.cycles * (walk->sctl & TS_SCTL_PAIRED ? 8 : 4) : 0;
}

static inline const ts_patch *ts_access_walk_patch(const ts_access_walk *walk, uint32_t word) {
    return walk->patches ? walk->patches[word] : NULL;
}

// Whether a base or a patch may make a loaded cursor differ between iterations.
bool ts_cursor_may_move(const ts_access_walk *walk, const ts_cursor *cursor);

// The byte address of a loaded cursor.
uint64_t ts_cursor_address(const ts_access_walk *walk, const ts_cursor *cursor, uint32_t iteration);

#endif
