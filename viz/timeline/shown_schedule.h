// What a timeline shows: one schedule of one phase, as the engine saw it.
#ifndef TS_VIZ_TIMELINE_SHOWN_SCHEDULE_H
#define TS_VIZ_TIMELINE_SHOWN_SCHEDULE_H

#include "sim/capture/phase.h"
#include "sim/fabric/causes.h"
#include "sim/judge/verdict.h"
#include "sim/payload/payload.h"
#include "sim/rows/rows.h"

typedef struct {
    const char *name; // of the schedule: a policy or a file
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_rows *rows; // NULL if the schedule has no encoding at all
    ts_verdict verdict;  // if it has no trace, the timeline replays the rows for one
    uint32_t lower_bound;
    ts_causes causes;
    ts_payload_result payload; // for its groups of sample mismatches
} ts_shown_schedule;

// A slot-table problem is measured by its period, and not by its cycles.
static inline bool ts_bound_is_on_period(const ts_shown_schedule *schedule) {
    return schedule->phase->channels && schedule->verdict.period > 0;
}

// The causes in the rows come first, and then the groups of samples.
static inline uint32_t ts_cause_count(const ts_shown_schedule *schedule) {
    return schedule->causes.count + schedule->payload.mismatch_group_count;
}

static inline const ts_cause *ts_cause_at(const ts_shown_schedule *schedule, uint32_t index) {
    return index < schedule->causes.count
               ? &schedule->causes.items[index]
               : &schedule->payload.mismatch_groups[index - schedule->causes.count];
}

#endif
