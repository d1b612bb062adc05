// Reads of words that the phase itself has written, traced back to their roots.
#ifndef TS_SIM_JUDGE_FORWARDING_H
#define TS_SIM_JUDGE_FORWARDING_H

#include "sim/judge/memory.h"

// Finds the reads that overlap a write in any iteration, and follows them in iteration 0. Returns
// NULL if there are none, which the functions below take too.
ts_forwarding *ts_forwarding_find(ts_arena *arena, const ts_memory *memory, ts_span_map *map);

// Whether such a read moves, so that roots differ between iterations.
bool ts_roots_move(const ts_forwarding *forwarding);

void ts_forwarding_follow(ts_forwarding *forwarding, uint32_t iteration);

// Whether the read may take written words.
bool ts_forwards(const ts_forwarding *forwarding, uint32_t read);

// Whether it may, and takes what its place holds at the end, since no write there comes later.
bool ts_reads_final(const ts_forwarding *forwarding, uint32_t read);

ts_slice ts_forwarded_root(const ts_forwarding *forwarding, ts_slice slice);

// The root of a slice's first word, and of as many after it as share it.
static inline ts_slice ts_root(const ts_forwarding *forwarding, ts_slice slice) {
    return forwarding ? ts_forwarded_root(forwarding, slice) : slice;
}

#endif
