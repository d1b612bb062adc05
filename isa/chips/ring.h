// The ring of chips, and its cuts. A *cut* parts a run of neighbouring chips from the rest.
// Whatever must leave that run has only the links at its two ends, or the one link between two
// chips.
#ifndef TS_ISA_CHIPS_RING_H
#define TS_ISA_CHIPS_RING_H

#include "isa/description.h"

// A bit for each chip.
typedef uint32_t ts_chip_set;

static inline uint32_t ts_chip_of(const ts_machine *machine, uint32_t tile) {
    return tile / machine->chips.tiles;
}

// The hops from one chip to another by way of higher numbers.
static inline uint32_t ts_hops_ahead(const ts_machine *machine, uint32_t from, uint32_t to) {
    return to >= from ? to - from : to + machine->chips.count - from;
}

// The same chips, with bit k for the one that is k hops ahead of `from`.
static inline ts_chip_set ts_chips_seen_from(const ts_machine *machine, uint32_t from,
                                             ts_chip_set chips) {
    uint32_t count = machine->chips.count;
    return (chips | chips << count) >> from & ((1U << count) - 1);
}

// The hops from a chip to the farthest of some others, each by its shorter way.
uint32_t ts_farthest_hops(const ts_machine *machine, uint32_t from, ts_chip_set chips);

// The cycles in which something of so many bytes a cycle moves the words.
static inline uint64_t ts_cycles_to_move(uint64_t words, uint64_t bytes_a_cycle) {
    return (words * TS_WORD_BYTES + bytes_a_cycle - 1) / bytes_a_cycle;
}

// Traffic between chips, in a form from which every cut can be read. Start with zeroes.
typedef struct {
    uint64_t sent[TS_MAX_CHIPS];
    // By source: the words that need none of the chips from so many hops ahead to so many, but do
    // need those on both sides of them (or come from there).
    uint64_t skipping[TS_MAX_CHIPS][TS_MAX_CHIPS][TS_MAX_CHIPS];
} ts_ring_traffic;

void ts_ring_traffic_add(const ts_machine *machine, ts_ring_traffic *traffic, uint32_t source,
                         ts_chip_set receivers, uint64_t words);

typedef struct {
    uint32_t first_chip, last_chip; // of the run, which may wrap round
    uint64_t words;                 // that leave it; a multicast counts once
    uint64_t cycles;                // until the last of them can have arrived
} ts_ring_cut;

// All zeroes if nothing leaves any chip.
ts_ring_cut ts_busiest_cut(const ts_machine *machine, const ts_ring_traffic *traffic);

#endif
