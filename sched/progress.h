// How much of each transfer is placed, and which transfers that sets free.
#ifndef TS_SCHED_PROGRESS_H
#define TS_SCHED_PROGRESS_H

#include "sched/dependencies.h"
#include "sched/piece.h"
#include "sim/base/vector.h"

typedef struct {
    const ts_phase *phase;
    const ts_dependencies *dependencies;
    uint32_t *unplaced; // by transfer: words times receivers
    uint32_t *waiting;  // by node: edges from nodes that are not done
    uint32_t *ready, ready_count;
    uint32_t *stack;
} ts_progress;

ts_progress ts_progress_new(ts_arena *arena, const ts_phase *phase,
                            const ts_dependencies *dependencies);
void ts_progress_clear(ts_progress *progress);

void ts_progress_add(ts_progress *progress, const ts_piece *piece);
void ts_progress_remove(ts_progress *progress, const ts_piece *piece); // the last one added

// Whether the piece's transfer is ready, and has that much left.
bool ts_progress_admits(const ts_progress *progress, const ts_piece *piece, ts_error *error);

// Whether the pieces, all of which were admitted, bring every word to every receiver.
bool ts_progress_complete(ts_arena *arena, const ts_progress *progress, const ts_piece *pieces,
                          uint32_t count, ts_error *error);

#endif
