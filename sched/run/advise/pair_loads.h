// What any two tiles would have to do in a phase, if they were partners.
//
// With spare receivers, every transfer of an even length at aligned addresses can go paired. A pair
// then takes a cycle for every two words that either tile receives, counting once those that both
// do, and a cycle for every two words that either sends. So its load depends on no other pair.
#ifndef TS_SCHED_RUN_ADVISE_PAIR_LOADS_H
#define TS_SCHED_RUN_ADVISE_PAIR_LOADS_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"

enum {
    TS_TOP_LEVEL = 255
};

typedef struct {
    // For tiles a and b, at [a * count + b]. TS_TOP_LEVEL is the phase's load with nothing paired.
    const uint8_t *levels;
    double level_cycles; // the program cycles that one level stands for
} ts_pair_loads;

// `count` is the phase's tiles, rounded up to whole pairs.
ts_pair_loads ts_pair_loads_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               uint32_t count);

// Whether the transfer could be paired if only its receivers were whole pairs.
bool ts_pairs_given_partners(const ts_phase *phase, const ts_transfer *transfer);

// The same loads, summed up for the partners that a phase has.
typedef struct {
    uint64_t delivered;
    uint64_t shared;                   // of those words, the ones that the partner receives too
    uint64_t most_received, most_sent; // by one pair, in words
} ts_pair_summary;

ts_pair_summary ts_pair_summary_of(ts_arena *arena, const ts_phase *phase);

#endif
