// The IPU21 as a part of a machine description: its constants, tiles and settings.
#ifndef TS_ISA_IPU21_CHIP_H
#define TS_ISA_IPU21_CHIP_H

#include "isa/api.h"

enum {
    TS_MAX_TILES = 1472,     // of one IPU21. For any machine, see TS_TILE_LIMIT.
    TS_WRITE_GUARD = 5,      // the default of write_guard
    TS_MIN_SENDING_ROW = 6,  // cycles that a row lasts at least, if it sends
    TS_ROW_ALIGNMENT = 8,    // bytes
    TS_FETCH_LOOKAHEAD = 64, // bytes that the tile fetches past a row's end
    TS_MAX_EXTRA_LATENCY = 400,
    TS_MAX_WRITE_GUARD = 100,
};

// The size of an item: what a lane moves in one cycle.
typedef enum {
    TS_ORDINARY, // 32 bits
    TS_PAIRED,   // 64 bits, on the sender's lane and its partner's
} ts_width;

typedef struct {
    uint16_t physical;
    uint8_t x, y, half, u, v; // place on the die
    // The terms of a route that depend on one end only; see ts_route_between.
    int16_t send_position, send_bias[2];
    int16_t receive_position, receive_bias;
    int16_t write_delay;
} ts_tile;

typedef struct {
    uint32_t extra_latency;    // added to every tile's write_delay
    uint32_t write_guard;      // an element cannot be read for this many cycles after a write
    uint32_t pairing;          // 0 if items cannot be paired
    uint32_t element_bytes[2]; // by region
} ts_ipu21_settings;

#endif
