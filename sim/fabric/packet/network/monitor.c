#include "sim/fabric/packet/network/monitor.h"

#include "isa/packet/wormhole.h"
#include "sim/fabric/packet/network/state.h"

// A trace sums up windows of time, which double in length whenever they would pass these limits.
enum {
    MOST_CELLS = 1 << 20,
    MOST_WINDOWS = 1 << 13,
};

// Of an output port. It is stalled in the cycles in which it is wanted and not busy.
typedef struct {
    uint32_t busy;
    uint32_t wanted;  // cycles; while anything wants it, add the present cycle to this
    uint32_t wanters; // input VCs that hold a flit for it, and are past their router's own stages
    uint32_t sent_before; // of a source: the cycle after the last that is counted as wanted
    uint32_t carrier;
} meter;

typedef struct {
    uint32_t busy, stalled;
} cell;

typedef TS_VECTOR(ts_hop) hop_list;

struct ts_monitor {
    ts_network *network;
    meter *meters;
    ts_indices ports; // by carrier; the DRAM channels follow these
    uint32_t carrier_count;

    bool for_trace;
    TS_VECTOR(hop_list) hops;                    // by packet
    uint32_t window, window_count, most_windows; // the length of each, and how many are closed
    TS_VECTOR(cell) cells;                       // by window, and then by carrier
    cell *closed;                                // by carrier: the sum of its cells
};

static bool port_exists(const ts_machine *machine, uint32_t router, uint32_t kind) {
    if (kind >= TS_PORT_LOCAL) {
        return true;
    }
    if (machine->packet.is_wormhole) {
        return kind % 2 == router / machine->tile_count;
    }
    uint32_t beyond = ts_tile_beyond(&machine->grid, router, kind);
    return beyond != router && (machine->grid.wraps || (beyond < router) == kind % 2);
}

ts_monitor *ts_monitor_new(ts_network *network, bool for_trace) {
    ts_arena *arena = network->arena;
    ts_monitor *monitor = network->monitor = TS_NEW(arena, ts_monitor, 1);
    *monitor = (ts_monitor){
        .network = network,
        .meters = TS_NEW(arena, meter, ts_port_number(network->router_count, 0)),
        .for_trace = for_trace,
        .window = 1,
    };
    for (uint32_t router = 0; router < network->router_count; router++) {
        for (uint32_t kind = 0; kind <= TS_PORT_SOURCE; kind++) {
            if (port_exists(network->machine, router, kind)) {
                monitor->meters[ts_port_number(router, kind)].carrier = monitor->ports.count;
                *TS_PUSH(arena, &monitor->ports) = ts_port_number(router, kind);
            }
        }
    }
    monitor->carrier_count =
        monitor->ports.count + (network->settings.is_wormhole ? TS_DRAM_CHANNELS : 0);
    monitor->most_windows =
        TS_MIN(MOST_WINDOWS, MOST_CELLS / (monitor->carrier_count + 1) / 2 * 2 + 2);
    monitor->closed = TS_NEW(arena, cell, monitor->carrier_count);
    return monitor;
}

static void want(meter *port, uint32_t from) {
    port->wanted -= port->wanters++ ? 0 : from;
}

static meter *meter_ahead(const ts_network *network, uint32_t vc) {
    return &network->monitor->meters[network->inputs[vc].output >> network->vc_bits];
}

void ts_monitor_arrivals(ts_network *network, ts_number_list vcs) {
    for (const uint32_t *at = vcs.first; at < vcs.end; at++) {
        if (network->inputs[*at].flits == 0 && network->inputs[*at].active) {
            want(meter_ahead(network, *at), network->now);
        }
    }
}

// A head that was routed in the cycle before this one could win the switch in the next.
void ts_monitor_routed(ts_network *network) {
    for (const uint32_t *at = network->routed.first; at < network->routed.end; at++) {
        want(meter_ahead(network, *at), network->now + 1);
    }
}

static hop_list *hops_of(ts_monitor *monitor, uint32_t packet) {
    while (monitor->hops.count <= packet) {
        *TS_PUSH(monitor->network->arena, &monitor->hops) = (hop_list){0};
    }
    return &monitor->hops.items[packet];
}

// Only a head makes a hop.
static void add_hop(ts_network *network, uint32_t packet, uint32_t left, const meter *port,
                    bool is_first) {
    if (network->monitor->for_trace && left == network->packets[packet].flits) {
        hop_list *hops = hops_of(network->monitor, packet);
        hops->count = is_first ? 0 : hops->count;
        *TS_PUSH(network->arena, hops) = (ts_hop){port->carrier, network->now};
    }
}

