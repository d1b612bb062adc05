// The state of the search for a shorter period, which only search.c and moves.c see. A cell is a
// carrier in one slot.
#ifndef TS_SCHED_FABRIC_TDM_SEARCHER_H
#define TS_SCHED_FABRIC_TDM_SEARCHER_H

#include "sched/fabric/tdm/table.h"
#include "sim/base/random.h"

typedef int16_t cost;

enum {
    LANES = 8,            // costs in a vector register
    WIDEST = 128 * LANES, // starts that one move looks at
    MOST_CELLS = 1 << 25, // carriers times slots
    HIGHEST_COST = 30000,
    // The work of an edge beside its vectors, of a move beside its edges, and of holding a cell.
    EDGE_WORK = 12,
    MOVE_WORK = 300,
    CELL_WORK = 8,
};

typedef struct {
    uint32_t demand;
    uint32_t slot; // TS_NONE while it has no place
    cost weight;
    char *route;
} packet;

typedef struct {
    ts_arena *arena;
    ts_tdm_plan *plan; // the best so far
    ts_tdm_graph graph;
    ts_random random;
    uint32_t unit;   // all lengths and link delays are multiples of it, and it is the slot here
    uint32_t period; // that is being tried
    uint32_t stride; // of `costs`
    packet *packets;
    uint32_t *owners;     // at [carrier * period + slot], or TS_NONE
    cost *costs;          // the owner's weight or 0; each carrier's start again after its period
    cost heaviest;        // that a packet may get, so that no route's sum overflows
    double length_weight; // a packet starts with 1, and this times the square of its hops
    ts_indices homeless;
    TS_VECTOR(cost) sums; // by node and start
    uint64_t work;
} searcher;

static inline uint32_t in_units(const searcher *self, uint32_t slots) {
    return self->unit == 1 ? slots : slots / self->unit;
}

static inline uint32_t width_for(uint32_t period) {
    return TS_MIN((period + LANES - 1) / LANES * LANES, WIDEST);
}

// Gives a packet the cells of its slot and route, if they are all free.
bool ts_tdm_settle(searcher *self, uint32_t index);

// Places the heavier of two packets that have no place, and evicts what is in its way.
void ts_tdm_move(searcher *self);

#endif
