// The slots in which each carrier is held, as bits on a timeline that grows as it is needed, and
// the search for the first slot in which a packet has a free route.
#ifndef TS_SCHED_FABRIC_TDM_OCCUPANCY_H
#define TS_SCHED_FABRIC_TDM_OCCUPANCY_H

#include "sched/fabric/tdm/graph.h"

typedef struct {
    ts_arena *arena, *bits_arena;
    const ts_tdm_network *network;
    bool shared; // every tile does the same, so carriers are told apart only by their port
    uint32_t carrier_count;
    uint32_t stride; // words for each carrier
    uint64_t *bits;
    uint32_t *load;              // by carrier: the slots that are held
    uint32_t injection_end, end; // after the last slot ever held: of an injection port, of any
    TS_VECTOR(uint64_t) reach;   // for the search, by node and then by edge
    uint64_t work;               // edges that searches have looked at
} ts_tdm_occupancy;

ts_tdm_occupancy ts_tdm_occupancy_new(ts_arena *arena, const ts_tdm_network *network, bool shared);

static inline uint32_t ts_tdm_shared_carrier(bool shared, uint32_t carrier) {
    return shared ? carrier % TS_TDM_PORTS : carrier;
}

// Holds or frees the route's carriers for so many slots.
void ts_tdm_hold(ts_tdm_occupancy *occupancy, uint32_t source, const char *route, uint32_t slot,
                 uint32_t slots, bool held);

// The first slot from `from` on in which a packet can go along the graph, or TS_NONE if that is
// past the longest period. Of the free routes it writes the one over the least loaded links.
uint32_t ts_tdm_find_slot(ts_tdm_occupancy *occupancy, const ts_tdm_graph *graph, uint32_t phits,
                          uint32_t from, char *route, uint32_t hops);

// For how many slots from `slot` on the route is free, up to `most`.
uint32_t ts_tdm_free_run(ts_tdm_occupancy *occupancy, uint32_t source, const char *route,
                         uint32_t slot, uint32_t most);

uint32_t ts_tdm_next_free(const ts_tdm_occupancy *occupancy, uint32_t carrier, uint32_t from);

// The shortest period that has every injection, and in which what wraps round collides with
// nothing.
uint32_t ts_tdm_fold(const ts_tdm_occupancy *occupancy);

#endif
