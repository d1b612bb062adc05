// Seeded random phases for property tests.
#ifndef TESTS_TWIN_RANDOM_PHASE_H
#define TESTS_TWIN_RANDOM_PHASE_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"

// A small valid phase, numbered 0. The seed also picks the mix: pairing, multicast, loopback,
// forwarding, overwrites, Repeat with sources that do and do not move together, 1-word transfers,
// transfers that cross elements, odd tile counts, and tiles from all over the die.
ts_phase random_phase(ts_arena *arena, const ts_machine *machine, uint64_t seed);

// An IPU21 with random latency, write guard, pairing and element sizes.
const ts_machine *random_ipu21(ts_arena *arena, uint64_t seed);

#endif
