#include "viz/draw/ticks.h"

#include <math.h>

static int64_t round_step(double least) {
    int64_t power = 1;
    while ((double)power * 5 < least && power < INT64_MAX / 100) {
        power *= 10;
    }
    return power * ((double)power >= least ? 1 : (double)power * 2 >= least ? 2 : 5);
}

ts_ticks ts_ticks_between(double low, double high, double length, double spacing) {
    if (!(high >= low && length > 0)) {
        return (ts_ticks){.step = 1};
    }
    int64_t step = round_step((high - low) * spacing / length);
    int64_t first = (int64_t)ceil(low / (double)step);
    int64_t last = (int64_t)floor(high / (double)step);
    return (ts_ticks){.first = first * step, .step = step, .count = (uint32_t)(last - first + 1)};
}
