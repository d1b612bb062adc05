// Seeded random numbers (SplitMix64), the same on every platform.
#ifndef TS_SIM_BASE_RANDOM_H
#define TS_SIM_BASE_RANDOM_H

#include "isa/api.h"

typedef struct {
    uint64_t state; // start it at the seed
} ts_random;

static inline uint64_t ts_random_next(ts_random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

// From 0 to limit - 1.
static inline uint32_t ts_random_below(ts_random *random, uint32_t limit) {
    return (uint32_t)((ts_random_next(random) >> 32) * limit >> 32);
}

#endif
