#include "viz/network/packets.h"

#include "sim/base/vector.h"

// How long before `cycle` something began. What begins later counts as further back than all that.
static uint64_t age(const ts_network_trace *trace, uint32_t began, uint32_t cycle) {
    if (began > cycle) {
        return (uint64_t)UINT32_MAX + began - cycle;
    }
    return trace->period > 0 ? (cycle - began) % trace->period : cycle - began;
}

uint32_t ts_packet_of_send(const ts_network_trace *trace, uint32_t send, uint32_t source,
                           uint32_t tile, uint32_t cycle) {
    uint32_t found = TS_NONE;
    for (uint32_t i = 0; i < trace->packet_count; i++) {
        const ts_trace_packet *packet = &trace->packets[i];
        bool carries = trace->period > 0 ? packet->source == source : packet->send == send;
        if (carries && (tile == TS_NONE || packet->tile == tile) &&
            (found == TS_NONE ||
             age(trace, packet->sent, cycle) < age(trace, trace->packets[found].sent, cycle))) {
            found = i;
        }
    }
    return found;
}

uint32_t ts_packet_on_carrier(const ts_network_trace *trace, uint32_t carrier, uint32_t cycle) {
    uint32_t found = TS_NONE;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < trace->packet_count; i++) {
        const ts_hop *hops = &trace->hops[trace->packets[i].first_hop];
        for (uint32_t hop = 0; hop < trace->packets[i].hop_count; hop++) {
            if (hops[hop].carrier == carrier && age(trace, hops[hop].cycle, cycle) < least) {
                least = age(trace, hops[hop].cycle, cycle);
                found = i;
            }
        }
    }
    return found;
}

uint32_t ts_slowest_packet(const ts_network_trace *trace) {
    uint32_t found = TS_NONE;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < trace->packet_count; i++) {
        ts_latency latency = ts_packet_latency(&trace->packets[i]);
        uint32_t cycles = latency.hops + latency.contention;
        if (found == TS_NONE || cycles > longest) {
            found = i;
            longest = cycles;
        }
    }
    return found;
}

uint32_t ts_packet_shift(const ts_network_trace *trace, const ts_trace_packet *packet,
                         uint32_t cycle) {
    return trace->period > 0 && cycle > packet->sent
               ? (cycle - packet->sent) / trace->period * trace->period
               : 0;
}

ts_latency ts_packet_latency(const ts_trace_packet *packet) {
    // In a deadlock, a packet may never leave or arrive.
    bool left = packet->sent != TS_NONE && packet->sent >= packet->created;
    bool arrived = left && packet->arrived != TS_NONE && packet->arrived >= packet->sent;
    uint32_t flight = arrived ? packet->arrived - packet->sent : 0;
    uint32_t hops = TS_MIN(packet->unloaded, flight);
    return (ts_latency){left ? packet->sent - packet->created : 0, hops, flight - hops};
}
