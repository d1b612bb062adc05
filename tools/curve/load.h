// One run of a packet network under synthetic load. It measures the packets that are created in a
// window of time, and goes on until they have arrived.
#ifndef TOOLS_CURVE_LOAD_H
#define TOOLS_CURVE_LOAD_H

#include "tools/curve/pattern.h"

typedef struct {
    const ts_machine *machine;
    curve_pattern pattern;
    uint32_t flits;          // in a packet
    uint32_t warmup, cycles; // before the window, and in it
    uint64_t seed;
} curve_load;

enum {
    CURVE_PERCENTILES = 3,
    CURVE_SATURATION = 3, // a network is saturated at this many times its empty latency
};

extern const uint32_t curve_percentiles[CURVE_PERCENTILES];

// Rates are in flits for each tile and cycle. Latencies run from a packet's creation to its tail's
// arrival.
typedef struct {
    double rate, accepted;
    uint64_t packets; // that were measured and have arrived
    double latency, unloaded;
    double queueing, contention; // with `unloaded`, these add up to the latency
    uint32_t percentiles[CURVE_PERCENTILES], slowest;
    bool saturated;
    // It was stopped far past saturation. The latency is then what the packets had reached so far,
    // and its parts and percentiles are unknown.
    bool cut_short;
    const char *deadlock; // the circle of waits, or NULL
} curve_point;

curve_point curve_run(ts_arena *arena, const curve_load *load, double rate);

#endif
