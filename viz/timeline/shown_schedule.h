// What a timeline shows: one schedule of one phase, as the engine saw it.
#ifndef TS_VIZ_TIMELINE_SHOWN_SCHEDULE_H
#define TS_VIZ_TIMELINE_SHOWN_SCHEDULE_H

#include "sim/capture/phase.h"
#include "sim/judge/verdict.h"
#include "sim/rows/rows.h"

typedef struct {
    const char *name; // of the schedule: a policy or a file
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_rows *rows; // NULL if the schedule has no encoding
    ts_verdict verdict;  // if it has no trace, the timeline replays the rows for one
    uint32_t lower_bound;
} ts_shown_schedule;

#endif
