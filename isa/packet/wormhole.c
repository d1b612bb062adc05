#include "isa/packet/wormhole.h"

// W is a worker, E Ethernet, and . anything else. A small letter is a DRAM channel. On the chip the
// address picks one of a group's two channels. Traces have no addresses, but tt-metal reaches each
// channel through a tile of its own. A group's third tile counts towards its first channel.
static const char map[TS_WORMHOLE_HEIGHT][TS_WORMHOLE_WIDTH + 1] = {
    "aEEEEeEEEE", "aWWWWeWWWW", ".WWWWgWWWW", ".WWWWiWWWW", ".WWWWiWWWW", "cWWWWkWWWW",
    "cEEEEkEEEE", "dWWWWlWWWW", ".WWWWjWWWW", ".WWWWhWWWW", ".WWWWgWWWW", "bWWWWfWWWW",
};

static char letter_of(uint32_t tile) {
    return map[tile / TS_WORMHOLE_WIDTH][tile % TS_WORMHOLE_WIDTH];
}

const char *ts_wormhole_role(uint32_t tile) {
    char letter = letter_of(tile);
    return letter == 'W' ? NULL : letter == 'E' ? "Ethernet" : letter == '.' ? "other" : "DRAM";
}

uint32_t ts_dram_channel(uint32_t tile) {
    return letter_of(tile) >= 'a' ? (uint32_t)(letter_of(tile) - 'a') : TS_NONE;
}

uint32_t ts_dram_tile(uint32_t channel) {
    static const uint8_t tiles[TS_DRAM_CHANNELS] = {10, 110, 50, 70, 15, 115,
                                                    25, 95,  35, 85, 55, 75};
    return tiles[channel];
}

bool ts_multicast_reaches(const ts_rectangle *area, uint32_t sender, uint32_t tile) {
    return tile != sender && letter_of(tile) == 'W' &&
           ts_rectangle_spans(area, 0, tile % TS_WORMHOLE_WIDTH) &&
           ts_rectangle_spans(area, 1, tile / TS_WORMHOLE_WIDTH);
}
