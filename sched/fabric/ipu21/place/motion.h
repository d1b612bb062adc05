// How each source follows its Repeat addresses.
#ifndef TS_SCHED_FABRIC_IPU21_PLACE_MOTION_H
#define TS_SCHED_FABRIC_IPU21_PLACE_MOTION_H

#include "sched/meaning/form.h"

typedef enum {
    TS_FIXED,   // sent under a base of zero
    TS_RIDING,  // moves with most of its tile's moving sources, on the outgoing base
    TS_PATCHED, // moves in its own way: sent under a base of zero, and patched
} ts_source_motion;

typedef struct {
    const uint32_t *addresses; // of a source that rides on it, by iteration; NULL if none moves
    uint32_t iteration;        // where the base is zero
} ts_base;

typedef struct {
    const uint8_t *of_transfer; // a ts_source_motion each
    const ts_base *bases;       // by tile
    bool any_patched;
} ts_motions;

// The bases are those of the original phase, so that a form's pieces, read back from a timing file,
// need the same base switches.
ts_motions ts_motions_find(ts_arena *arena, const ts_form *form);

// What a send's address field must name, in bytes. For a patched source that is iteration 0's.
static inline uint32_t ts_address_from_base(const ts_motions *motions, const ts_phase *phase,
                                            uint32_t t) {
    const ts_transfer *transfer = &phase->transfers[t];
    bool rides = motions->of_transfer[t] == TS_RIDING;
    return ts_source_address(phase, transfer,
                             rides ? motions->bases[transfer->source].iteration : 0);
}

#endif
