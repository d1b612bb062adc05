// What a router does once for each packet: it routes the head, gives it an output VC by one round
// of iSLIP, and takes that back after the tail. An input asks only for the VCs of one port, so each
// port is allocated by itself, and only in a cycle after something has changed there.
#include "sim/fabric/packet/network/state.h"

// Pointers count round a router's VCs by these numbers, which leave gaps but keep the order.
static uint8_t place_in_router(uint32_t vc, uint32_t bits) {
    return (uint8_t)((vc >> bits) % TS_PORT_STRIDE * TS_MAX_VCS + (vc & ((1U << bits) - 1)));
}

static void start_branch(ts_network *network, ts_input_vc *input) {
    uint32_t port = input->output >> network->vc_bits;
    ts_packet copy = network->packets.items[input->front];
    input->branches = port % TS_PORT_STRIDE != TS_PORT_LOCAL &&
                      network->client.branch(network->client.context, ts_port_router(port),
                                             port % TS_PORT_STRIDE, &copy);
    if (input->branches) {
        uint32_t branch = ts_new_packet(network, &copy);
        ts_enqueue(network, ts_branch_vc(network, input->output), branch);
        if (network->monitor) {
            ts_monitor_branch(network, input->front, branch);
        }
    }
}

// The input VC takes the first of the VCs that are granted to it, counting round from its pointer.
static inline void accept(ts_network *network, uint32_t vc, uint32_t port, uint32_t granted) {
    ts_input_vc *input = &network->inputs[vc];
    uint32_t bits = network->vc_bits;
    uint32_t kind = port % TS_PORT_STRIDE;
    uint32_t start = input->pointer / TS_MAX_VCS == kind ? input->pointer % TS_MAX_VCS : 0;
    uint32_t taken = ts_next_in_turn(granted, start);
    ts_output_vc *output = &network->outputs[port << bits | taken];
    network->ports[port].owned |= 1U << taken;
    output->owner = vc;
    output->pointer = (uint8_t)(place_in_router(vc, bits) + 1);
    input->output = port << bits | taken;
    input->pointer = (uint8_t)(kind * TS_MAX_VCS + taken + 1);
    input->active = true;
    network->ready.end =
        ts_add_if(network->ready.end, vc, output->used < network->settings.buffer_flits);
    uint32_t next = network->ports[port].downstream << bits | taken;
    ts_enqueue(network, next & -(uint32_t)(kind != TS_PORT_LOCAL), input->front);
    network->inputs[0].front = 0; // a sink has no queue
    if (network->packets.items[input->front].branches) {
        start_branch(network, input);
    }
}

// Each free VC grants the first waiter that may take it, counting round from its pointer. Returns
// whether any did.
static bool allocate_among_several(ts_network *network, uint32_t port, uint32_t free_vcs) {
    ts_input_vc *inputs = network->inputs;
    uint32_t bits = network->vc_bits;
    uint32_t *first_waiter = &network->ports[port].waiters;
    uint32_t grants[TS_PORT_STRIDE * TS_MAX_VCS]; // by place
    uint32_t wanted = 0;
    for (uint32_t vc = *first_waiter; vc; vc = inputs[vc].next_waiter) {
        grants[place_in_router(vc, bits)] = 0;
        wanted |= inputs[vc].allowed;
    }
    for (uint32_t left = free_vcs & wanted; left; left &= left - 1) {
        uint32_t offered = (uint32_t)__builtin_ctz(left);
        uint8_t pointer = network->outputs[port << bits | offered].pointer;
        uint32_t nearest = UINT8_MAX;
        for (uint32_t vc = *first_waiter; vc; vc = inputs[vc].next_waiter) {
            uint32_t turn = (uint8_t)(place_in_router(vc, bits) - pointer);
            turn |= ((inputs[vc].allowed >> offered & 1) - 1) & UINT8_MAX;
            nearest = TS_MIN(nearest, turn);
        }
        grants[(uint8_t)(pointer + nearest)] |= 1U << offered; // NOLINT: that is a waiter's place
    }
    for (uint32_t *link = first_waiter; *link;) {
        uint32_t vc = *link;
        uint32_t granted = grants[place_in_router(vc, bits)];
        if (granted) {
            *link = inputs[vc].next_waiter;
            accept(network, vc, port, granted);
        } else {
            link = &inputs[vc].next_waiter;
        }
    }
    return (free_vcs & wanted) != 0;
}

static void grant_vcs(ts_network *network) {
    ts_list contested = network->contested;
    network->contested = (ts_list){network->spare.first, network->spare.first};
    network->spare = contested;
    for (const uint32_t *at = contested.first; at < contested.end; at++) {
        ts_router_port *port = &network->ports[*at];
        uint32_t vc = port->waiters;
        const ts_input_vc *first = &network->inputs[vc];
        uint32_t free_vcs = ~(port->owned | port->barred);
        port->contested = false;
        if (first->next_waiter) {
            if (allocate_among_several(network, *at, free_vcs)) {
                ts_contest(network, *at);
            }
        } else if (free_vcs & first->allowed) {
            port->waiters = 0;
            accept(network, vc, *at, free_vcs & first->allowed);
        }
    }
}

static void route_heads(ts_network *network) {
    ts_list heads = network->heads;
    uint32_t bits = network->vc_bits;
    for (const uint32_t *at = heads.first; at < heads.end; at++) {
        uint32_t vc = *at;
        ts_input_vc *input = &network->inputs[vc];
        ts_packet *packet = &network->packets.items[input->front];
        ts_leg *leg = &packet->route.legs[packet->leg];
        uint32_t port = (vc >> bits) / TS_PORT_STRIDE * TS_PORT_STRIDE + leg->port;
        input->left = packet->flits;
        input->output = port << bits;
        input->allowed = ts_leg_vcs(*leg);
        input->next_waiter = network->ports[port].waiters;
        network->ports[port].waiters = vc;
        packet->leg += --leg->hops == 0;
        ts_contest(network, port);
    }
    network->heads = (ts_list){network->routed.first, network->routed.first};
    network->routed = heads;
}

// The next packet in each of these VCs is routed in the next cycle.
static void release_vcs(ts_network *network) {
    ts_list *tails = &ts_due_in(network, network->settings.ejection_delay)->tails;
    uint32_t bits = network->vc_bits;
    ts_list finished = network->finished;
    for (const uint32_t *at = finished.first; at < finished.end; at++) {
        ts_input_vc *input = &network->inputs[*at];
        ts_packet *packet = &network->packets.items[input->front];
        uint32_t port = input->output >> bits;
        tails->end[0] = ts_port_router(port);
        tails->end[1] = input->front;
        tails->end += 2 * (port % TS_PORT_STRIDE == TS_PORT_LOCAL);
        network->outputs[input->output].owner = 0;
        network->ports[port].owned ^= 1U << (input->output - (port << bits));
        input->front = packet->next;
        packet->next = 0;
        input->active = input->branches = false;
        network->heads.end = ts_add_if(network->heads.end, *at, input->flits > 0);
        ts_contest(network, port);
    }
}

// The order of the steps makes each see only what the others did in earlier cycles.
void ts_allocate_vcs(ts_network *network) {
    if (network->contested.end > network->contested.first ||
        network->heads.end > network->heads.first) {
        network->last_motion = network->now;
    }
    if (network->monitor) {
        ts_monitor_routed(network);
    }
    grant_vcs(network);
    route_heads(network);
    release_vcs(network);
}
