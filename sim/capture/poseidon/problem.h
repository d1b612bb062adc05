// What a slot-table problem asks for beyond its words. It is one phase, whose transfer k is one
// period's words of channel k, and its figure of merit is the period.
#ifndef TS_SIM_CAPTURE_POSEIDON_PROBLEM_H
#define TS_SIM_CAPTURE_POSEIDON_PROBLEM_H

#include "sim/capture/phase.h"

typedef struct {
    uint32_t bandwidth; // packets in a period
    uint32_t phits;     // of a packet
    bool configures;    // `reconfig` added it; such channels come last
} ts_channel;

typedef struct ts_channels {
    uint32_t count;
    const ts_channel *items;
} ts_channels;

// A phase that was cut or rewritten from a problem is an ordinary one.
static inline bool ts_is_tdm_problem(const ts_phase *phase) {
    return phase->channels && phase->channels->count == phase->transfer_count;
}

#endif
