// What a phase means, whatever way its words take: which writes last to the end, and where their
// words lay before the phase (their origin). Lower bounds and rewritten phases both start here.
#ifndef TS_SCHED_MEANING_MEANING_H
#define TS_SCHED_MEANING_MEANING_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"

// Consecutive words of a transfer's source that also lay together at their origin.
typedef struct {
    uint32_t transfer, offset, words;
    uint32_t root, root_offset; // the transfer that read them at their origin; TS_NONE if unknown
    uint32_t via; // the destination that brought them to this sender, or TS_NONE at the origin
    uint32_t intact_until; // no transfer before this one overwrites the origin; or TS_NONE
} ts_origin_run;

// Words of a transfer that nothing overwrites on one of its destinations.
typedef struct {
    uint32_t destination; // its index in the phase
    uint32_t offset, words;
} ts_delivery;

// It describes iteration 0.
typedef struct {
    const ts_phase *phase;
    // Transfer t has runs[first_run[t]] up to runs[first_run[t + 1]], by offset.
    const uint32_t *first_run;
    const ts_origin_run *runs;
    // Likewise, by destination and then by offset.
    const uint32_t *first_delivery;
    const ts_delivery *deliveries;
    // Origins are followed with work in proportion to the phase. Past that, runs have no root.
    bool complete;
    bool independent; // no write meets another access
    bool steady;      // no moving source meets a write, so all iterations have this form
} ts_meaning;

ts_meaning ts_meaning_find(ts_arena *arena, const ts_machine *machine, const ts_phase *phase);

static inline uint32_t ts_origin_tile(const ts_phase *phase, const ts_origin_run *run) {
    return phase->transfers[run->root].source;
}

static inline uint32_t ts_origin_address(const ts_phase *phase, const ts_origin_run *run,
                                         uint32_t iteration) {
    return ts_source_address(phase, &phase->transfers[run->root], iteration) +
           run->root_offset * TS_WORD_BYTES;
}

#endif
