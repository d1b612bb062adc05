// What a kind of network must provide to be scheduled. The members do what their namesakes in
// sched/schedule.h and sched/bound.h promise.
#ifndef TS_SCHED_FABRIC_SCHEDULER_H
#define TS_SCHED_FABRIC_SCHEDULER_H

#include "sched/bound.h"
#include "sched/schedule.h"

typedef struct {
    bool (*by_policy)(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_policy *policy, ts_schedule *schedule, ts_error *error);
    bool (*trades)(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                   const ts_policy *policy, ts_schedules *trades, ts_error *error);
    bool (*ordered)(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_piece *pieces, uint32_t count, ts_schedule *schedule, ts_error *error);
    bool (*timed)(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                  const ts_piece *pieces, uint32_t count, ts_schedule *schedule, ts_error *error);
    ts_bound (*bound)(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      ts_widths widths);
    // The names of the built-in policies that it takes, ending with NULL; or NULL for all of them.
    const char *const *policies;
} ts_scheduler;

#define X(upper, lower) extern const ts_scheduler ts_scheduler_##lower;
TS_FABRICS(X)
#undef X

const ts_scheduler *ts_scheduler_of(ts_fabric_kind kind);

// Makes a bound this long, unless it is longer.
static inline void ts_raise_bound(ts_bound *bound, uint64_t cycles, uint32_t tile,
                                  const char *reason) {
    if (cycles > bound->cycles) {
        bound->cycles = cycles < UINT32_MAX ? (uint32_t)cycles : UINT32_MAX;
        bound->tile = tile;
        bound->reason = reason;
    }
}

#endif
