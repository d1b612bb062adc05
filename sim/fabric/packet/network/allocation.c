// What a router does once for each packet: it routes the head, gives it an output VC by one round
// of iSLIP, and takes that back after the tail. An input asks only for the VCs of one port, so each
// port is allocated by itself, and only in a cycle after something has changed there.
#include "sim/fabric/packet/network/state.h"

// Pointers count round a router's VCs by these numbers, which leave gaps but keep the order.
static uint8_t place_in_router(uint32_t vc, uint32_t bits) {
    return (uint8_t)((vc >> bits) % TS_PORT_STRIDE * TS_MAX_VCS + (vc & ((1U << bits) - 1)));
}

// Each free VC grants the first waiter that may take it, counting round from its pointer. Adds the
// waiters that got any to `grants`, and returns its new end.
static uint32_t *grant_among_several(ts_network *network, uint32_t number, uint32_t *grants) {
    ts_input_vc *inputs = network->inputs;
    ts_router_port *port = &network->ports[number];
    uint32_t bits = network->vc_bits;
    const ts_output_vc *outputs = &network->outputs[number << bits];
    uint32_t waiters[TS_PORT_STRIDE * TS_MAX_VCS];
    uint32_t granted[TS_PORT_STRIDE * TS_MAX_VCS];
    uint32_t count = 0;
    uint32_t wanted = 0;
    for (uint32_t vc = port->waiters; vc; vc = inputs[vc].next_waiter) {
        granted[count] = 0;
        waiters[count++] = vc;
        wanted |= inputs[vc].allowed;
    }
    uint32_t offers = wanted & ~(port->owned | port->barred);
    for (uint32_t left = offers; left; left &= left - 1) {
        uint32_t offered = (uint32_t)__builtin_ctz(left);
        uint32_t nearest = UINT32_MAX; // its turn, and then its index in the low byte
        for (uint32_t i = 0; i < count; i++) {
            uint32_t turn = (uint8_t)(place_in_router(waiters[i], bits) - outputs[offered].pointer);
            uint32_t rank = (turn << 8 | i) | ((inputs[waiters[i]].allowed >> offered & 1) - 1);
            nearest = TS_MIN(nearest, rank);
        }
        granted[nearest & UINT8_MAX] |= 1U << offered; // NOLINT: some waiter wants it
    }
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        grants[0] = waiters[i];
        grants[1] = granted[i];
        grants += 2 * (size_t)(granted[i] != 0);
        inputs[waiters[i]].next_waiter = first;
        first = ts_pick(granted[i] != 0, first, waiters[i]);
    }
    port->waiters = first;
    port->contested = (first != 0) & (offers != 0);
    network->contested.end = ts_add_if(network->contested.end, number, port->contested);
    return grants;
}

// Most ports have one waiter, which all of their free VCs grant.
static void grant_vcs(ts_network *network) {
    ts_router_port *ports = network->ports;
    const ts_input_vc *inputs = network->inputs;
    const ts_output_vc *outputs = network->outputs;
    uint32_t bits = network->vc_bits;
    ts_number_list contested = network->contested;
    uint32_t *grants = network->grants.first;
    uint32_t *crowded = network->crowded.first;
    for (const uint32_t *at = contested.first; at < contested.end; at++) {
        uint32_t number = *at;
        ts_router_port *port = &ports[number];
        uint32_t vc = port->waiters;
        __builtin_prefetch(&ports[at[TS_LOOKAHEAD]]);
        __builtin_prefetch(&outputs[number << bits]);
        __builtin_prefetch(&inputs[port->downstream << bits]);
        __builtin_prefetch(&inputs[(port->downstream << bits) + 2]);
        bool is_alone = inputs[vc].next_waiter == 0;
        uint32_t granted = inputs[vc].allowed & ~(port->owned | port->barred);
        bool is_served = is_alone & (granted != 0);
        grants[0] = vc;
        grants[1] = granted;
        grants += 2 * (size_t)is_served;
        crowded = ts_add_if(crowded, number, !is_alone);
        port->waiters = ts_pick(is_served, 0, vc);
        port->contested = false;
    }
    network->contested.end = contested.first;
    for (const uint32_t *at = network->crowded.first; at < crowded; at++) {
        grants = grant_among_several(network, *at, grants);
    }
    network->grants.end = grants;
}

