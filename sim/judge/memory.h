// Memory after a set of copies, as spans that name their origin.
//
// Which write a word ends with is the same in every iteration, so spans are worked out once. A
// word's origin is then found through its *root*: the read that first took it from initial memory,
// before any forwarding. Only the root's address has to be looked up for each iteration.
#ifndef TS_SIM_JUDGE_MEMORY_H
#define TS_SIM_JUDGE_MEMORY_H

#include "sim/base/search.h"
#include "sim/judge/copies.h"
#include "sim/judge/span_map.h"
#include "sim/judge/verdict.h"

// What is left of a write at the end.
typedef struct {
    uint32_t address, words, write;
} ts_span;

// Consecutive words of a read.
typedef struct {
    uint32_t read, offset, words;
} ts_slice;

typedef struct ts_forwarding ts_forwarding;

typedef struct {
    const ts_machine *machine;
    const ts_copies *copies;
    TS_VECTOR(ts_span) spans;      // by tile, then address
    uint32_t *first_span;          // tile_count + 1
    ts_elements *written_elements; // a set for each tile
    ts_forwarding *forwarding;     // NULL if no read ever meets a write
} ts_memory;

// Written words that lay side by side before the phase too.
typedef struct {
    uint32_t words;
    ts_origin origin; // of the first; its address is TS_NONE after a misaligned read
    uint32_t write;
} ts_content;

// The copies and the map must outlive the memory, which is left in iteration 0.
ts_memory ts_memory_after(ts_arena *arena, const ts_machine *machine, const ts_copies *copies,
                          ts_span_map *map);

// Follows forwarding in this iteration from now on. It costs nothing unless roots move.
void ts_memory_select(ts_memory *memory, uint32_t iteration);

// The tile's first span that ends after the address, or the index after its last.
uint32_t ts_memory_find(const ts_memory *memory, uint32_t tile, uint32_t address);

// What a span holds from an address in it on, in the iteration that is selected.
ts_content ts_memory_content(const ts_memory *memory, const ts_span *span, uint32_t address,
                             uint32_t iteration);

// The same for any one word. One that was not written has its own origin and no write.
ts_content ts_memory_word(const ts_memory *memory, uint32_t tile, uint32_t address,
                          uint32_t iteration);

static inline uint32_t ts_span_end(const ts_span *span) {
    return span->address + TS_WORD_BYTES * span->words;
}

// The words that a write holds from an address in it on.
static inline ts_slice ts_write_slice(const ts_write *write, uint32_t address, uint32_t words) {
    return (ts_slice){write->read, write->offset + (address - write->address) / TS_WORD_BYTES,
                      words};
}

static inline ts_origin ts_slice_origin(const ts_copies *copies, ts_slice root,
                                        uint32_t iteration) {
    const ts_read *read = &copies->reads.items[root.read];
    uint32_t address = ts_read_address(copies, read, iteration);
    return (ts_origin){read->tile, ts_aligned(address, read->pace)
                                       ? ts_word_address(address, root.offset)
                                       : TS_NONE};
}

#endif
