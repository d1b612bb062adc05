// What the scheduler's tests share.
#ifndef TESTS_SCHED_SUPPORT_H
#define TESTS_SCHED_SUPPORT_H

#include "sched/schedule.h"
#include "sim/capture/builder.h"
#include "tests/support/files.h"

// Addresses in four different elements.
enum {
    HERE = 0x60000,
    THERE = 0x70000,
    ELSEWHERE = 0x90000,
    FAR_AWAY = 0xc0000,
};

ts_policy policy_named(const char *name, ts_widths widths);

// Ends a phase, and fails the test unless it is valid.
ts_phase valid_phase(const ts_phase_builder *builder);

// A few tiles with many short transfers of every kind, so that controls and sends crowd each other.
ts_phase crowded_phase(ts_arena *arena, uint64_t seed);

// A few tiles that forward, copy and overwrite a few buffers, whole and in part.
ts_phase forwarding_phase(ts_arena *arena, const ts_machine *machine, uint64_t seed);

ts_schedule scheduled(ts_arena *arena, const ts_phase *phase, const ts_policy *policy);

// Fails the test unless the plain simulator passes the rows, in the cycles that the schedule
// claims. `label` names the case.
void assert_passes(ts_arena *arena, const ts_phase *phase, const ts_schedule *schedule,
                   const char *label);

void assert_passes_on(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_schedule *schedule, const char *label);

// Schedules, and checks as above.
ts_schedule passing(const ts_phase *phase, const char *policy, ts_widths widths);

bool same_rows(const ts_rows *a, const ts_rows *b);

#endif
