#include "isa/packet/routing.h"

enum {
    ROUTER_STAGES = 2, // cycles that a head spends in a router before it asks for the switch
    // A Wormhole VC's number has a dateline bit, two class bits and a buddy bit.
    DATELINE_BIT = 8,
    MULTICAST_VC = 4,
    RESPONSE_VC = 6,
};

typedef struct {
    const ts_machine *machine;
    const ts_journey *journey;
    uint32_t from[2], to[2], size[2]; // by axis
    ts_leg any;                       // has the VCs that the packet may use off the rings
    ts_packet_route *route;
    uint32_t leg_count;
} planner;

static void add_leg(planner *plan, uint32_t port, uint32_t hops, uint32_t first_vc,
                    uint32_t vc_count) {
    plan->route->legs[plan->leg_count] = (ts_leg){hops, port, first_vc, vc_count};
    plan->leg_count += hops > 0;
    plan->route->links += hops;
}

// As in BookSim2, a packet keeps to one half of a torus's VCs for the whole axis. With an odd
// number of VCs the halves share the middle one.
static void cross_two_way(planner *plan, uint32_t axis) {
    uint32_t from = plan->from[axis];
    uint32_t to = plan->to[axis];
    uint32_t vcs = plan->any.vc_count;
    bool down = from > to;
    uint32_t hops = down ? from - to : to - from;
    if (!plan->machine->grid.wraps) {
        add_leg(plan, 2 * axis + down, hops, 0, vcs);
        return;
    }
    uint32_t around = plan->size[axis] - hops;
    bool goes_down = around == hops ? !plan->journey->positive[axis] : down != (around < hops);
    add_leg(plan, 2 * axis + goes_down, around < hops ? around : hops, down ? vcs / 2 : 0,
            vcs - vcs / 2);
}

// Plane 1 is the mirror image of plane 0. A packet moves to the upper VCs on the link that enters
// the dateline's row or column, so that no circle of waits closes round a ring.
static void cross_one_way(planner *plan, uint32_t axis) {
    uint32_t size = plan->size[axis];
    bool down = plan->journey->plane;
    uint32_t from = down ? size - 1 - plan->from[axis] : plan->from[axis];
    uint32_t to = down ? size - 1 - plan->to[axis] : plan->to[axis];
    uint32_t hops = (to + size - from) % size;
    uint32_t before = (plan->machine->packet.dateline[axis] + size - 1 - from) % size;
    before = before < hops ? before : hops;
    add_leg(plan, 2 * axis + down, before, plan->any.first_vc, plan->any.vc_count);
    add_leg(plan, 2 * axis + down, hops - before, plan->any.first_vc + DATELINE_BIT,
            plan->any.vc_count);
}

static void route_x_first(planner *plan) {
    cross_two_way(plan, 0);
    cross_two_way(plan, 1);
}

static void route_y_first(planner *plan) {
    cross_two_way(plan, 1);
    cross_two_way(plan, 0);
}

static void route_wormhole(planner *plan) {
    const ts_journey *journey = plan->journey;
    switch ((ts_packet_class)journey->packet_class) {
    case TS_CLASS_REQUEST:
        plan->any = (ts_leg){.first_vc = journey->request_vc, .vc_count = 1};
        break;
    case TS_CLASS_BRANCH:
        plan->any = (ts_leg){.first_vc = MULTICAST_VC + 1, .vc_count = 1};
        break;
    case TS_CLASS_COPY: // it crosses no link, and so no dateline
        plan->any = (ts_leg){.first_vc = MULTICAST_VC + DATELINE_BIT, .vc_count = 1};
        break;
    case TS_CLASS_TRUNK:
        plan->any = (ts_leg){.first_vc = MULTICAST_VC, .vc_count = 1};
        break;
    case TS_CLASS_RESPONSE:
        plan->any = (ts_leg){.first_vc = RESPONSE_VC, .vc_count = 2};
        break;
    }
    cross_one_way(plan, journey->plane);
    cross_one_way(plan, !journey->plane);
}

void ts_route_packet(const ts_machine *machine, const ts_journey *journey, ts_packet_route *route) {
    static void (*const routings[])(planner *) = {
#define X(name, function) function,
        TS_ROUTINGS(X)
#undef X
    };
    const ts_grid *grid = &machine->grid;
    planner plan = {
        .machine = machine,
        .journey = journey,
        .from = {ts_grid_x(grid, journey->source), ts_grid_y(grid, journey->source)},
        .to = {ts_grid_x(grid, journey->destination), ts_grid_y(grid, journey->destination)},
        .size = {grid->width, grid->height},
        .any = {.vc_count = machine->packet.vcs},
        .route = route,
    };
    route->links = 0;
    (machine->packet.is_wormhole ? route_wormhole : routings[machine->packet.routing])(&plan);
    route->entry = plan.any;
    if (machine->packet.is_wormhole) {
        route->entry.vc_count = 1; // only routers change a response's buddy bit
    }
    route->legs[plan.leg_count] = (ts_leg){1, TS_PORT_LOCAL, plan.any.first_vc, plan.any.vc_count};
}

uint32_t ts_tile_beyond(const ts_grid *grid, uint32_t tile, uint32_t port) {
    uint32_t at[2] = {ts_grid_x(grid, tile), ts_grid_y(grid, tile)};
    uint32_t size = port < TS_PORT_Y_UP ? grid->width : grid->height;
    if (port < TS_PORT_LOCAL) {
        at[port / 2] = (at[port / 2] + (port % 2 ? size - 1 : 1)) % size;
    }
    return ts_grid_tile(grid, at[0], at[1]);
}

static uint32_t greater(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

// A packet that outgrows a buffer moves one bufferful in each round trip of a credit.
uint32_t ts_unloaded_latency(const ts_packet_settings *settings, uint32_t links, uint32_t flits) {
    uint32_t buffer = settings->buffer_flits;
    uint32_t round_trip = greater(settings->injection_delay + settings->source_credit_delay,
                                  settings->ejection_delay + settings->sink_credit_delay);
    if (links) {
        round_trip = greater(round_trip, settings->link_delay + settings->credit_delay);
    }
    uint32_t head = settings->injection_delay + links * (ROUTER_STAGES + settings->link_delay) +
                    ROUTER_STAGES + settings->ejection_delay;
    return head + (flits - 1) / buffer * greater(round_trip, buffer) + (flits - 1) % buffer;
}
