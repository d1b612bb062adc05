// Building a network, and the loop over its cycles.
#include "sim/fabric/packet/network/state.h"

#include <string.h>

enum {
    CACHE_LINE = 64
};

// Zeroed records that do not straddle cache lines.
static void *new_aligned(ts_arena *arena, size_t count, size_t size) {
    char *bytes = ts_alloc(arena, count + CACHE_LINE, size);
    return bytes + (CACHE_LINE - (uintptr_t)bytes % CACHE_LINE) % CACHE_LINE;
}

static ts_number_list new_list(ts_arena *arena, size_t most) {
    uint32_t *items = TS_NEW(arena, uint32_t, most + 1 + 2 * TS_LOOKAHEAD);
    return (ts_number_list){items, items};
}

static void join_routers(ts_network *network) {
    uint32_t tiles = network->machine->tile_count;
    for (uint32_t router = 0; router < network->router_count; router++) {
        ts_router_port *ports = &network->ports[ts_port_number(router, 0)];
        uint32_t tile = router % tiles;
        for (uint32_t kind = 0; kind < TS_PORT_LOCAL; kind++) {
            uint32_t beyond = router - tile + ts_tile_beyond(&network->machine->grid, tile, kind);
            ports[kind].downstream = ports[kind].upstream = ts_port_number(beyond, kind ^ 1);
        }
        ports[TS_PORT_LOCAL].downstream = ts_port_number(router, TS_PORT_LOCAL);
        ports[TS_PORT_LOCAL].upstream = ts_port_number(router, TS_PORT_SOURCE);
        ports[TS_PORT_SOURCE].downstream = ts_port_number(router, TS_PORT_LOCAL);
    }
}

static uint32_t longest_delay(const ts_packet_settings *settings) {
    uint32_t flits = TS_MAX(settings->injection_delay, settings->link_delay);
    uint32_t credits = TS_MAX(settings->source_credit_delay, settings->credit_delay);
    uint32_t sink = settings->ejection_delay + settings->sink_credit_delay;
    uint32_t longer = TS_MAX(flits, credits);
    return TS_MAX(longer, sink);
}

static void make_lists(ts_network *network, size_t port_count, size_t vc_count) {
    ts_arena *arena = network->arena;
    while (network->wheel_mask < longest_delay(&network->settings)) {
        network->wheel_mask = 2 * network->wheel_mask + 1;
    }
    network->wheel = TS_NEW(arena, ts_due, network->wheel_mask + 1);
    for (uint32_t i = 0; i <= network->wheel_mask; i++) {
        // Each of a router's four links can also bring a flit for a branch.
        network->wheel[i] = (ts_due){new_list(arena, port_count + network->router_count),
                                     new_list(arena, port_count),
                                     new_list(arena, 2 * (size_t)network->router_count + 1)};
    }
    network->heads = new_list(arena, vc_count);
    network->routed = new_list(arena, vc_count);
    network->ready = new_list(arena, vc_count);
    network->ranks = TS_NEW_RAW(arena, uint16_t, vc_count);
    network->contested = new_list(arena, port_count);
    network->crowded = new_list(arena, port_count);
    network->grants = new_list(arena, 2 * vc_count + 1);
    network->winners = new_list(arena, port_count);
    network->finished = new_list(arena, port_count);
}

static void make_feeds(ts_network *network) {
    ts_arena *arena = network->arena;
    uint32_t count = network->router_count * network->client.feeds_per_router;
    network->feeds = TS_NEW(arena, ts_feed, count);
    for (uint32_t i = 0; i < count; i++) {
        network->feeds[i] =
            (ts_feed){.router = i / network->client.feeds_per_router, .vc = TS_MAX_VCS - 1};
    }
    network->sent_before = TS_NEW(arena, uint32_t, network->router_count);
    network->sending = new_list(arena, count);
    network->served = new_list(arena, count);
    network->memory_free = TS_NEW(arena, uint64_t, network->client.memory_count);
    network->memory_busy = TS_NEW(arena, uint64_t, network->client.memory_count);
}

ts_network *ts_network_new(ts_arena *arena, const ts_machine *machine, ts_network_client client) {
    ts_network *network = TS_NEW(arena, ts_network, 1);
    network->arena = arena;
    network->machine = machine;
    network->settings = machine->packet;
    network->client = client;
    network->router_count = machine->tile_count * ts_plane_count(&machine->packet);
    while (1U << network->vc_bits < machine->packet.vcs) {
        network->vc_bits++;
    }
    size_t port_count = ts_port_number(network->router_count, 0);
    size_t vc_count = port_count << network->vc_bits;
    network->ports = new_aligned(arena, port_count, sizeof(ts_router_port));
    network->inputs = new_aligned(arena, vc_count, sizeof(ts_input_vc));
    network->outputs = new_aligned(arena, vc_count, sizeof(ts_output_vc));
    network->packet_count = 1;
    network->packet_capacity = 4 * network->router_count;
    network->packets = new_aligned(arena, network->packet_capacity, sizeof(ts_packet));
    join_routers(network);
    make_lists(network, port_count, vc_count);
    make_feeds(network);
    return network;
}

uint32_t ts_new_packet(ts_network *network, const ts_packet *packet) {
    uint32_t index = network->free_packets;
    if (index) {
        network->free_packets = network->packets[index].next;
    } else {
        index = network->packet_count++;
    }
    if (index == network->packet_capacity) {
        network->packet_capacity *= 2;
        network->packets =
            memcpy(new_aligned(network->arena, network->packet_capacity, sizeof *packet),
                   network->packets, index * sizeof *packet);
    }
    network->packets[index] = *packet;
    network->packets[index].leg = 0;
    network->packets[index].hops = 0;
    return index;
}

void ts_network_bar_sink(ts_network *network, uint32_t router, uint32_t vcs) {
    uint32_t port = ts_port_number(router, TS_PORT_LOCAL);
    network->ports[port].barred = vcs;
    network->contested.end = ts_contest(&network->ports[port], port, network->contested.end);
}

bool ts_network_run(ts_network *network, uint32_t end) {
    uint32_t patience = longest_delay(&network->settings);
    for (; network->now < end; network->now++) {
        if (network->now > network->last_motion + patience) { // so nothing is on its way
            uint32_t waking = ts_next_waking(network);
            if (waking == TS_NONE) {
                return false;
            }
            network->now = network->last_motion = waking;
            if (waking >= end) {
                break;
            }
        }
        if (network->monitor) {
            ts_monitor_cycle(network);
        }
        ts_deliver(network);
        ts_run_feeds(network);
        ts_run_switches(network);
        ts_allocate_vcs(network);
    }
    return true;
}

uint32_t ts_network_now(const ts_network *network) {
    return network->now;
}

uint64_t ts_network_ejected(const ts_network *network) {
    return network->ejected;
}
