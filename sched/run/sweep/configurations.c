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

// A name that ends in a dash stands for all that have a number after it.
static bool is_named_by(const char *name, const char *policy) {
    size_t length = strlen(name);
    return strncmp(name, policy, length + (name[length - 1] != '-')) == 0;
}

bool ts_fabric_offers(ts_fabric_kind fabric, const ts_policy *policy) {
    const char *const *name = ts_scheduler_of(fabric)->policies;
    if (name == NULL) {
        return strcmp(policy->family, "packet") != 0;
    }
    while (*name != NULL && !is_named_by(*name, policy->name)) {
        name++;
    }
    return *name != NULL;
}

ts_policy_names ts_standard_policies_of(ts_arena *arena, ts_fabric_kind fabric) {
    ts_policy_names names = {0};
    const char *const *offered = ts_scheduler_of(fabric)->policies;
    for (uint32_t i = 0; offered == NULL && i < TS_STANDARD_POLICIES; i++) {
        *TS_PUSH(arena, &names) = ts_standard_policy(i);
    }
    for (; offered != NULL && *offered != NULL; offered++) {
        bool numbered = (*offered)[strlen(*offered) - 1] == '-';
        if (!numbered && strcmp(*offered, "best") != 0) {
            *TS_PUSH(arena, &names) = *offered;
        }
        for (uint32_t i = 0; numbered && i < TS_STANDARD_POLICIES; i++) {
            if (is_named_by(*offered, ts_standard_policy(i))) {
                *TS_PUSH(arena, &names) = ts_standard_policy(i);
            }
        }
    }
    return names;
}
