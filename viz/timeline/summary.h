// How each phase of a program came out, and the totals over them.
#ifndef TS_VIZ_TIMELINE_SUMMARY_H
#define TS_VIZ_TIMELINE_SUMMARY_H

#include "viz/timeline/shown_schedule.h"

enum {
    TS_MAX_PANES = 2 // schedules of one phase that are shown together
};

typedef struct {
    ts_status status;
    ts_rule_set rules;
    uint64_t program_cycles; // its cycles times its iterations
    bool modelled;
} ts_phase_result;

typedef struct {
    uint32_t number, iterations;
    bool judged; // until then, only the number is known
    ts_phase_result panes[TS_MAX_PANES];
} ts_phase_summary;

typedef struct {
    uint32_t judged, failed, untested;
    uint64_t cycles; // of the phases that are judged and have not failed
    bool modelled;
} ts_totals;

ts_phase_result ts_phase_result_of(const ts_shown_schedule *schedule);
ts_totals ts_totals_of(const ts_phase_summary *phases, uint32_t count, uint32_t pane);

// The graver of its panes' statuses.
static inline ts_status ts_summary_status(const ts_phase_summary *phase) {
    return phase->panes[0].status > phase->panes[1].status ? phase->panes[0].status
                                                           : phase->panes[1].status;
}

#endif
