// The way of a packet through a grid of routers, and the virtual channels (VCs) that it may use.
#ifndef TS_ISA_PACKET_ROUTING_H
#define TS_ISA_PACKET_ROUTING_H

#include "isa/machine.h"

// A router's ports. A flit that leaves by port p enters the neighbour by port p ^ 1.
enum {
    TS_PORT_X_UP,
    TS_PORT_X_DOWN,
    TS_PORT_Y_UP,
    TS_PORT_Y_DOWN,
    TS_PORT_LOCAL,
    TS_ROUTER_PORTS,
};

// X(name, function): the values of the setting `routing`.
#define TS_ROUTINGS(X) X("x-first", route_x_first) X("y-first", route_y_first)

// The kinds of packet that the Wormhole keeps on VCs of their own.
typedef enum {
    TS_CLASS_REQUEST,
    // A multicast's trunk, its branches and the copies that tiles take on their way each feed the
    // next. If they shared a VC, one could hold it while the one that feeds it waited for it.
    TS_CLASS_TRUNK,
    TS_CLASS_BRANCH,
    TS_CLASS_COPY,
    TS_CLASS_RESPONSE,
} ts_packet_class;

// What a route depends on.
typedef struct {
    uint32_t source, destination; // tiles
    uint8_t positive[2];          // by axis: whether to go up where both ways round are as long
    uint8_t plane;
    uint8_t packet_class; // a ts_packet_class
    uint8_t request_vc;   // 0 to 3: the one VC that a request keeps to
} ts_journey;

// Routers in a row that a packet leaves by the same port, on any of the same VCs.
typedef struct {
    uint32_t hops : 16, port : 4, first_vc : 6, vc_count : 6;
} ts_leg;

enum {
    TS_MAX_LEGS = 5 // two on each axis, if it has a dateline, and the one to the sink
};

typedef struct {
    ts_leg entry;             // only its VCs count: those from the source into its router
    ts_leg legs[TS_MAX_LEGS]; // up to the one with TS_PORT_LOCAL
    uint32_t links;           // between routers
} ts_packet_route;

static inline uint32_t ts_leg_vcs(ts_leg leg) {
    return (uint32_t)(((1ULL << leg.vc_count) - 1) << leg.first_vc);
}

void ts_route_packet(const ts_machine *machine, const ts_journey *journey, ts_packet_route *route);

// The tile that a port leads to, as if the grid wrapped.
uint32_t ts_tile_beyond(const ts_grid *grid, uint32_t tile, uint32_t port);

// Cycles from the head's leaving its source to the tail's arrival, on an empty network.
uint32_t ts_unloaded_latency(const ts_packet_settings *settings, uint32_t links, uint32_t flits);

#endif
