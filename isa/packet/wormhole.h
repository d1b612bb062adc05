// What stands where on the grid of Tenstorrent's Wormhole.
#ifndef TS_ISA_PACKET_WORMHOLE_H
#define TS_ISA_PACKET_WORMHOLE_H

#include "isa/presets.h"

enum {
    TS_WORMHOLE_WIDTH = 10,
    TS_WORMHOLE_HEIGHT = 12,
    TS_WORMHOLE_TILES = TS_WORMHOLE_WIDTH * TS_WORMHOLE_HEIGHT,
    TS_DRAM_CHANNELS = 12,
    TS_DEFAULT_REQUEST_VC = 1,
};

const ts_preset *ts_wormhole_preset(void);

// "DRAM", "Ethernet" or "other", or NULL for a worker.
const char *ts_wormhole_role(uint32_t tile);

// The DRAM channel behind a tile, or TS_NONE.
uint32_t ts_dram_channel(uint32_t tile);

// The tile through which tt-metal reaches a channel.
uint32_t ts_dram_tile(uint32_t channel);

// The tiles from one corner to the other, going up on both axes and round the edges if need be.
typedef struct {
    uint8_t first[2], last[2]; // by axis
} ts_rectangle;

static inline bool ts_rectangle_spans(const ts_rectangle *area, uint32_t axis, uint32_t at) {
    uint32_t first = area->first[axis];
    uint32_t last = area->last[axis];
    return first <= last ? first <= at && at <= last : first <= at || at <= last;
}

// A multicast reaches the workers in its rectangle, except for its sender.
bool ts_multicast_reaches(const ts_rectangle *area, uint32_t sender, uint32_t tile);

#endif
