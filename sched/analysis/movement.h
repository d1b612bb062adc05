// What moving a phase's data costs, in closed form. The unit is abstract; it is not the joule.
//
// Reading the a-th word of a tile's memory, from 1, costs ceil(sqrt(a)). Delivering a word costs
// its route's M + D, times a weight. Every iteration starts from fresh memory, so it loads its
// inputs from the host and has its results read back.
// Routes and rows count only on one IPU21. Elsewhere the movement is that of the capture's reads.
//
// All figures are sums over the iterations. They are whole numbers, kept as doubles so that the
// largest phases round and do not wrap. Arenas are used only for the time of a call.
#ifndef TS_SCHED_ANALYSIS_MOVEMENT_H
#define TS_SCHED_ANALYSIS_MOVEMENT_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"
#include "sim/rows/rows.h"

typedef struct {
    double route;   // for each cycle of a delivered word's M + D
    double in, out; // for each word loaded from the host, and read back to it
} ts_cost_weights;

// For an initialiser: ts_cost_weights weights = {TS_DEFAULT_COST_WEIGHTS}.
#define TS_DEFAULT_COST_WEIGHTS .route = 1, .in = 1, .out = 1

// Between tiles. Rows that send a word twice, or forward it, differ from their capture in this.
typedef struct {
    double read_cost;
    double route_cycles;
} ts_movement;

// To and from the host. It is the same for every schedule of a phase.
typedef struct {
    double words_in;  // distinct words that are read before any transfer writes them
    double words_out; // distinct words that are written
    double read_cost; // of the words that go out
} ts_host_movement;

// The cost of reading `words` words from an address in memory.
TS_API uint64_t ts_read_cost(const ts_machine *machine, uint32_t address, uint32_t words);

// With each transfer sent once, from its own source.
TS_API ts_movement ts_movement_of_phase(const ts_machine *machine, const ts_phase *phase);

// Any rows may be given, but the figures mean something only for those that do not fail.
TS_API ts_movement ts_movement_of_rows(ts_arena *arena, const ts_machine *machine,
                                       const ts_phase *phase, const ts_rows *rows);

TS_API ts_host_movement ts_host_movement_of(ts_arena *arena, const ts_machine *machine,
                                            const ts_phase *phase);

static inline double ts_movement_cost(ts_movement movement, ts_host_movement host,
                                      ts_cost_weights weights) {
    return movement.read_cost + weights.route * movement.route_cycles + weights.in * host.words_in +
           weights.out * host.words_out + host.read_cost;
}

#endif
