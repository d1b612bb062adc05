// Between the fabric and a tile's memory.
#ifndef TS_SIM_FABRIC_IPU21_ARRIVALS_H
#define TS_SIM_FABRIC_IPU21_ARRIVALS_H

#include "sim/fabric/ipu21/engine.h"

// Items of one send that reach a tile's memory, one in each cycle from `start` to `end` - 1.
typedef struct {
    uint32_t start, end;
    uint32_t send, item; // the first is this item of the send
    ts_width width;
} ts_arrival;

// In order of time, and never two in one cycle.
typedef TS_VECTOR(ts_arrival) ts_arrivals;

// The word of its send that arrives in a cycle.
static inline uint32_t ts_arrival_offset(const ts_arrival *arrival, uint32_t cycle) {
    return (arrival->item + (cycle - arrival->start)) << arrival->width;
}

// Writes them through the tile's pointer. Tiles must come in order.
void ts_write_arrivals(ts_engine *engine, uint32_t tile, const ts_arrivals *arrivals);

#endif
