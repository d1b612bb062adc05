#include "viz/timeline/summary.h"

ts_phase_result ts_phase_result_of(const ts_shown_schedule *schedule) {
    const ts_verdict *verdict = &schedule->verdict;
    return (ts_phase_result){verdict->status, verdict->rules, ts_program_cycles(verdict),
                             verdict->modelled};
}

ts_totals ts_totals_of(const ts_phase_summary *phases, uint32_t count, uint32_t pane) {
    ts_totals totals = {0};
    for (uint32_t i = 0; i < count; i++) {
        const ts_phase_result *outcome = &phases[i].panes[pane];
        if (phases[i].judged) {
            totals.judged++;
            totals.failed += outcome->status == TS_FAILED;
            totals.untested += outcome->status == TS_UNTESTED;
            totals.cycles += outcome->status != TS_FAILED ? outcome->program_cycles : 0;
            totals.modelled |= outcome->modelled;
        }
    }
    return totals;
}
