// What one schedule of a phase does that another does not, read off their traces.
#ifndef TS_SCHED_RUN_ADVISE_DIFFERENCES_H
#define TS_SCHED_RUN_ADVISE_DIFFERENCES_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"
#include "sim/fabric/trace.h"

// How the second schedule treats a transfer, beside the first.
typedef enum {
    TS_MORE_PAIRED,
    TS_LESS_PAIRED,
    TS_MORE_PIECES,
    TS_FEWER_PIECES,
    TS_MERGED, // one send carries it and another transfer
    TS_UNMERGED,
    TS_OTHER_SENDER, // only one of the two has a tile send it that is not its source
    TS_REORDERED,    // on some tile, it has overtaken the transfer before it
} ts_difference_kind;

enum {
    TS_DIFFERENCE_KINDS = TS_REORDERED + 1
};

typedef struct {
    uint32_t transfers;
    uint32_t largest; // the one among them that delivers the most words
} ts_difference;

// Fills `found`, by kind. A transfer that either schedule never delivers is left out.
void ts_differences_find(ts_arena *arena, const ts_phase *phase, const ts_trace *first,
                         const ts_trace *second, ts_difference found[TS_DIFFERENCE_KINDS]);

#endif
