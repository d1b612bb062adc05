// What a capture does not say about its program: how often each phase runs, and how long each tile
// computes before it.
#ifndef TS_SIM_PROGRAM_WORKLOAD_H
#define TS_SIM_PROGRAM_WORKLOAD_H

#include "sim/capture/reader.h"

enum {
    TS_MAX_RUNS = 1000000000
};

typedef struct {
    ts_capture capture;
    uint32_t *runs;           // by phase, in the capture's order
    uint32_t *compute_cycles; // by phase * tile_count + tile
} ts_workload;

// Each phase runs once for each iteration, and no tile computes.
TS_API ts_workload ts_workload_of(ts_arena *arena, ts_capture capture);

// These read CSV files of phase, runs and of phase, tile, cycles. What a file leaves out stays as
// it is. A phase that the capture lacks is an error, unless `selected` leaves it out.
TS_API bool ts_workload_read_runs(ts_arena *arena, ts_workload *workload, const char *path,
                                  const ts_selection *selected, ts_error *error);
TS_API bool ts_workload_read_arrivals(ts_arena *arena, ts_workload *workload, const char *path,
                                      const ts_selection *selected, ts_error *error);

#endif