void ts_monitor_winners(ts_network *network) {
    for (const uint32_t *at = network->winners.first; at < network->winners.end; at++) {
        const ts_input_vc *input = &network->inputs[*at];
        meter *port = meter_ahead(network, *at);
        bool is_done = (input->flits == 1) | (input->left == 1);
        port->busy++;
        port->wanters -= is_done;
        port->wanted += (is_done & (port->wanters == 0)) ? network->now + 1 : 0;
        add_hop(network, input->front, input->left, port, false);
    }
}

void ts_monitor_blocked_feed(ts_network *network, const ts_feed *feed) {
    meter *port = &network->monitor->meters[ts_port_number(feed->router, TS_PORT_SOURCE)];
    port->wanted += port->sent_before <= network->now;
    port->sent_before = network->now + 1;
}

void ts_monitor_injection(ts_network *network, const ts_feed *feed) {
    meter *port = &network->monitor->meters[ts_port_number(feed->router, TS_PORT_SOURCE)];
    ts_monitor_blocked_feed(network, feed);
    port->busy++;
    add_hop(network, feed->packet, feed->left, port, true);
}

void ts_monitor_branch(ts_network *network, uint32_t trunk, uint32_t branch) {
    if (network->monitor->for_trace) {
        hop_list *copy = hops_of(network->monitor, branch);
        const hop_list *so_far = &network->monitor->hops.items[trunk];
        copy->count = 0;
        for (uint32_t i = 0; i < so_far->count; i++) {
            *TS_PUSH(network->arena, copy) = so_far->items[i];
        }
    }
}

const ts_hop *ts_monitor_hops(const ts_monitor *monitor, const ts_packet *packet, uint32_t *count) {
    const hop_list *hops = &monitor->hops.items[packet - monitor->network->packets];
    *count = hops->count;
    return hops->items;
}

uint64_t ts_monitor_memory_cycles(const ts_monitor *monitor, uint32_t memory) {
    return monitor->network->memory_busy[memory] / TS_TICKS;
}

// Of the cycles before this one.
static cell totals_of(const ts_monitor *monitor, uint32_t carrier) {
    if (carrier >= monitor->ports.count) {
        uint64_t busy = ts_monitor_memory_cycles(monitor, carrier - monitor->ports.count);
        return (cell){(uint32_t)TS_MIN(busy, UINT32_MAX), 0};
    }
    const meter *port = &monitor->meters[monitor->ports.items[carrier]];
    uint32_t wanted = port->wanted + (port->wanters ? monitor->network->now : 0);
    return (cell){port->busy, wanted - port->busy};
}

static void double_windows(ts_monitor *monitor) {
    size_t count = monitor->carrier_count;
    cell *cells = monitor->cells.items;
    monitor->window *= 2;
    monitor->window_count /= 2;
    for (size_t window = 0; window < monitor->window_count; window++) {
        for (size_t i = 0; i < count; i++) {
            cell first = cells[2 * window * count + i];
            cell second = cells[(2 * window + 1) * count + i];
            cells[window * count + i] =
                (cell){first.busy + second.busy, first.stalled + second.stalled};
        }
    }
}

// What does not fit in a window, as a long write to DRAM may not, is left for the next.
static void close_window(ts_monitor *monitor) {
    size_t first = (size_t)monitor->window_count++ * monitor->carrier_count;
    TS_RESERVE(monitor->network->arena, &monitor->cells, first + monitor->carrier_count);
    for (uint32_t carrier = 0; carrier < monitor->carrier_count; carrier++) {
        cell total = totals_of(monitor, carrier);
        cell *closed = &monitor->closed[carrier];
        uint32_t busy = TS_MIN(total.busy - closed->busy, monitor->window);
        uint32_t stalled = TS_MIN(total.stalled - closed->stalled, monitor->window - busy);
        monitor->cells.items[first + carrier] = (cell){busy, stalled};
        *closed = (cell){closed->busy + busy, closed->stalled + stalled};
    }
    if (monitor->window_count == monitor->most_windows) {
        double_windows(monitor);
    }
}

void ts_monitor_cycle(ts_network *network) {
    ts_monitor *monitor = network->monitor;
    while (monitor->for_trace &&
           network->now >= (uint64_t)monitor->window * (monitor->window_count + 1)) {
        close_window(monitor);
    }
}

