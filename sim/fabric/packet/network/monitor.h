// Measures where a network's time goes: how long each link and port was busy or stalled, and for a
// trace also when, and which way each packet took.
#ifndef TS_SIM_FABRIC_PACKET_NETWORK_MONITOR_H
#define TS_SIM_FABRIC_PACKET_NETWORK_MONITOR_H

#include "sim/fabric/network_trace.h"
#include "sim/fabric/packet/network/network.h"

typedef struct ts_monitor ts_monitor;

// Attach it before the network runs. On the Wormhole, the first memories are the DRAM channels.
ts_monitor *ts_monitor_new(ts_network *network, bool for_trace);

// The hops of a packet that has just arrived, which last as long as the call to the client.
const ts_hop *ts_monitor_hops(const ts_monitor *monitor, const ts_packet *packet, uint32_t *count);

// For a network that has stopped. The second fills in a trace's `uses` and `first_use`.
const ts_carrier *ts_monitor_carriers(const ts_monitor *monitor, ts_arena *arena, uint32_t *count);
void ts_monitor_uses(ts_monitor *monitor, ts_arena *arena, uint32_t cycles,
                     ts_network_trace *trace);

// The cycles for which a memory was busy.
uint64_t ts_monitor_memory_cycles(const ts_monitor *monitor, uint32_t memory);

// Of an output port: "(1,2) to (2,2)".
const char *ts_port_name(ts_arena *arena, const ts_machine *machine, uint32_t port);

#endif
