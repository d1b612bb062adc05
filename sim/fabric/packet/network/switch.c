// The way of flits and credits: their delivery, and one round of iSLIP for each router's switch.
// Nearly all the time goes here, so the loops keep what they need in locals and do not branch. Each
// is compiled twice, so that other machines do not pay for the Wormhole's pools and multicast.
#include "sim/fabric/packet/network/state.h"

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void deliver_credits(ts_network *network, ts_number_list credits, bool wormhole) {
    const ts_input_vc *inputs = network->inputs;
    ts_output_vc *outputs = network->outputs;
    uint32_t depth = network->settings.buffer_flits;
    uint32_t *ready = network->ready.end;
    for (const uint32_t *at = credits.first; at < credits.end; at++) {
        __builtin_prefetch(&outputs[at[TS_LOOKAHEAD]]);
        ts_output_vc *output = &outputs[*at];
        uint32_t used = output->used--;
        if (wormhole) {
            network->ports[*at >> network->vc_bits].pooled -= used > 1;
        }
        ready =
            ts_add_if(ready, output->owner, (used == depth) & (inputs[output->owner].flits > 0));
    }
    network->ready.end = ready;
}

static void deliver_flits(ts_network *network, ts_number_list flits) {
    ts_input_vc *inputs = network->inputs;
    const ts_output_vc *outputs = network->outputs;
    uint32_t depth = network->settings.buffer_flits;
    uint32_t *ready = network->ready.end;
    uint32_t *heads = network->heads.end;
    const ts_packet *packets = network->packets;
    for (const uint32_t *at = flits.first; at < flits.end; at++) {
        uint32_t vc = *at;
        ts_input_vc *input = &inputs[vc];
        __builtin_prefetch(&inputs[at[TS_LOOKAHEAD]]);
        __builtin_prefetch(&packets[input->front]);
        bool was_empty = input->flits++ == 0;
        ready =
            ts_add_if(ready, vc, was_empty & input->active & (outputs[input->output].used < depth));
        heads = ts_add_if(heads, vc, was_empty & !input->active);
    }
    network->ready.end = ready;
    network->heads.end = heads;
}

static void deliver_tails(ts_network *network, ts_number_list tails) {
    for (const uint32_t *at = tails.first; at < tails.end; at += 2) {
        ts_packet *packet = &network->packets[at[1]];
        network->client.arrived(network->client.context, at[0], packet);
        packet->next = network->free_packets;
        network->free_packets = at[1];
    }
}

void ts_deliver(ts_network *network) {
    ts_due *due = ts_due_in(network, 0);
    if (network->settings.is_wormhole) {
        deliver_credits(network, due->credits, true);
    } else {
        deliver_credits(network, due->credits, false);
    }
    if (network->monitor) {
        ts_monitor_arrivals(network, due->flits);
    }
    deliver_flits(network, due->flits);
    deliver_tails(network, due->tails);
    due->credits.end = due->credits.first;
    due->flits.end = due->flits.first;
    due->tails.end = due->tails.first;
}

// Each output grants one of the inputs that ask for it. Each input then takes the grant of the best
// rank: that of its first output counting round, and of its first VC for that output.
SPECIALISED void choose_winners(ts_network *network, bool wormhole) {
    const ts_input_vc *inputs = network->inputs;
    ts_router_port *ports = network->ports;
    const ts_output_vc *outputs = network->outputs;
    uint16_t *ranks = network->ranks;
    uint32_t *ready = network->ready.first;
    size_t count = (size_t)(network->ready.end - ready);
    uint32_t bits = network->vc_bits;
    for (size_t i = 0; i < count; i++) {
        uint32_t output = inputs[ready[i]].output;
        __builtin_prefetch(&inputs[ready[i + TS_LOOKAHEAD]]);
        __builtin_prefetch(&ports[ready[i] >> bits]);
        __builtin_prefetch(&outputs[output]);
        uint32_t asks = !wormhole || ts_pool_has_room(network, output);
        ports[output >> bits].requests |= (uint8_t)(asks << (ready[i] >> bits) % TS_PORT_STRIDE);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t vc = ready[i];
        uint32_t output = inputs[vc].output;
        ts_router_port *from = &ports[vc >> bits];
        const ts_router_port *to = &ports[output >> bits];
        // Bit 16 stands in for an input when the pool keeps all from asking.
        uint32_t round = (to->requests * 0x101U >> to->grant_pointer) | (uint32_t)wormhole << 16;
        uint32_t granted = to->grant_pointer + (uint32_t)__builtin_ctz(round);
        uint32_t chosen = (granted ^ vc >> bits) % TS_PORT_STRIDE == 0 &&
                          (!wormhole || ts_pool_has_room(network, output));
        uint32_t turn = ((output >> bits) - from->accept_pointer) % TS_PORT_STRIDE;
        uint32_t vc_turn = (vc - from->vc_pointer) & ((1U << bits) - 1);
        uint32_t rank = ((TS_PORT_STRIDE - turn) * TS_MAX_VCS - vc_turn) & -chosen;
        ranks[i] = (uint16_t)rank;
        from->best_grant = (uint16_t)TS_MAX(from->best_grant, rank);
    }
    uint32_t *winners = network->winners.first;
    uint32_t *losers = ready;
    for (size_t i = 0; i < count; i++) {
        uint32_t vc = ready[i];
        bool wins = (ranks[i] != 0) & (ranks[i] == ports[vc >> bits].best_grant);
        ports[inputs[vc].output >> bits].requests = 0;
        winners = ts_add_if(winners, vc, wins);
        losers = ts_add_if(losers, vc, !wins);
    }
    network->winners.end = winners;
    network->ready.end = losers;
}

