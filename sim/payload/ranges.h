// Sets of bytes on tiles.
#ifndef TS_SIM_PAYLOAD_RANGES_H
#define TS_SIM_PAYLOAD_RANGES_H

#include "sim/base/vector.h"

typedef struct {
    uint32_t tile, start, end;
} ts_range;

typedef TS_VECTOR(ts_range) ts_ranges;

// Orders bytes by tile, then address.
static inline uint64_t ts_byte_key(uint32_t tile, uint32_t address) {
    return (uint64_t)tile << 32 | address;
}

// It is empty if its start is not before its end.
static inline ts_range ts_range_within(ts_range range, uint32_t start, uint32_t end) {
    return (ts_range){range.tile, TS_MAX(range.start, start), TS_MIN(range.end, end)};
}

static inline uint32_t ts_little_word(const uint8_t bytes[4]) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

// An empty range is left out.
void ts_ranges_add(ts_arena *arena, ts_ranges *ranges, ts_range range);

// Sorts the ranges, and joins those that touch.
void ts_ranges_join(ts_arena *arena, ts_ranges *ranges);

#endif
