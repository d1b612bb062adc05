// How many tiles are busy over time, summed so that the mean over any stretch takes two searches.
#ifndef TS_VIZ_TIMELINE_USAGE_H
#define TS_VIZ_TIMELINE_USAGE_H

#include "viz/timeline/bars.h"

typedef struct {
    uint32_t cycle;
    uint32_t busy;   // from this cycle to the next step's, in parts of TS_SOLID
    uint64_t before; // busy cycles of all tiles before this one
} ts_usage_step;

typedef struct {
    uint32_t count;
    const ts_usage_step *steps;
} ts_usage;

// Counts the bars of the tracks from `first` to `last`, each by its density.
ts_usage ts_usage_build(ts_arena *arena, const ts_bars *bars, ts_track first, ts_track last);

// The mean number of busy tiles from `from` up to `to`, which is later.
double ts_usage_mean(const ts_usage *usage, double from, double to);

#endif
