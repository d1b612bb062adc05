// A group is the cases of a suite that read one capture in the same way, so that one reading
// serves them all.
#ifndef TS_SCHED_RUN_SUITE_GROUP_H
#define TS_SCHED_RUN_SUITE_GROUP_H

#include "sched/run/suite/suite.h"

typedef struct {
    const ts_suite *suite;
    const ts_machine *default_machine;
    uint32_t count;
    const uint32_t *cases; // indices into the suite, rising
} ts_case_group;

typedef TS_VECTOR(ts_case_group) ts_case_groups;

// In the order of their first cases.
ts_case_groups ts_suite_groups(ts_arena *arena, const ts_machine *default_machine,
                               const ts_suite *suite);

static inline const ts_case *ts_group_case(const ts_case_group *group, uint32_t index) {
    return &group->suite->cases[group->cases[index]];
}

// Whether two cases may be in one group.
bool ts_cases_read_alike(const ts_case *a, const ts_case *b);

// Widens a selection that other cases have filled, or with `first` starts it.
void ts_select_case_phases(ts_arena *arena, ts_selection *phases, const ts_case *entry, bool first);

typedef struct {
    ts_capture_reader *reader;
    const char *name;
    ts_machine machine; // the cases', or the one that the capture describes
} ts_group_capture;

// Opens the capture at the phases of all the cases. `capture` must stay where it is.
bool ts_group_open(ts_arena *arena, const ts_case_group *group, ts_group_capture *capture,
                   ts_error *error);

// Replays the cases, and gives a result for each, in `arena`, with no ceiling checked. It fails if
// any case has bad input, and a group of several may also fail for having too many files.
bool ts_group_replay(ts_arena *arena, const ts_case_group *group, uint32_t threads, bool strict,
                     ts_case_result *results, ts_error *error);

#endif
