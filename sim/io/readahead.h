// The phases that a file has named so far, and the words of those that were read before their turn.
// Past a few megabytes the words go to a nameless file in TMPDIR, so that memory does not follow
// the size of the input. Errors give only the cause.
#ifndef TS_SIM_IO_READAHEAD_H
#define TS_SIM_IO_READAHEAD_H

#include "sim/base/vector.h"

typedef struct {
    uint32_t number;
    bool waiting; // its words are kept here
    uint32_t word_count;
    uint32_t line_count; // of a table
    uint32_t first_run, last_run;
} ts_readahead_entry;

typedef struct {
    uint64_t start;
    uint32_t count, next;
} ts_readahead_run;

typedef struct {
    ts_arena *arena;
    TS_VECTOR(ts_readahead_entry) entries; // in the file's order
    uint32_t *slots;                       // a hash table of entries, by number
    uint32_t slot_bits;
    TS_VECTOR(ts_readahead_run) runs;
    int descriptor;
    uint64_t spilled; // words in the file, which come before the recent ones
    ts_indices recent;
} ts_readahead;

ts_readahead *ts_readahead_new(ts_arena *arena);

// An entry lasts until the next is added.
ts_readahead_entry *ts_readahead_find(const ts_readahead *ahead, uint32_t number); // or NULL
ts_readahead_entry *ts_readahead_add(ts_readahead *ahead, uint32_t number);

// Appends to the entry's words.
bool ts_readahead_put(ts_readahead *ahead, ts_readahead_entry *entry, const ts_indices *words,
                      ts_error *error);
bool ts_readahead_take(ts_readahead *ahead, ts_readahead_entry *entry, ts_arena *arena,
                       ts_indices *words, ts_error *error);

#endif
