// The part of a trace that lies between the tiles: what each link and port carried when, and the
// way of each packet.
#ifndef TS_SIM_FABRIC_NETWORK_TRACE_H
#define TS_SIM_FABRIC_NETWORK_TRACE_H

#include "isa/api.h"

typedef enum {
    TS_CARRIER_LINK,      // from one router to the next
    TS_CARRIER_INJECTION, // from a tile into its router
    TS_CARRIER_EJECTION,
    TS_CARRIER_MEMORY,    // a DRAM channel, drawn at the tile `from`
    TS_CARRIER_CHIP_LINK, // `from` and `to` are chips
    TS_CARRIER_HOST,      // `from` or `to` is a chip, and the other is TS_NONE
} ts_carrier_kind;

// A carrier is anything that moves words and can be busy: it gets a track on the timeline.
typedef struct {
    ts_carrier_kind kind;
    uint32_t from, to; // tiles
    uint32_t plane;    // which of several networks on one grid
    const char *name;  // "(1,2) to (2,2)"
    uint64_t busy;     // cycles of the whole phase in which it moved something
    uint64_t stalled;  // cycles in which something waited for it, and it moved nothing
} ts_carrier;

// A carrier is busy from `cycle` to `end` - 1, in `busy` of those cycles. With a period, this comes
// again in each of `repeats` periods in all.
typedef struct {
    uint32_t cycle, end, busy, stalled;
    uint32_t packet; // TS_NONE where the use sums up several
    uint32_t repeats;
} ts_carrier_use;

typedef struct {
    uint32_t carrier;
    uint32_t cycle; // in which the packet's head takes it
} ts_hop;

typedef struct {
    uint32_t source, tile;
    uint32_t send;                   // index into the trace's sends, or TS_NONE if it has no data
    uint32_t length;                 // in flits or phits
    uint32_t created, sent, arrived; // ready to go, head injected, tail ejected
    uint32_t unloaded;               // what arrived - sent would be on an empty network
    uint32_t first_hop, hop_count;   // with its ports
} ts_trace_packet;

// A stretch of a phase that runs in steps.
typedef struct {
    const char *name; // "sync", "exchange", "link", "host"
    uint32_t cycle, end;
} ts_trace_step;

typedef struct ts_network_trace {
    uint32_t period; // of a slot table, whose packets are listed for one period; otherwise 0
    uint32_t carrier_count, packet_count, step_count;
    const ts_carrier *carriers;
    // Carrier c's uses are uses[first_use[c]] up to uses[first_use[c + 1]], by rising `cycle`.
    const ts_carrier_use *uses;
    const uint32_t *first_use;
    const ts_trace_packet *packets; // a large phase may list only some
    const ts_hop *hops;
    const ts_trace_step *steps;
    const char *const *tile_roles; // optional, by tile: "DRAM", "Ethernet", or NULL for a worker
} ts_network_trace;

#endif
