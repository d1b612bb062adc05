// Runs of words that are read on one tile and written on others. What a phase means and what its
// rows do are both put in this form, so that one model of memory serves both.
#ifndef TS_SIM_JUDGE_COPIES_H
#define TS_SIM_JUDGE_COPIES_H

#include "sim/base/vector.h"
#include "sim/capture/phase.h"

enum {
    TS_NOWHERE = 1 << 30, // stands for any address from here up
    // A run's pace is the log2 of the words that it moves in a cycle: 0, 1, or this. Two
    // words that move together must be aligned to their size.
    TS_AT_ONCE = 31,
};

// An address that differs between iterations: the offset, plus a base, plus a field of a patched
// row word.
typedef struct {
    uint64_t offset;
    const uint32_t *bases;   // for each iteration, or NULL
    const uint32_t *patched; // the row word for each iteration, or NULL
    uint32_t field_mask;     // the bits of that word which hold the field
    uint8_t field_shift;
    uint8_t field_bytes; // the field's unit
} ts_motion;

// The times of a run that does not move in every cycle. Its words go in beats. Beat b falls at
// (b / beat_count) * stride + offsets[b % beat_count], which never decreases with b. So a slot
// table is its period as the stride and a channel's slots as the offsets, and any list of times is
// one round of beats.
typedef struct {
    uint32_t beat_words, beat_count, stride;
    uint32_t first_word;     // of the rhythm, at which the run starts
    const uint32_t *offsets; // NULL if there is one beat in a round
} ts_rhythm;

// In reads and writes, `cycle` is that of the first word. `rhythm` is 0 for a run that keeps its
// pace, or else what ts_copies_add_rhythm gave, with a pace of 0.
typedef struct {
    uint32_t cycle, words;
    uint32_t address; // in iteration 0
    uint32_t motion;  // TS_NONE if the address stays
    uint32_t rhythm;
    uint16_t tile;
    uint8_t pace;
    uint8_t directions; // the fabric's own
} ts_read;

// No write moves between iterations, since neither destinations nor pointers do.
typedef struct {
    uint32_t cycle, words, address;
    uint32_t read, offset; // it holds that read's words from this one on
    uint32_t rhythm;
    uint8_t pace;
    bool lost; // its address is bad, so it changes no memory
} ts_write;

// A read of a word sees only the writes of earlier cycles.
typedef struct {
    uint32_t tile_count, iterations;
    // If this is false, one tile's reads are in order of time and never overlap in it, and so are
    // its writes, and no run has a rhythm. If it is true, they may come in any order.
    bool interleaved;
    TS_VECTOR(ts_rhythm) rhythms;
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
        uint32_t field = (motion->patched[iteration] & motion->field_mask) >> motion->field_shift;
        address += (uint64_t)field * motion->field_bytes;
    }
    return address;
}

static inline uint32_t ts_read_address(const ts_copies *copies, const ts_read *read,
                                       uint32_t iteration) {
    return read->motion == TS_NONE
               ? read->address
               : ts_saturate(ts_motion_address(&copies->motions.items[read->motion], iteration));
}

static inline uint64_t ts_rhythm_time(const ts_rhythm *rhythm, uint32_t word) {
    uint64_t beat = ((uint64_t)rhythm->first_word + word) / rhythm->beat_words;
    return beat / rhythm->beat_count * rhythm->stride +
           (rhythm->offsets ? rhythm->offsets[beat % rhythm->beat_count] : 0);
}

// How long after a run's first word another one moves.
static inline uint32_t ts_run_delay(const ts_copies *copies, uint32_t rhythm, uint32_t pace,
                                    uint32_t word) {
    if (rhythm == 0) {
        return word >> pace;
    }
    const ts_rhythm *own = &copies->rhythms.items[rhythm - 1];
    return (uint32_t)(ts_rhythm_time(own, word) - ts_rhythm_time(own, 0));
}

// The cycle in which a word of the run moves, counted from the run's start.
static inline uint32_t ts_read_cycle(const ts_copies *copies, const ts_read *read, uint32_t word) {
    return read->cycle + ts_run_delay(copies, read->rhythm, read->pace, word);
}

static inline uint32_t ts_write_cycle(const ts_copies *copies, const ts_write *write,
                                      uint32_t word) {
    return write->cycle + ts_run_delay(copies, write->rhythm, write->pace, word);
}

// The same for the word at an address.
static inline uint32_t ts_write_cycle_at(const ts_copies *copies, const ts_write *write,
                                         uint32_t address) {
    return ts_write_cycle(copies, write, (address - write->address) / TS_WORD_BYTES);
}

// Gives the number for a run's `rhythm`. Runs may share one.
static inline uint32_t ts_copies_add_rhythm(ts_arena *arena, ts_copies *copies, ts_rhythm rhythm) {
    *TS_PUSH(arena, &copies->rhythms) = rhythm;
    return copies->rhythms.count;
}

static inline bool ts_aligned(uint32_t address, uint32_t pace) {
    return (address & (pace == 1 ? 2 * TS_WORD_BYTES - 1 : TS_WORD_BYTES - 1)) == 0;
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
