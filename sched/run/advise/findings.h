// What a piece of advice comes to, in the terms of the original capture.
#ifndef TS_SCHED_RUN_ADVISE_FINDINGS_H
#define TS_SCHED_RUN_ADVISE_FINDINGS_H

#include "sched/run/advise/advise.h"

// Bytes on a tile, which is named by its old number.
typedef struct {
    uint32_t tile, address, bytes;
    uint32_t new_address; // of a buffer that moves
    ts_move_reason reason;
} ts_buffer;

typedef TS_VECTOR(ts_buffer) ts_buffers;

// The memory that `advised` writes spare words to, by tile and address. All phases share it.
ts_buffers ts_spare_buffers(ts_arena *arena, const ts_placement *placement,
                            const ts_capture *advised);

// The buffers that are no longer where they were, by tile and address.
ts_buffers ts_moved_buffers(ts_arena *arena, const ts_placement *placement);

typedef struct {
    uint32_t tile;  // the busiest, by its old number; TS_NONE if the phase has no hot spot
    bool sends;     // or else it receives
    uint32_t alike; // other tiles that are nearly as busy
    uint64_t words, mean_words;
    uint32_t even_cycles; // a lower bound on one run, with the same words spread over all tiles
} ts_hot_spot;

// A hot spot is a sender or a receiver that sets the phase's length, far above the mean load.
ts_hot_spot ts_hot_spot_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           ts_phase_score measured);

#endif
