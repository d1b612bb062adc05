#include "viz/report/axis.h"

#include <math.h>

static const double margin_share = 0.14; // of the range, for the labels of the outermost points
static const double lone_share = 0.04;   // of a value that has no range around it

// The smallest of 1, 2, 5, 10, 20 ... that is at least `least`.
static uint64_t round_step(double least) {
    for (uint64_t decade = 1;; decade *= 10) {
        static const uint64_t multiples[] = {1, 2, 5};
        for (size_t i = 0; i < sizeof multiples / sizeof *multiples; i++) {
            if ((double)(decade * multiples[i]) >= least) {
                return decade * multiples[i];
            }
        }
    }
}

ts_axis ts_axis_around(double low, double high, double from, double to, uint32_t ticks) {
    double margin = high > low ? fmax((high - low) * margin_share, 1) : fmax(high * lone_share, 4);
    ts_axis axis = {.low = low - margin, .high = high + margin, .from = from, .to = to};
    axis.tick_step = round_step((axis.high - axis.low + 1) / ticks);
    axis.first_tick = (uint64_t)ceil(fmax(axis.low, 0) / (double)axis.tick_step) * axis.tick_step;
    return axis;
}
