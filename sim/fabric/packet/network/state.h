// The network's state, for the files of this folder.
//
// Each stage of a router is a loop over a list of the VCs that are at that stage in all routers, so
// an idle router costs nothing. Flits have no records: a VC counts them, and links its packets.
#ifndef TS_SIM_FABRIC_PACKET_NETWORK_STATE_H
#define TS_SIM_FABRIC_PACKET_NETWORK_STATE_H

#include "sim/fabric/packet/network/network.h"

// A port's number is (router + 1) * TS_PORT_STRIDE + its kind, and a VC's is its port's number
// shifted left by vc_bits, plus its own. So 0 is no port and no VC, and the records at 0 are
// dummies that spare the loops some tests. The same holds for packet 0.
enum {
    TS_PORT_SOURCE = TS_ROUTER_PORTS, // the output of the source, which feeds input TS_PORT_LOCAL
    // Two inputs, by axis, take copies of the multicast flits that leave along that axis. They have
    // no limit, so a branch that is held up never stalls its trunk.
    TS_PORT_BRANCH,
    TS_PORT_STRIDE = 8,
    TS_SLEEP_SLOTS = 1024,
    TS_LOOKAHEAD = 8, // items of a list, for prefetching
};

typedef struct {
    uint32_t flits;  // in its queue
    uint32_t left;   // flits of the front packet that have yet to leave
    uint32_t output; // the VC that the front packet owns, or VC 0 of the port that it waits for
    uint32_t front, back; // packets, which are linked as soon as they own the way here
    uint32_t allowed;     // the VCs that the front packet may take
    uint32_t next_waiter; // for the same port
    uint8_t pointer;      // iSLIP's, over output VCs
    bool active;          // the front packet owns an output VC
    bool branches;
} ts_input_vc;

typedef struct {
    uint32_t owner;  // an input VC
    uint16_t used;   // credits that are out
    uint8_t pointer; // iSLIP's, over input VCs
} ts_output_vc;

// Both the input and the output of that number.
typedef struct {
    uint32_t downstream;    // the port that its flits enter; the sink's is itself, for the credits
    uint32_t upstream;      // the port that its credits return to
    uint32_t owned, barred; // output VCs that cannot be granted
    uint32_t waiters;       // the first input VC that waits for one of them
    uint16_t pooled;        // credits that are out beyond each VC's first
    uint16_t best_grant;    // the rank of this input's in this cycle; 0 is none
    uint8_t requests;       // the inputs that ask for this output in this cycle
    uint8_t grant_pointer, accept_pointer, vc_pointer;
    bool contested; // it is in that list
} ts_router_port;

typedef struct {
    uint32_t packet, left; // flits that have yet to leave
    uint32_t router;
    uint32_t wakes, next_sleeper; // the latter is a feed + 1, or 0
    uint8_t vc;                   // the last that it used
    bool awake;                   // or asleep until a known cycle
} ts_feed;

// It has room for all that it can ever hold, and for one more. Past its end it has stale items,
// which are safe to prefetch by.
typedef struct {
    uint32_t *first, *end;
} ts_number_list;

// What falls due in a cycle.
typedef struct {
    ts_number_list flits;   // input VCs
    ts_number_list credits; // output VCs
    ts_number_list tails;   // a router and a packet for each that reaches its sink
} ts_due;

struct ts_network {
    ts_arena *arena;
    const ts_machine *machine;
    ts_packet_settings settings;
    ts_network_client client;
    struct ts_monitor *monitor; // or NULL
    uint32_t router_count, vc_bits;

    uint32_t now;
    uint32_t last_motion; // the last cycle in which anything happened
    uint64_t ejected;

    ts_router_port *ports;
    ts_input_vc *inputs;
    ts_output_vc *outputs;
    ts_packet *packets;
    uint32_t packet_count, packet_capacity, free_packets;

    ts_due *wheel; // by cycle & wheel_mask
    uint32_t wheel_mask;
    ts_number_list heads;     // input VCs to route in this cycle
    ts_number_list routed;    // those of the cycle before
    ts_number_list contested; // output ports at which a VC may be granted
    ts_number_list crowded;   // those of them that have several waiters
    ts_number_list grants;    // pairs of an input VC and the output VCs that have granted it
    ts_number_list ready;     // input VCs that have a flit, an output VC and a credit
    ts_number_list winners,
        finished;    // of the switch in this cycle, and those of them that sent a tail
    uint16_t *ranks; // beside `ready`

