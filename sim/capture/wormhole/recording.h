// What a Wormhole trace says of a phase beyond its words and their issue times.
#ifndef TS_SIM_CAPTURE_WORMHOLE_RECORDING_H
#define TS_SIM_CAPTURE_WORMHOLE_RECORDING_H

#include "isa/packet/wormhole.h"

typedef enum {
    TS_RECORDED_READ, // its receiver issues it
    TS_RECORDED_WRITE,
    TS_RECORDED_MULTICAST,
} ts_recorded_kind;

typedef struct {
    ts_recorded_kind kind;
    uint8_t plane, request_vc;
    bool acknowledged;
    ts_rectangle area; // of a multicast
} ts_recorded_transfer;

typedef struct ts_recording {
    const ts_recorded_transfer *transfers;
    // By tile: the cycle in which its cores saw that all they had issued was done, or 0. This is
    // what was measured, so it is only ever compared with the simulation's result.
    const uint32_t *finishes;
} ts_recording;

#endif