// Each input VC takes the first of the VCs that are granted to it, counting round from its pointer.
static void accept_grants(ts_network *network) {
    ts_router_port *ports = network->ports;
    ts_input_vc *inputs = network->inputs;
    ts_output_vc *outputs = network->outputs;
    ts_packet *packets = network->packets;
    uint32_t bits = network->vc_bits;
    uint32_t depth = network->settings.buffer_flits;
    uint32_t *ready = network->ready.end;
    ts_number_list grants = network->grants;
    for (const uint32_t *at = grants.first; at < grants.end; at += 2) {
        uint32_t vc = at[0];
        ts_input_vc *input = &inputs[vc];
        uint32_t packet = input->front;
        uint32_t port = input->output >> bits;
        uint32_t kind = port % TS_PORT_STRIDE;
        uint32_t start =
            ts_pick(input->pointer / TS_MAX_VCS == kind, input->pointer % TS_MAX_VCS, 0);
        uint32_t taken = ts_next_in_turn(at[1], start);
        uint32_t output = input->output | taken;
        uint32_t next = ts_pick(kind == TS_PORT_LOCAL, 0, ports[port].downstream << bits | taken);
        ready = ts_add_if(ready, vc, outputs[output].used < depth);
        ports[port].owned |= 1U << taken;
        outputs[output].owner = vc;
        outputs[output].pointer = (uint8_t)(place_in_router(vc, bits) + 1);
        input->output = output;
        input->pointer = (uint8_t)(kind * TS_MAX_VCS + taken + 1);
        input->active = true;
        ts_enqueue(packets, &inputs[next], ts_pick(next != 0, packet, 0)); // a sink has no queue
    }
    network->ready.end = ready;
}

static void start_branches(ts_network *network) {
    for (const uint32_t *at = network->grants.first; at < network->grants.end; at += 2) {
        ts_input_vc *input = &network->inputs[*at];
        uint32_t port = input->output >> network->vc_bits;
        if (!network->packets[input->front].branches || port % TS_PORT_STRIDE == TS_PORT_LOCAL) {
            continue;
        }
        ts_packet copy = network->packets[input->front];
        input->branches = network->client.branch(network->client.context, ts_port_router(port),
                                                 port % TS_PORT_STRIDE, &copy);
        if (input->branches) {
            uint32_t branch = ts_new_packet(network, &copy);
            ts_enqueue(network->packets, &network->inputs[ts_branch_vc(network, input->output)],
                       branch);
            if (network->monitor) {
                ts_monitor_branch(network, input->front, branch);
            }
        }
    }
}

static void route_heads(ts_network *network) {
    ts_router_port *ports = network->ports;
    ts_input_vc *inputs = network->inputs;
    ts_packet *packets = network->packets;
    uint32_t *contested = network->contested.end;
    ts_number_list heads = network->heads;
    uint32_t bits = network->vc_bits;
    for (const uint32_t *at = heads.first; at < heads.end; at++) {
        uint32_t vc = *at;
        ts_input_vc *input = &inputs[vc];
        ts_packet *packet = &packets[input->front];
        ts_leg leg = packet->route.legs[packet->leg];
        uint32_t number = (vc >> bits) / TS_PORT_STRIDE * TS_PORT_STRIDE + leg.port;
        ts_router_port *port = &ports[number];
        bool leg_ends = packet->hops + 1 == leg.hops;
        input->left = packet->flits;
        input->output = number << bits;
        input->allowed = ts_leg_vcs(leg);
        input->next_waiter = port->waiters;
        packet->hops = (uint16_t)ts_pick(leg_ends, 0, packet->hops + 1U);
        packet->leg += leg_ends;
        contested = ts_add_if(contested, number, !port->contested);
        port->waiters = vc;
        port->contested = true;
    }
    network->contested.end = contested;
    network->heads = (ts_number_list){network->routed.first, network->routed.first};
    network->routed = heads;
}

// The next packet in each of these VCs is routed in the next cycle.
static void release_vcs(ts_network *network) {
    ts_router_port *ports = network->ports;
    ts_input_vc *inputs = network->inputs;
    ts_output_vc *outputs = network->outputs;
    ts_packet *packets = network->packets;
    ts_due *at_sinks = ts_due_in(network, network->settings.ejection_delay);
    uint32_t *tails = at_sinks->tails.end;
    uint32_t *heads = network->heads.end;
    uint32_t *contested = network->contested.end;
    uint32_t bits = network->vc_bits;
    ts_number_list finished = network->finished;
    for (const uint32_t *at = finished.first; at < finished.end; at++) {
        uint32_t vc = *at;
        ts_input_vc *input = &inputs[vc];
        uint32_t output = input->output;
        uint32_t front = input->front;
        uint32_t number = output >> bits;
        tails[0] = ts_port_router(number);
        tails[1] = front;
        tails += 2 * (size_t)(number % TS_PORT_STRIDE == TS_PORT_LOCAL);
        heads = ts_add_if(heads, vc, input->flits > 0);
        outputs[output].owner = 0;
        ports[number].owned ^= 1U << (output - (number << bits));
        bool is_last = front == input->back;
        input->front = ts_pick(is_last, 0, packets[ts_pick(is_last, 0, front)].next);
        input->active = input->branches = false;
        contested = ts_contest(&ports[number], number, contested);
    }
    at_sinks->tails.end = tails;
    network->heads.end = heads;
    network->contested.end = contested;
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
    accept_grants(network);
    if (network->client.branch) {
        start_branches(network);
    }
    route_heads(network);
    release_vcs(network);
}
