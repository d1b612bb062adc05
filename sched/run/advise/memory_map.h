// What the phases of a capture read and write on each tile, and where that data is moved to.
#ifndef TS_SCHED_RUN_ADVISE_MEMORY_MAP_H
#define TS_SCHED_RUN_ADVISE_MEMORY_MAP_H

#include "sim/capture/reader.h"

typedef enum {
    TS_MOVE_OUT_OF_ELEMENT, // away from an element that the tile both reads and writes
    TS_MOVE_TO_ALIGN,       // to a multiple of 8, so that it can be paired
    TS_MOVE_ONTO_BASE,      // to where it follows the tile's outgoing base, and needs no patch
} ts_move_reason;

enum {
    TS_MOVE_REASONS = TS_MOVE_ONTO_BASE + 1
};

// A block is the least that can move: the bytes under accesses that overlap, in any phases. A
// buffer is the blocks that look like one array: neighbours that a phase uses alike, and the places
// of a Repeat source.
typedef struct {
    uint32_t start, bytes;
    uint32_t padded; // its bytes, and the gap up to the next block if that is of the same buffer
    uint32_t buffer; // the index of the buffer's first block
} ts_block;

typedef struct {
    uint32_t start, bytes;
    uint32_t phase; // an index into the capture
    uint32_t transfer;
    uint32_t block;
    bool writes;
} ts_block_access;

// Both lists go by tile, and then by address: tile t has blocks[first_block[t]] up to
// blocks[first_block[t + 1]]. Tiles and addresses are the original capture's.
typedef struct {
    const ts_machine *machine;
    const ts_capture *capture;
    const ts_block *blocks;
    const ts_block_access *accesses;
    const uint32_t *first_block, *first_access;
} ts_memory_map;

// Where a block is now. An array of these, by block, is a layout.
typedef struct {
    uint32_t start, padded;
    ts_move_reason reason; // if it has moved
} ts_block_place;

typedef struct {
    uint32_t start, end;
} ts_byte_range;

typedef TS_VECTOR(ts_byte_range) ts_byte_ranges;

ts_memory_map ts_memory_map_of(ts_arena *arena, const ts_machine *machine,
                               const ts_capture *capture);

// The layout in which nothing has moved.
ts_block_place *ts_layout_as_captured(ts_arena *arena, const ts_memory_map *map);

// The block of an address that the capture uses.
uint32_t ts_block_at(const ts_memory_map *map, uint32_t tile, uint32_t address);

static inline uint32_t ts_moved_address(const ts_memory_map *map, const ts_block_place *layout,
                                        uint32_t block, uint32_t address) {
    return address - map->blocks[block].start + layout[block].start;
}

// Where new data may go by default: above the host aperture, as far as the loader can fill.
ts_byte_range ts_usable_memory(const ts_machine *machine);

// The parts of `within` that none of `used` covers, in rising order.
ts_byte_ranges ts_ranges_between(ts_arena *arena, ts_byte_range within, const ts_byte_ranges *used);

#endif
