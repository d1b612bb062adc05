#include "sched/run/suite/group.h"

#include <string.h>

bool ts_cases_read_alike(const ts_case *a, const ts_case *b) {
    return a->machine == b->machine && a->read.tile_count == b->read.tile_count &&
           a->read.scale_bytes == b->read.scale_bytes && strcmp(a->capture, b->capture) == 0;
}

ts_case_groups ts_suite_groups(ts_arena *arena, const ts_machine *default_machine,
                               const ts_suite *suite) {
    ts_case_groups groups = {0};
    bool *taken = TS_NEW(arena, bool, suite->case_count);
    uint32_t *order = TS_NEW(arena, uint32_t, suite->case_count);
    for (uint32_t first = 0; first < suite->case_count; first++) {
        if (taken[first]) {
            continue;
        }
        ts_case_group group = {suite, default_machine, .cases = order};
        for (uint32_t i = first; i < suite->case_count; i++) {
            if (!taken[i] && ts_cases_read_alike(&suite->cases[first], &suite->cases[i])) {
                taken[i] = true;
                order[group.count++] = i;
            }
        }
        order += group.count;
        *TS_PUSH(arena, &groups) = group;
    }
    return groups;
}

void ts_select_case_phases(ts_arena *arena, ts_selection *phases, const ts_case *entry,
                           bool first) {
    const ts_selection *more = &entry->read.phases;
    if (ts_selection_is_all(more) || (!first && ts_selection_is_all(phases))) {
        *phases = (ts_selection){0};
        return;
    }
    for (uint32_t i = 0; i < more->ranges.count; i++) {
        ts_selection_add(arena, phases, more->ranges.items[i].first, more->ranges.items[i].last);
    }
}

bool ts_group_open(ts_arena *arena, const ts_case_group *group, ts_group_capture *capture,
                   ts_error *error) {
    const ts_case *first = ts_group_case(group, 0);
    ts_read_options read = first->read;
    if (group->count > 1) {
        read.phases = (ts_selection){0};
        for (uint32_t i = 0; i < group->count; i++) {
            ts_select_case_phases(arena, &read.phases, ts_group_case(group, i), i == 0);
        }
    }
    capture->name = first->capture;
    capture->machine = *(first->machine ? first->machine : group->default_machine);
    read.described = first->machine || group->suite->force_machine ? NULL : &capture->machine;
    return ts_capture_open(arena, &capture->machine, first->capture, &read, &capture->reader,
                           error);
}
