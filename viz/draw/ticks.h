// Round numbers along an axis of whole things: cycles, bytes or tiles.
#ifndef TS_VIZ_DRAW_TICKS_H
#define TS_VIZ_DRAW_TICKS_H

#include "isa/api.h"

// Tick i is at first + i * step.
typedef struct {
    int64_t first, step;
    uint32_t count;
} ts_ticks;

// The multiples of 1, 2 or 5 times a power of ten from `low` to `high`, at least `spacing` apart
// on an axis of the given length.
ts_ticks ts_ticks_between(double low, double high, double length, double spacing);

#endif
