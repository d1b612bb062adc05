// One iteration of a schedule, indexed so that a frame and a hit test are quick. It never changes.
#ifndef TS_VIZ_TIMELINE_INDEXED_TRACE_H
#define TS_VIZ_TIMELINE_INDEXED_TRACE_H

#include "sim/base/vector.h"
#include "viz/network/loads.h"
#include "viz/timeline/chain.h"
#include "viz/timeline/shown_schedule.h"
#include "viz/timeline/usage.h"

enum {
    TS_SHOWN_FAULTS = 10000
};

typedef struct {
    ts_shown_schedule schedule;
    const ts_trace *trace; // empty if there are no rows
    uint32_t end;          // nothing happens from this cycle on
    uint32_t fault_count;  // of the verdict's, those that can be visited
    ts_row_sizes sizes;
    ts_bars bars;
    ts_usage sending, receiving; // a borrowed lane counts as sending
    ts_loads loads;
    ts_chain chain;
    // A transfer's writes are first_write[transfer], then next_write[that], up to TS_NONE.
    const uint32_t *first_write, *next_write;
} ts_indexed_trace;

// With an iteration of TS_NONE, it takes that of the first fault, or else the first. One past the
// phase's last means its last. The result points into the schedule's phase, rows and verdict.
bool ts_indexed_trace_build(ts_arena *arena, const ts_shown_schedule *schedule, uint32_t iteration,
                            ts_indexed_trace *indexed, ts_error *error);

// These take any tile.
uint32_t ts_indexed_trace_row_cycles(const ts_indexed_trace *indexed, uint32_t tile);
uint32_t ts_indexed_trace_items(const ts_indexed_trace *indexed, ts_track track, uint32_t tile);

// Where a fault is drawn. One that has no cycle of its own goes at the end of its tile's row.
uint32_t ts_fault_cycle(const ts_indexed_trace *indexed, const ts_fault *fault);

static inline ts_fabric_kind ts_indexed_trace_fabric(const ts_indexed_trace *indexed) {
    return ts_phase_fabric(indexed->schedule.machine, indexed->schedule.phase);
}

// The first of a transfer's writes, or TS_NONE. The transfer may be TS_NONE too.
static inline uint32_t ts_first_write(const ts_indexed_trace *indexed, uint32_t transfer) {
    return transfer < indexed->schedule.phase->transfer_count ? indexed->first_write[transfer]
                                                              : TS_NONE;
}

static inline bool ts_fault_applies(const ts_indexed_trace *indexed, const ts_fault *fault) {
    return fault->iteration == TS_NONE || fault->iteration == indexed->trace->iteration;
}

#endif
