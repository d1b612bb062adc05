// The settings of several chips, their links and their host.
#ifndef TS_ISA_CHIPS_SETTINGS_H
#define TS_ISA_CHIPS_SETTINGS_H

#include "isa/api.h"

enum {
    TS_MAX_CHIPS = 16,
    TS_LINK_PACKET_WORDS = 256, // the most in one packet
    TS_HOST_BATCH_WORDS = 1024, // the most for each tile in one batch
};

// The chips stand in a ring. Tile t of chip c is tile c * tiles + t of the machine. A machine that
// is no IPU21 has zeroes here.
typedef struct {
    uint32_t count;
    uint32_t tiles;        // of each chip
    uint32_t link_bytes;   // a cycle, in each direction of a link
    uint32_t link_latency; // cycles for each hop
    uint32_t host_bytes;   // a cycle, for each chip
    uint32_t host_latency; // cycles for each of a batch's two handshakes
} ts_chips_settings;

#endif
