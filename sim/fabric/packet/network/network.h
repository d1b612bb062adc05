// A grid of input-queued wormhole routers with virtual channels (VCs) and credits, flit by flit.
// It knows nothing of rows or words: a client makes the packets, and hears when they arrive.
//
// Router r is that of tile r % tile_count on plane r / tile_count. Its source has one or more
// feeds, which each send packet after packet and take turns on the one link into the router.
#ifndef TS_SIM_FABRIC_PACKET_NETWORK_NETWORK_H
#define TS_SIM_FABRIC_PACKET_NETWORK_NETWORK_H

#include "isa/packet/routing.h"
#include "sim/base/string_builder.h"

enum {
    TS_TICKS = 1024 // in a cycle, for rates that are not whole flits
};

typedef struct {
    // The client sets these.
    ts_packet_route route;
    uint32_t flits;
    uint32_t created;   // the first cycle in which it may leave
    uint32_t tag, part; // the client's own
    // If flit_ticks is not 0, each flit after the header keeps a memory busy for that long.
    uint32_t flit_ticks;
    uint16_t memory;
    bool branches; // it is a multicast

    uint8_t leg;   // of the route, at which its head is
    uint16_t hops; // that it has made on that leg
    uint32_t sent; // the cycle in which its head left
    uint32_t next; // the packet behind it in the VC that holds its tail
} ts_packet;

// The functions may wake feeds and bar sinks. The packets that they are given last only for the
// call.
typedef struct {
    void *context;
    uint32_t feeds_per_router; // feed f belongs to router f / feeds_per_router
    // Memory m may be one of several ways into a shared memory, shared[m]; otherwise that is
    // TS_NONE. A flit that keeps it busy then also keeps the shared one busy, for shared_ticks.
    uint32_t memory_count, shared_ticks;
    const uint32_t *shared;
    // Fills in a feed's next packet, which is zeroed. After false, the feed rests until it is
    // woken.
    bool (*next)(void *context, uint32_t feed, ts_packet *packet);
    void (*left)(void *context, uint32_t feed, const ts_packet *packet); // its tail; optional
    void (*arrived)(void *context, uint32_t router, const ts_packet *packet);
    // Whether a multicast that leaves a router by this port also starts a branch there. `branch`
    // starts as a copy of it, and needs a route from this router on. Optional, and only for the
    // Wormhole.
    bool (*branch)(void *context, uint32_t router, uint32_t port, ts_packet *branch);
} ts_network_client;

typedef struct ts_network ts_network;

// It starts in cycle 0, with all feeds at rest.
ts_network *ts_network_new(ts_arena *arena, const ts_machine *machine, ts_network_client client);

void ts_network_wake(ts_network *network, uint32_t feed);

// Keeps new packets off these VCs of a router's sink, until it is called with others.
void ts_network_bar_sink(ts_network *network, uint32_t router, uint32_t vcs);

// Occupies a memory from a cycle on, or as soon after as it is free. Gives the cycle after that.
uint64_t ts_network_use_memory(ts_network *network, uint32_t memory, uint32_t cycle,
                               uint64_t ticks);

// Runs the cycles before `end`, and may skip idle ones after them. Returns false if it stopped
// because nothing can ever move again.
bool ts_network_run(ts_network *network, uint32_t end);

uint32_t ts_network_now(const ts_network *network);

// The flits that have left for a sink, which they reach ejection_delay cycles later.
uint64_t ts_network_ejected(const ts_network *network);

// Whether some packets wait for each other in a circle. If so, this names the links and VCs that
// they hold, and gives a tile among them. It is for a network that has stopped.
bool ts_network_deadlock(const ts_network *network, ts_string_builder *text, uint32_t *tile);

#endif
