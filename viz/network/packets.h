// Finding the packet that the user points at, and following it.
#ifndef TS_VIZ_NETWORK_PACKETS_H
#define TS_VIZ_NETWORK_PACKETS_H

#include "sim/fabric/network_trace.h"

// Each gives TS_NONE if the trace lists no such packet.

// Of those that carry words of a send to a tile (or to any, for TS_NONE), the nearest to a cycle.
// Under a slot table, any packet of the channel from `source` does.
uint32_t ts_packet_of_send(const ts_network_trace *trace, uint32_t send, uint32_t source,
                           uint32_t tile, uint32_t cycle);

// The one whose head took a carrier last, by a cycle; or else the first to take it.
uint32_t ts_packet_on_carrier(const ts_network_trace *trace, uint32_t carrier, uint32_t cycle);

// The one that took longest from leaving its tile to arriving.
uint32_t ts_slowest_packet(const ts_network_trace *trace);

// A slot table sends a packet in every period. This is what to add to its cycles for the last time
// that it is sent by `cycle`, and 0 on other networks.
uint32_t ts_packet_shift(const ts_network_trace *trace, const ts_trace_packet *packet,
                         uint32_t cycle);

// Where a packet's latency went, in cycles.
typedef struct {
    uint32_t queueing;   // from being ready to leaving its tile
    uint32_t hops;       // what it would take on an empty network
    uint32_t contention; // the rest
} ts_latency;

ts_latency ts_packet_latency(const ts_trace_packet *packet);

#endif