// By kind of port, the list that takes what leaves it in this cycle.
typedef struct {
    ts_number_list *flits[TS_ROUTER_PORTS], *credits[TS_PORT_STRIDE];
} outlets;

// A sink takes every flit, so all that follows from one is its credit.
static outlets find_outlets(const ts_network *network) {
    const ts_packet_settings *settings = &network->settings;
    ts_number_list *link = &ts_due_in(network, settings->link_delay)->flits;
    ts_number_list *sink =
        &ts_due_in(network, settings->ejection_delay + settings->sink_credit_delay)->credits;
    ts_number_list *back = &ts_due_in(network, settings->credit_delay)->credits;
    ts_number_list *source = &ts_due_in(network, settings->source_credit_delay)->credits;
    return (outlets){{link, link, link, link, sink},
                     {back, back, back, back, source, back, back, back}};
}

SPECIALISED void move_winners(ts_network *network, bool wormhole) {
    ts_input_vc *inputs = network->inputs;
    ts_output_vc *outputs = network->outputs;
    ts_router_port *ports = network->ports;
    outlets outlet = find_outlets(network);
    uint32_t bits = network->vc_bits;
    uint32_t own = (1U << bits) - 1;
    uint32_t depth = network->settings.buffer_flits;
    uint32_t *ready = network->ready.end;
    uint32_t *finished = network->finished.first;
    uint32_t ejected = 0;
    const uint32_t *end = network->winners.end;
    for (const uint32_t *at = network->winners.first; at < end; at++) {
        uint32_t vc = *at;
        ts_input_vc *input = &inputs[vc];
        uint32_t output = input->output;
        uint32_t in_kind = (vc >> bits) % TS_PORT_STRIDE;
        uint32_t out_kind = (output >> bits) % TS_PORT_STRIDE;
        ts_router_port *from = &ports[vc >> bits];
        ts_router_port *to = &ports[output >> bits];
        uint32_t used = ++outputs[output].used;
        uint32_t flits = --input->flits;
        bool is_tail = --input->left == 0;
        *outlet.flits[out_kind]->end++ = to->downstream << bits | (output & own);
        *outlet.credits[in_kind]->end++ = from->upstream << bits | (vc & own);
        if (wormhole) {
            to->pooled += used > 1;
            if (input->branches) {
                *ts_due_in(network, 1)->flits.end++ = ts_branch_vc(network, output);
            }
        }
        ready = ts_add_if(ready, vc, !is_tail & (flits > 0) & (used < depth));
        finished = ts_add_if(finished, vc, is_tail);
        ejected += out_kind == TS_PORT_LOCAL;
        to->grant_pointer = (uint8_t)(in_kind + 1);
        from->accept_pointer = (uint8_t)(out_kind + 1);
        from->vc_pointer = (uint8_t)((vc & own) + 1);
        from->best_grant = 0;
    }
    network->ready.end = ready;
    network->finished.end = finished;
    network->ejected += ejected;
}

SPECIALISED void run_switches(ts_network *network, bool wormhole) {
    choose_winners(network, wormhole);
    if (network->winners.end > network->winners.first) {
        network->last_motion = network->now;
    }
    if (network->monitor) {
        ts_monitor_winners(network);
    }
    move_winners(network, wormhole);
}

void ts_run_switches(ts_network *network) {
    if (network->settings.is_wormhole) {
        run_switches(network, true);
    } else {
        run_switches(network, false);
    }
}
