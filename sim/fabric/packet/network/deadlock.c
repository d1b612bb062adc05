// Finds the circle of waits in a network that has stopped with packets in it.
#include "sim/fabric/packet/network/monitor.h"
#include "sim/fabric/packet/network/state.h"

enum {
    MOST_NAMED = 16
};

// An input VC that must move before this one can, or 0.
static uint32_t awaited_by(const ts_network *network, uint32_t vc) {
    const ts_input_vc *input = &network->inputs[vc];
    uint32_t bits = network->vc_bits;
    uint32_t own = (1U << bits) - 1;
    if (input->flits == 0) { // the rest of its packet is further back
        return network->outputs[network->ports[vc >> bits].upstream << bits | (vc & own)].owner;
    }
    if (input->active) {
        return network->ports[input->output >> bits].downstream << bits | (input->output & own);
    }
    return network->outputs[input->output | (uint32_t)__builtin_ctz(input->allowed)].owner;
}

static void name_circle(const ts_network *network, uint32_t first, ts_string_builder *text) {
    uint32_t count = 0;
    uint32_t vc = first;
    ts_append(text, "packets wait for each other in a circle: ");
    do {
        if (count++ < MOST_NAMED) {
            uint32_t link = network->ports[vc >> network->vc_bits].upstream;
            ts_append(text, "%sVC %u of %s%s", count > 1 ? ", which waits for " : "",
                      vc & ((1U << network->vc_bits) - 1),
                      link % TS_PORT_STRIDE == TS_PORT_SOURCE ? "the port " : "",
                      ts_port_name(text->arena, network->machine, link));
        }
        vc = awaited_by(network, vc);
    } while (vc != first);
    if (count > MOST_NAMED) {
        ts_append(text, ", and so on through %u more, of which the last", count - MOST_NAMED);
    } else {
        ts_append(text, ", which");
    }
    ts_append(text, " waits for the first");
}

bool ts_network_deadlock(const ts_network *network, ts_string_builder *text, uint32_t *tile) {
    uint32_t count = ts_port_number(network->router_count, 0) << network->vc_bits;
    uint32_t *walks = TS_NEW(network->arena, uint32_t, count); // by VC: where its walk began
    for (uint32_t start = 1; start < count; start++) {
        uint32_t vc = network->inputs[start].flits ? start : 0;
        for (; vc && !walks[vc]; vc = awaited_by(network, vc)) {
            walks[vc] = start;
        }
        if (vc && walks[vc] == start) {
            *tile = ts_port_router(vc >> network->vc_bits) % network->machine->tile_count;
            name_circle(network, vc, text);
            return true;
        }
    }
    return false;
}
