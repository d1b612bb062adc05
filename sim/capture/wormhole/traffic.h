// What the readers of tt-npe's two formats share.
#ifndef TS_SIM_CAPTURE_WORMHOLE_TRAFFIC_H
#define TS_SIM_CAPTURE_WORMHOLE_TRAFFIC_H

#include "sim/base/vector.h"
#include "sim/capture/foreign.h"
#include "sim/capture/wormhole/recording.h"

// A transfer that has no addresses yet.
typedef struct {
    uint64_t time, bytes;
    uint32_t source, tile; // a multicast has no `tile`
    ts_recorded_transfer recorded;
} ts_noc_transfer;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const char *file;
    bool keeps_local; // a core's transfers to itself
    double scale;     // of all sizes
    TS_VECTOR(ts_noc_transfer) transfers;
} ts_noc_traffic;

// The places on an axis.
static inline uint32_t ts_wormhole_side(uint32_t axis) {
    return axis ? TS_WORMHOLE_HEIGHT : TS_WORMHOLE_WIDTH;
}

// Takes two corners, as x, y, x, y, in either order.
ts_rectangle ts_rectangle_between(const uint64_t corners[4]);

// Makes a valid phase of the transfers, in order of time, and empties the list. Cycle 0 is at
// `zero`. `finishes` is as in ts_recording. The error leaves out the file.
bool ts_noc_phase(ts_noc_traffic *traffic, uint32_t number, uint64_t zero, const uint32_t *finishes,
                  ts_phase *phase, ts_error *error);

// The errors name the file.
bool ts_read_noc_trace(ts_noc_traffic *traffic, ts_input *input, ts_capture *capture,
                       ts_error *error);
bool ts_read_noc_workload(ts_noc_traffic *traffic, ts_input *input, ts_capture *capture,
                          ts_error *error);

#endif
