// The fewest slots in which traffic can cross a TDM network, from how much its carriers must hold.
#ifndef TS_SCHED_FABRIC_TDM_LOAD_H
#define TS_SCHED_FABRIC_TDM_LOAD_H

#include "sched/bound.h"
#include "sched/fabric/tdm/graph.h"

typedef struct {
    uint32_t source, tile; // the tile must be reachable
    uint64_t phits;
} ts_tdm_flow;

typedef struct {
    uint64_t slots;
    uint32_t tile; // with the reason, as in ts_bound
    const char *reason;
    uint64_t port_slots; // of the busiest port
} ts_tdm_load;

typedef struct {
    const ts_tdm_network *network;
    const ts_tdm_flow *flows;
    uint32_t flow_count;
    uint32_t unit; // every carrier holds a multiple of this many phits; at least 1
    bool timed;    // count the cycles until the last phit has arrived, not the slots of a period
} ts_tdm_traffic;

// From the ports, from straight cuts through the grid, and from all hops over all links. It holds
// on any routes.
ts_tdm_load ts_tdm_load_of(ts_arena *arena, const ts_tdm_traffic *traffic);

// Raises a load to what follows from the routes being shortest ones, which may crowd a few links
// (prices.c).
void ts_tdm_raise_load(ts_arena *arena, const ts_tdm_traffic *traffic, ts_tdm_load *load);

// Some links must hold so many phits between them.
void ts_tdm_offer_links(const ts_tdm_traffic *traffic, ts_tdm_load *load, uint64_t phits,
                        uint64_t links, uint32_t tile, const char *reason);

// bound.c
ts_bound ts_tdm_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      ts_widths widths);

#endif
