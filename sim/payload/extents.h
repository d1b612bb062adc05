// Sets of bytes on tiles.
#ifndef TS_SIM_PAYLOAD_EXTENTS_H
#define TS_SIM_PAYLOAD_EXTENTS_H

#include "sim/base/vector.h"

typedef struct {
    uint32_t tile, start, end;
} ts_extent;

typedef TS_VECTOR(ts_extent) ts_extents;

// Orders bytes by tile, then address.
static inline uint64_t ts_byte_key(uint32_t tile, uint32_t address) {
    return (uint64_t)tile << 32 | address;
}

// It is empty if its start is not before its end.
static inline ts_extent ts_extent_within(ts_extent extent, uint32_t start, uint32_t end) {
    return (ts_extent){extent.tile, TS_MAX(extent.start, start), TS_MIN(extent.end, end)};
}

static inline uint32_t ts_little_word(const uint8_t bytes[4]) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// An empty extent is left out.
void ts_extents_add(ts_arena *arena, ts_extents *extents, ts_extent extent);

// Sorts the extents, and joins those that touch.
void ts_extents_join(ts_arena *arena, ts_extents *extents);

#endif