    ts_feed *feeds;
    uint32_t *sent_before;               // by router: the cycle after its source's last flit
    ts_number_list sending, served;      // feeds
    uint32_t sleepers[TS_SLEEP_SLOTS];   // by cycle of waking: the first feed + 1, or 0
    uint64_t *memory_free, *memory_busy; // in ticks
};

static inline uint32_t ts_port_number(uint32_t router, uint32_t kind) {
    return (router + 1) * TS_PORT_STRIDE + kind;
}

static inline uint32_t ts_port_router(uint32_t port) {
    return port / TS_PORT_STRIDE - 1;
}

static inline ts_due *ts_due_in(const ts_network *network, uint32_t cycles) {
    return &network->wheel[(network->now + cycles) & network->wheel_mask];
}

// Adds an item only if the condition holds, with no branch: none of these could be predicted.
static inline uint32_t *ts_add_if(uint32_t *end, uint32_t item, bool condition) {
    *end = item;
    return end + condition;
}

// The same for a choice, which a compiler may turn into a branch if it is written with `?`.
static inline uint32_t ts_pick(bool condition, uint32_t if_so, uint32_t if_not) {
    return if_not ^ ((if_so ^ if_not) & -(uint32_t)condition);
}

// The first member of a set that is not empty, counting round from `start`, which is at most 32.
static inline uint32_t ts_next_in_turn(uint32_t set, uint32_t start) {
    uint64_t twice = (uint64_t)set << 32 | set;
    return (start + (uint32_t)__builtin_ctzll(twice >> start)) % 32;
}

// Whether the buffer behind an output VC that has a credit also has room in its pool.
static inline bool ts_pool_has_room(const ts_network *network, uint32_t vc) {
    return network->outputs[vc].used == 0 ||
           network->ports[vc >> network->vc_bits].pooled < network->settings.pool_flits;
}

// Adds a port to the contested ones if it has waiters, and returns that list's new end.
static inline uint32_t *ts_contest(ts_router_port *port, uint32_t number, uint32_t *contested) {
    contested = ts_add_if(contested, number, !port->contested & (port->waiters != 0));
    port->contested |= port->waiters != 0;
    return contested;
}

// The input VC that takes the copies of the flits that leave by an output VC.
static inline uint32_t ts_branch_vc(const ts_network *network, uint32_t output) {
    uint32_t kind = (output >> network->vc_bits) % TS_PORT_STRIDE;
    return output + ((TS_PORT_BRANCH + kind / 2 - kind) << network->vc_bits);
}

uint32_t ts_new_packet(ts_network *network, const ts_packet *packet);

// Puts a packet at the back of the input VC that its flits will enter.
static inline void ts_enqueue(ts_packet *packets, ts_input_vc *input, uint32_t packet) {
    bool is_empty = input->front == 0;
    packets[ts_pick(is_empty, 0, input->back)].next = packet;
    input->front |= ts_pick(is_empty, packet, 0);
    input->back = packet;
}

// The steps of a cycle, in their order.
void ts_deliver(ts_network *network);      // switch.c
void ts_run_feeds(ts_network *network);    // feeds.c
void ts_run_switches(ts_network *network); // switch.c
void ts_allocate_vcs(ts_network *network); // allocation.c

// The next cycle in which a sleeping feed wakes, or TS_NONE.
uint32_t ts_next_waking(const ts_network *network);

// What the steps tell a monitor.
void ts_monitor_cycle(ts_network *network);
void ts_monitor_arrivals(ts_network *network, ts_number_list vcs);
void ts_monitor_injection(ts_network *network, const ts_feed *feed);
void ts_monitor_blocked_feed(ts_network *network, const ts_feed *feed);
void ts_monitor_winners(ts_network *network);
void ts_monitor_routed(ts_network *network);
void ts_monitor_branch(ts_network *network, uint32_t trunk, uint32_t branch);

#endif
