// The settings of a packet network. isa/packet/machine.c says what each one means.
#ifndef TS_ISA_PACKET_SETTINGS_H
#define TS_ISA_PACKET_SETTINGS_H

#include "isa/api.h"

enum {
    TS_MAX_VCS = 32,        // virtual channels on a link
    TS_MAX_LINK_DELAY = 60, // of a flit or a credit
};

// Which of two networks on one grid carries a transfer.
typedef enum {
    TS_NOC_RECORDED, // the one that a trace names, and otherwise NoC 0
    TS_NOC_0,
    TS_NOC_1,
    TS_NOC_OTHER,
} ts_noc_choice;

typedef struct {
    uint32_t vcs, buffer_flits;
    uint32_t flit_bytes, packet_flits, header_flits;
    uint32_t routing; // an index into TS_ROUTINGS
    uint32_t seed;
    uint32_t injection_delay, link_delay, ejection_delay;
    uint32_t credit_delay, source_credit_delay, sink_credit_delay;

    // Tenstorrent's Wormhole has two one-way tori, reads, acknowledged writes and multicast. On
    // other machines all of the following are 0.
    bool is_wormhole;
    uint32_t noc; // a ts_noc_choice
    uint32_t pool_flits;
    uint32_t dateline[2]; // by axis
    uint32_t issue_rate, issue_latency, ack_latency;
    uint32_t target_queue;
    uint32_t memory_rate, read_rate, write_rate, dram_read_rate,
        dram_write_rate; // bytes in 100 cycles
    uint32_t dram_latency;
} ts_packet_settings;

static inline uint32_t ts_flit_words(const ts_packet_settings *settings) {
    return settings->flit_bytes / 4;
}

// A plane is one of the separate networks on a grid.
static inline uint32_t ts_plane_count(const ts_packet_settings *settings) {
    return settings->is_wormhole ? 2 : 1;
}

#endif
