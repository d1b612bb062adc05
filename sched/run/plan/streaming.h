// Whether a Repeat's moving sources, such as a model's weights, should be kept in tile memory or
// streamed from the host. Kept words are loaded once. Streamed ones are loaded into a buffer before
// each run; with a second buffer, that goes on while the tiles compute. All times rest on the
// machine's settings for the host, and every phase's sources count as words of their own.
#ifndef TS_SCHED_RUN_PLAN_STREAMING_H
#define TS_SCHED_RUN_PLAN_STREAMING_H

#include "sched/analysis/movement.h"
#include "sim/program/workload.h"

typedef struct {
    // What the phase needs. Bytes are those of the tile that needs the most.
    bool moves; // if not, or if the phase never runs, only the capture's own words count
    uint64_t all_bytes, run_bytes; // to keep every iteration, and for one buffer
    uint64_t load_cycles;          // for one run, with its barrier
    uint64_t hideable_cycles;      // of those, behind the compute before a run
    uint64_t keep_cycles;          // to load every iteration once

    // The choice.
    uint32_t kept;    // iterations, from the first on
    uint32_t buffers; // 0 if all are kept, or else 1 or 2
    uint64_t cycles;  // that the program gains for it
    uint64_t hidden_cycles;
    uint64_t words; // that cross the host link
    // Keeping all is faster from so many runs on than streaming all, with two buffers unless
    // one was chosen. It is 0 if streaming costs no time.
    uint64_t break_even_runs;

    // The same choice in movement cost: loading the words, and reading them for each run. A buffer
    // lies where the lowest copy does, and is cheaper to read. Below the price `flip` of a loaded
    // word, streaming is cheaper. It is negative if streaming loads no more words than keeping.
    double keep_cost, stream_cost, flip;

    // Words that cross the host link under any plan within the memory, with the capture's own.
    uint64_t floor_words;
} ts_phase_streaming;

typedef struct {
    ts_phase_streaming *phases;
    uint64_t least_bytes; // for one buffer in each phase. With less memory, nothing is chosen.
    uint64_t all_bytes;   // to keep everything
    uint64_t used_bytes;  // by the choice, on its fullest tile
} ts_streaming;

// `memory` is what each tile has for kept words and buffers. It goes first to whatever saves the
// most cycles for each byte. The machine must have a host.
ts_streaming ts_streaming_choose(ts_arena *arena, const ts_machine *machine,
                                 const ts_workload *workload, uint64_t memory,
                                 ts_cost_weights weights);

#endif
