// Runs of words that are read on one tile and written on others. What a phase means and what its
// rows do are both put in this form, so that one model of memory serves both.
#ifndef TS_SIM_ENGINE_COPIES_H
#define TS_SIM_ENGINE_COPIES_H

#include "isa/instruction.h"
#include "sim/base/vector.h"
#include "sim/capture/phase.h"

enum {
    TS_NOWHERE = 1 << 30, // stands for any address from here up
    // A run's pace is the log2 of the words that it moves in a cycle: a ts_width, or this.
    TS_AT_ONCE = 31,
};

// An address that differs between iterations: the sum of these parts.
typedef struct {
    uint64_t offset;
    const uint32_t *bases;   // for each iteration, or NULL
    const uint32_t *patched; // an instruction with an address field for each iteration, or NULL
    uint32_t item_bytes;     // the unit of that field
} ts_motion;

typedef struct {
    uint32_t cycle, words;
    uint32_t address; // in iteration 0
    uint32_t motion;  // TS_NONE if the address stays
    uint16_t tile;
    uint8_t pace, directions;
} ts_read;

// No write moves between iterations, since neither destinations nor pointers do.
typedef struct {
    uint32_t cycle, words, address;
    uint32_t read, offset; // it holds that read's words from this one on
    uint8_t pace;
    bool lost; // its address is bad, so it changes no memory
} ts_write;

// One tile's reads are in order of time, as are its writes. A read sees only the writes of earlier
// cycles.
typedef struct {
    uint32_t tile_count, iterations;
    TS_VECTOR(ts_read) reads;
    TS_VECTOR(ts_motion) motions;
    TS_VECTOR(ts_write) writes; // tile after tile
    uint32_t *first_write;      // tile_count + 1
} ts_copies;

// Words of a run, counted from its start.
typedef struct {
    uint32_t first, end;
} ts_part;

static inline uint32_t ts_saturate(uint64_t address) {
    return address < TS_NOWHERE ? (uint32_t)address : TS_NOWHERE;
}

static inline uint32_t ts_word_address(uint32_t address, uint32_t offset) {
    return ts_saturate(address + (uint64_t)TS_WORD_BYTES * offset);
}

static inline uint64_t ts_motion_address(const ts_motion *motion, uint32_t iteration) {
    uint64_t address = motion->offset + (motion->bases ? motion->bases[iteration] : 0);
    if (motion->patched) {
        uint32_t field = (motion->patched[iteration] & TS_ADDRESS_FIELD) >> TS_ADDRESS_SHIFT;
        address += (uint64_t)field * motion->item_bytes;
    }
    return address;
}

static inline uint32_t ts_read_address(const ts_copies *copies, const ts_read *read,
                                       uint32_t iteration) {
    return read->motion == TS_NONE
               ? read->address
               : ts_saturate(ts_motion_address(&copies->motions.items[read->motion], iteration));
}

static inline bool ts_aligned(uint32_t address, uint32_t pace) {
    return (address & (pace == TS_PAIRED ? 2 * TS_WORD_BYTES - 1 : TS_WORD_BYTES - 1)) == 0;
}

// The part of a run that reaches memory: none of it, if its items are not aligned.
static inline ts_part ts_accessible(const ts_machine *machine, uint32_t address, uint32_t words,
                                    uint32_t pace) {
    uint32_t start = ts_memory_start(machine);
    uint32_t end = ts_memory_end(machine);
    if (!ts_aligned(address, pace) || address >= end) {
        return (ts_part){0, 0};
    }
    uint32_t first = address < start ? (start - address) / TS_WORD_BYTES : 0;
    return first < words ? (ts_part){first, TS_MIN(words, (end - address) / TS_WORD_BYTES)}
                         : (ts_part){0, 0};
}

// What a phase means: read k is transfer k, which is read and written at once in cycle k.
ts_copies ts_copies_meant(ts_arena *arena, const ts_phase *phase, uint32_t tile_count);

#endif
