// One iteration of a subject, indexed so that a frame and a hit test are quick. It never changes.
#ifndef TS_VIZ_TIMELINE_SHEET_H
#define TS_VIZ_TIMELINE_SHEET_H

#include "viz/timeline/chain.h"
#include "viz/timeline/subject.h"
#include "viz/timeline/usage.h"

enum {
    TS_SHOWN_FAULTS = 10000
};

typedef struct {
    ts_subject subject;
    const ts_trace *trace; // empty if there are no rows
    uint32_t end;          // nothing happens from this cycle on
    uint32_t fault_count;  // of the verdict's, those that can be visited
    ts_row_sizes sizes;
    ts_bars bars;
    ts_usage sending, receiving; // a borrowed lane counts as sending
    ts_chain chain;
    // A transfer's writes are first_write[transfer], then next_write[that], up to TS_NONE.
    const uint32_t *first_write, *next_write;
} ts_sheet;

// With an iteration of TS_NONE, it takes that of the first fault, or else the first. One past the
// phase's last means its last. The sheet points into the subject's phase, rows and verdict.
bool ts_sheet_build(ts_arena *arena, const ts_subject *subject, uint32_t iteration, ts_sheet *sheet,
                    ts_error *error);

// These take any tile of the machine.
uint32_t ts_sheet_row_cycles(const ts_sheet *sheet, uint32_t tile);
uint32_t ts_sheet_items(const ts_sheet *sheet, ts_track track, uint32_t tile);

// Where a fault is drawn. One that has no cycle of its own goes at the end of its tile's row.
uint32_t ts_fault_cycle(const ts_sheet *sheet, const ts_fault *fault);

static inline bool ts_fault_applies(const ts_sheet *sheet, const ts_fault *fault) {
    return fault->iteration == TS_NONE || fault->iteration == sheet->trace->iteration;
}

#endif
