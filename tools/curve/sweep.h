// Runs at many rates, side by side.
#ifndef TOOLS_CURVE_SWEEP_H
#define TOOLS_CURVE_SWEEP_H

#include "sim/base/vector.h"
#include "tools/curve/load.h"

#define CURVE_RATE_STEP 0.005

typedef TS_VECTOR(double) curve_rates;
typedef TS_VECTOR(curve_point) curve_points;

// Appends a point for each rate, in their order.
bool curve_sweep(ts_arena *arena, const curve_load *load, curve_rates rates, uint32_t threads,
                 curve_points *points, ts_error *error);

// Finds the highest multiple of CURVE_RATE_STEP that does not saturate the network, which may be 0.
// The points lead up to it and a little past it, by rising rate.
bool curve_search(ts_arena *arena, const curve_load *load, uint32_t threads, curve_points *points,
                  double *saturation, ts_error *error);

#endif
