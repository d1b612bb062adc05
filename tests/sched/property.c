// Seeded random phases under every policy, judged by the plain simulator.
#include "sched/bound.h"
#include "tests/sched/support.h"
#include "tests/twin/random_phase.h"

// The rows pass, the bound holds, and the pieces give the same rows again, by time and by order.
static void check(ts_arena *arena, const ts_phase *phase, const ts_policy *policy, uint32_t seed) {
    const ts_machine *machine = test_machine();
    const char *label =
        ts_format(arena, "seed %u, %s, %s", seed, policy->name, ts_widths_name(policy->widths));
    ts_schedule schedule = scheduled(arena, phase, policy);
    assert_passes(arena, phase, &schedule, label);

    ts_bound bound = ts_bound_for_policies(ts_lower_bound(arena, machine, phase, policy->widths));
    cr_assert(bound.endpoint_items <= bound.cycles && bound.cycles <= schedule.cycles,
              "%s: %u cycles beat the bound of %u, whose tile %s", label, schedule.cycles,
              bound.cycles, bound.reason);

    ts_schedule again;
    ts_error error;
    cr_assert(ts_schedule_timed(arena, machine, phase, schedule.pieces, schedule.piece_count,
                                &again, &error));
    cr_assert(!again.clash && same_rows(&schedule.rows, &again.rows), "%s: by time", label);
    cr_assert(ts_schedule_ordered(arena, machine, phase, schedule.pieces, schedule.piece_count,
                                  &again, &error),
              "%s: %s", label, error.message);
    if (policy->effort) { // a search has no one order that gives its times
        assert_passes(arena, phase, &again, label);
    } else {
        cr_assert(same_rows(&schedule.rows, &again.rows), "%s: by order", label);
    }
}

static void check_policies(const ts_phase *phase, ts_arena *arena, uint32_t seed) {
    static const char *const other_waves[] = {"stream-1", "stream-7", "balanced-1", "balanced-7"};
    for (uint32_t p = 0; p < TS_STANDARD_POLICIES + TS_COUNT(other_waves); p++) {
        const char *name = p < TS_STANDARD_POLICIES ? ts_standard_policy(p)
                                                    : other_waves[p - TS_STANDARD_POLICIES];
        ts_policy policy = policy_named(name, (ts_widths)((seed + p) % 4));
        check(arena, phase, &policy, seed);
    }
    ts_policy best = policy_named("best", seed % 2 ? TS_WIDTHS_AUTO : (ts_widths)(seed / 2 % 3));
    best.effort = 5;
    check(arena, phase, &best, seed);
}

Test(property, every_policy_passes_random_phases, .timeout = 600) {
    for (uint32_t seed = 0; seed < test_seeds(40); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase = random_phase(arena, test_machine(), seed);
        check_policies(&phase, arena, seed);
        ts_arena_free(arena);
    }
}

Test(property, every_policy_passes_crowded_phases, .timeout = 600) {
    for (uint32_t seed = 0; seed < test_seeds(80); seed++) {
        ts_arena *arena = ts_arena_child(test_arena());
        ts_phase phase = crowded_phase(arena, seed);
        check_policies(&phase, arena, seed);
        ts_arena_free(arena);
    }
}