const char *ts_port_name(ts_arena *arena, const ts_machine *machine, uint32_t port) {
    const ts_grid *grid = &machine->grid;
    uint32_t kind = port % TS_PORT_STRIDE;
    uint32_t tile = ts_port_router(port) % machine->tile_count;
    uint32_t beyond = ts_tile_beyond(grid, tile, kind);
    const char *plane = !machine->packet.is_wormhole                 ? ""
                        : ts_port_router(port) < machine->tile_count ? "NoC 0 "
                                                                     : "NoC 1 ";
    if (kind >= TS_PORT_LOCAL) {
        return ts_format(arena, "%s%s (%u,%u)", plane, kind == TS_PORT_LOCAL ? "into" : "out of",
                         ts_grid_x(grid, tile), ts_grid_y(grid, tile));
    }
    return ts_format(arena, "%s(%u,%u) to (%u,%u)", plane, ts_grid_x(grid, tile),
                     ts_grid_y(grid, tile), ts_grid_x(grid, beyond), ts_grid_y(grid, beyond));
}

static ts_carrier describe_carrier(const ts_monitor *monitor, ts_arena *arena, uint32_t index) {
    const ts_machine *machine = monitor->network->machine;
    cell total = totals_of(monitor, index);
    ts_carrier carrier = {.kind = TS_CARRIER_MEMORY, .busy = total.busy, .stalled = total.stalled};
    if (index >= monitor->ports.count) {
        carrier.from = carrier.to = ts_dram_tile(index - monitor->ports.count);
        carrier.name = ts_format(arena, "DRAM (%u,%u)", ts_grid_x(&machine->grid, carrier.from),
                                 ts_grid_y(&machine->grid, carrier.from));
        return carrier;
    }
    uint32_t port = monitor->ports.items[index];
    uint32_t kind = port % TS_PORT_STRIDE;
    carrier.kind = kind < TS_PORT_LOCAL    ? TS_CARRIER_LINK
                   : kind == TS_PORT_LOCAL ? TS_CARRIER_EJECTION
                                           : TS_CARRIER_INJECTION;
    carrier.from = ts_port_router(port) % machine->tile_count;
    carrier.to = ts_tile_beyond(&machine->grid, carrier.from, kind);
    carrier.plane = ts_port_router(port) / machine->tile_count;
    carrier.name = ts_port_name(arena, machine, port);
    return carrier;
}

// Windows in a row that are wholly busy, or wholly stalled, make one use.
void ts_monitor_uses(ts_monitor *monitor, ts_arena *arena, uint32_t cycles,
                     ts_network_trace *trace) {
    do {
        close_window(monitor);
    } while ((uint64_t)monitor->window * monitor->window_count < cycles);
    TS_VECTOR(ts_carrier_use) uses = {0};
    uint32_t *first = TS_NEW(arena, uint32_t, monitor->carrier_count + 1);
    TS_RESERVE(arena, &uses, 1);
    for (uint32_t carrier = 0; carrier < monitor->carrier_count; carrier++) {
        cell before = {0};
        for (uint32_t window = 0; window < monitor->window_count; window++) {
            cell own = monitor->cells.items[(size_t)window * monitor->carrier_count + carrier];
            uint32_t cycle = window * monitor->window;
            if ((own.busy == monitor->window && before.busy == own.busy) ||
                (own.stalled == monitor->window && before.stalled == own.stalled)) {
                ts_carrier_use *use = &uses.items[uses.count - 1];
                use->end += monitor->window;
                use->busy += own.busy;
                use->stalled += own.stalled;
            } else if (own.busy || own.stalled) {
                *TS_PUSH(arena, &uses) = (ts_carrier_use){
                    cycle, cycle + monitor->window, own.busy, own.stalled, TS_NONE, 1};
            }
            before = own;
        }
        if (uses.count > first[carrier]) {
            ts_carrier_use *last = &uses.items[uses.count - 1];
            uint32_t needed = last->cycle + last->busy + last->stalled;
            last->end = TS_MIN(last->end, TS_MAX(cycles, needed));
        }
        first[carrier + 1] = uses.count;
    }
    trace->uses = uses.items;
    trace->first_use = first;
}

const ts_carrier *ts_monitor_carriers(const ts_monitor *monitor, ts_arena *arena, uint32_t *count) {
    ts_carrier *carriers = TS_NEW_RAW(arena, ts_carrier, monitor->carrier_count);
    for (uint32_t i = 0; i < monitor->carrier_count; i++) {
        carriers[i] = describe_carrier(monitor, arena, i);
    }
    *count = monitor->carrier_count;
    return carriers;
}
