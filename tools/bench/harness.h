// What the parts of the harness share. Cases need only bench.h.
#ifndef TOOLS_BENCH_HARNESS_H
#define TOOLS_BENCH_HARNESS_H

#include "tools/bench/bench.h"

// Removes the scratch folder, if there is one.
void bench_clean_up(void);

// How many targets the figures so far have met and missed.
typedef struct {
    uint32_t met, missed;
} bench_tally;

bench_tally bench_targets(void);

#endif
