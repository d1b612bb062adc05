// Making a slot table: each channel's packets get slots and shortest routes in a short period.
#ifndef TS_SCHED_FABRIC_TDM_TABLE_H
#define TS_SCHED_FABRIC_TDM_TABLE_H

#include "sched/fabric/tdm/load.h"

typedef struct {
    uint32_t source, tile; // the tile must be reachable
    uint32_t phits, packets;
    // Making the table sets these.
    uint32_t hops, first_packet;
    char *routes; // of its packets, hops + 2 bytes each
} ts_tdm_demand;

typedef struct {
    const ts_tdm_network *network;
    bool shared; // these are the demands of tile 0, and every tile of a torus does the same
    uint32_t demand_count, packet_count;
    ts_tdm_demand *demands;
    uint32_t period;
    uint32_t *slots; // by packet. No packet's injection wraps past the period's end.
    uint32_t bound;  // no period is shorter
} ts_tdm_plan;

static inline char *ts_tdm_route_of(const ts_tdm_demand *demand, uint32_t packet) {
    return &demand->routes[(size_t)packet * (demand->hops + 2)];
}

// How long to look for a shorter period than the first greedy one. Work is counted, never timed, so
// results repeat. A unit takes about two nanoseconds.
typedef struct {
    uint64_t refills; // the work of filling the table greedily, again and again
    uint64_t most;    // the work of the search
    uint32_t passes;  // and at most so many times that of moving every packet once
    bool exact_bound; // find the best bound first, so that the search stops as soon as it can
} ts_tdm_budget;

// Takes a plan with its network and its demands, and fills in the rest. Each demand's packets are
// then in order of slot. Returns false if the period would pass TS_TDM_MAX_PERIOD.
bool ts_tdm_make_table(ts_arena *arena, ts_tdm_plan *plan, ts_tdm_budget budget);

// Its steps. The first leaves the plan without a period.
void ts_tdm_make_room(ts_arena *arena, ts_tdm_plan *plan);

// Changes the plan only if it finds a shorter period, and says whether it then has one (greedy.c).
bool ts_tdm_fill(ts_arena *arena, ts_tdm_plan *plan, ts_tdm_budget budget);

// Shortens the period of a whole plan, down to its bound at best (search.c).
void ts_tdm_search(ts_arena *arena, ts_tdm_plan *plan, ts_tdm_budget budget);

#endif
