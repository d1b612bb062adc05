// Counts every fault, and keeps those that come first, overall and for each rule.
#ifndef TS_SIM_JUDGE_FAULT_LOG_H
#define TS_SIM_JUDGE_FAULT_LOG_H

#include "sim/base/vector.h"
#include "sim/judge/verdict.h"

// Faults are listed in this order: by `time`, which has the iteration and the cycle, then by tile.
typedef struct {
    uint64_t time;
    uint32_t tile;
} ts_fault_rank;

typedef struct {
    ts_arena *arena;
    uint32_t limit;      // of faults to keep
    uint32_t iterations; // of the phase
    bool full;
    // Once it is full, a fault must rank before one of these.
    ts_fault_rank last_rank, first_ranks[TS_RULE_COUNT];
    TS_VECTOR(ts_fault) faults;
    uint64_t counts[TS_RULE_COUNT];
} ts_fault_log;

// The iteration and the cycle may be TS_NONE.
typedef struct {
    uint32_t iteration, tile, cycle;
} ts_place;

// Returns the fault for the caller to complete before it reports another, or NULL if it is only
// counted.
ts_fault *ts_report(ts_fault_log *log, ts_rule rule, ts_place place, const char *format, ...)
    TS_PRINTF(4, 5) __attribute__((cold));

// Sets the verdict's status, rules and faults, which go into `arena`.
void ts_fault_log_close(ts_fault_log *log, ts_arena *arena, ts_verdict *verdict);

// A fault of timing is the same in every iteration.
static inline ts_place ts_always(uint32_t tile, uint32_t cycle) {
    return (ts_place){TS_NONE, tile, cycle};
}

#endif
