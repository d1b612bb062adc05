#include "sched/run/sweep/configurations.h"

#include "sched/fabric/scheduler.h"

#include <assert.h>
#include <string.h>

static void add_standard(ts_arena *arena, ts_policies *policies, ts_widths widths) {
    for (uint32_t i = 0; i < TS_STANDARD_POLICIES; i++) {
        ts_policy *policy = TS_PUSH(arena, policies);
        ts_error error;
        bool known = ts_policy_find(arena, ts_standard_policy(i), policy, &error);
        assert(known);
        (void)known;
        policy->widths = widths;
    }
}

ts_policies ts_standard_configurations(ts_arena *arena, const ts_phase *phase) {
    ts_policies policies = {0};
    add_standard(arena, &policies, TS_WIDTHS_ORDINARY);
    if (ts_anything_pairs(phase)) {
        add_standard(arena, &policies, TS_WIDTHS_PAIRED);
    }
    return policies;
}

bool ts_fabric_offers(ts_fabric_kind fabric, const char *policy) {
    const char *const *name = ts_scheduler_of(fabric)->policies;
    while (name != NULL && *name != NULL && strcmp(*name, policy) != 0) {
        name++;
    }
    return name == NULL || *name != NULL;
}
