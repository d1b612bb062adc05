// The bound for schedules that send each transfer as it is written, once for each receiver, which
// all policies and plugins do. Routes are fixed, so no order changes the load on a link or a port.
#include "isa/packet/routing.h"
#include "sched/fabric/packet/parts.h"
#include "sim/base/limits.h"

enum {
    INJECTION = TS_ROUTER_PORTS, // after a router's outputs
    CARRIERS,
    PERCENT = 100, // of a cycle, the unit of a load
};

typedef struct {
    const ts_machine *machine;
    uint64_t *loads; // by router and carrier
    uint64_t channels[TS_DRAM_CHANNELS];
    uint64_t last_arrival; // of any transfer, on an empty network
    uint32_t last_receiver;
} tally;

// Where a torus has two equal ways round, either may be taken, so neither counts. Returns
// the number of links.
static uint32_t load_route(tally *self, const ts_journey *journey, uint64_t flits) {
    const ts_machine *machine = self->machine;
    const ts_grid *grid = &machine->grid;
    uint64_t *loads = &self->loads[(size_t)journey->plane * machine->tile_count * CARRIERS];
    ts_packet_route route;
    ts_route_packet(machine, journey, &route);
    uint32_t tile = journey->source;
    for (const ts_leg *leg = route.legs; leg->port != TS_PORT_LOCAL; leg++) {
        uint32_t size = leg->port < TS_PORT_Y_UP ? grid->width : grid->height;
        bool is_tie = grid->wraps && !machine->packet.is_wormhole && 2 * leg->hops == size;
        for (uint32_t hop = 0; hop < leg->hops; hop++) {
            loads[tile * CARRIERS + leg->port] += is_tie ? 0 : flits * PERCENT;
            tile = ts_tile_beyond(grid, tile, leg->port);
        }
    }
    loads[tile * CARRIERS + TS_PORT_LOCAL] += flits * PERCENT;
    return route.links;
}

// On the Wormhole, a source is only as fast as its memory.
static void load_source(tally *self, const ts_journey *journey, uint64_t flits, bool is_read) {
    const ts_packet_settings *settings = &self->machine->packet;
    uint64_t *port =
        &self->loads[(journey->plane * self->machine->tile_count + journey->source) * CARRIERS +
                     INJECTION];
    uint32_t channel = settings->is_wormhole ? ts_dram_channel(journey->source) : TS_NONE;
    uint64_t bytes = flits * settings->flit_bytes * PERCENT * 100;
    uint64_t supplying = 0;
    if (channel != TS_NONE) {
        self->channels[channel] += bytes / settings->dram_read_rate;
    } else if (settings->is_wormhole) {
        supplying = bytes / (is_read ? settings->read_rate : settings->write_rate);
    }
    *port += TS_MAX(supplying, flits * PERCENT);
}

// A multicast of the Wormhole's own counts only at its ports.
static void load_transfer(tally *self, const ts_phase *phase, uint32_t index) {
    const ts_machine *machine = self->machine;
    const ts_transfer *transfer = &phase->transfers[index];
    const ts_recorded_transfer *recorded = ts_recorded(machine, phase, index);
    bool is_multicast = recorded && recorded->kind == TS_RECORDED_MULTICAST;
    uint32_t flit_words = ts_flit_words(&machine->packet);
    uint64_t flits = (transfer->words + flit_words - 1) / flit_words;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        ts_journey journey = {.source = transfer->source,
                              .destination = ts_destinations(phase, transfer)[i].tile,
                              .plane = ts_plane_of(machine, phase, index)};
        if (i == 0 || !is_multicast) {
            load_source(self, &journey, flits, recorded && recorded->kind == TS_RECORDED_READ);
        }
        journey.source = is_multicast ? journey.destination : journey.source;
        uint32_t links = load_route(self, &journey, flits);
        // Packets on several VCs can hide each other's waits for credits, so those do not count.
        uint64_t arrival = ts_unloaded_latency(&machine->packet, links, 1) + flits - 1 +
                           (phase->earliest ? phase->earliest[index] : 0);
        if (arrival > self->last_arrival) {
            self->last_arrival = arrival;
            self->last_receiver = journey.destination;
        }
    }
}

// The network rounds rates to ticks, so a thousandth of the load is taken off.
static void raise_to(ts_bound_without_waste *bound, uint64_t load, uint64_t lead, uint32_t tile,
                     const char *reason) {
    uint64_t cycles = (load - load / 1000) / PERCENT + lead;
    if (load && cycles > bound->cycles) {
        *bound = (ts_bound_without_waste){(uint32_t)TS_MIN(cycles, TS_MAX_CYCLES), tile, reason};
    }
}

ts_bound_without_waste ts_packet_load_bound(ts_arena *arena, const ts_machine *machine,
                                            const ts_phase *phase) {
    static const char *const reasons[CARRIERS] = {
        [TS_PORT_X_UP] = "has the busiest link, to x + 1",
        [TS_PORT_X_DOWN] = "has the busiest link, to x - 1",
        [TS_PORT_Y_UP] = "has the busiest link, to y + 1",
        [TS_PORT_Y_DOWN] = "has the busiest link, to y - 1",
        [TS_PORT_LOCAL] = "receives the most",
        [INJECTION] = "has the most to send",
    };
    const ts_packet_settings *settings = &machine->packet;
    uint32_t count = machine->tile_count * ts_plane_count(settings) * CARRIERS;
    tally self = {.machine = machine, .loads = TS_NEW(arena, uint64_t, count)};
    uint64_t latency =
        settings->issue_latency + settings->injection_delay + settings->ejection_delay;
    uint64_t first = phase->earliest ? TS_MAX_CYCLES : 0;
    ts_bound_without_waste bound = {0};
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        load_transfer(&self, phase, i);
        if (phase->earliest) {
            first = TS_MIN(first, phase->earliest[i]);
            raise_to(&bound, PERCENT, phase->earliest[i] + latency, ts_issuer(machine, phase, i),
                     "starts a transfer last");
        }
    }
    if (phase->transfer_count) {
        raise_to(&bound, PERCENT, self.last_arrival, self.last_receiver,
                 "waits for one long journey");
    }
    for (uint32_t i = 0; i < count; i++) {
        raise_to(&bound, self.loads[i], first + latency, i / CARRIERS % machine->tile_count,
                 reasons[i % CARRIERS]);
    }
    for (uint32_t i = 0; i < TS_DRAM_CHANNELS; i++) {
        raise_to(&bound, self.channels[i], first + latency, ts_dram_tile(i),
                 "has the busiest DRAM channel");
    }
    return bound;
}
