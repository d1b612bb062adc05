#include "tools/view/verdicts.h"

#include "sched/run/driver.h"
#include "sim/base/text.h"

enum {
    NOTED_FAILURES = 20
};

// Counts a failure.
static void judge(cli_context *cli, uint32_t phase, const char *name, ts_phase_result outcome,
                  uint32_t *failures) {
    char rules[TS_RULE_SET_TEXT];
    if (!ts_status_passes(outcome.status, cli->strict) && ++*failures <= NOTED_FAILURES) {
        cli_note("phase %u, %s: %s (%s)", phase, name, ts_status_name(outcome.status),
                 ts_rule_set_text(outcome.rules, rules));
        cli->failed = true;
    }
}

bool view_judge(cli_context *cli, ts_timeline *timeline, ts_error *error) {
    const ts_phase_summary *phases;
    if (!ts_timeline_verdicts(timeline, &phases, error)) {
        return false;
    }
    const ts_provider *provider = ts_timeline_provider(timeline);
    uint32_t failures = 0;
    uint32_t unjudged = 0;
    for (const ts_phase_summary *phase = phases; phase < phases + provider->phase_count; phase++) {
        unjudged += !phase->judged;
        for (uint32_t pane = 0; phase->judged && pane < provider->pane_count; pane++) {
            judge(cli, phase->number, provider->names[pane], phase->panes[pane], &failures);
        }
    }
    const ts_view *view = ts_timeline_view(timeline);
    if (view->pane_count > 0 && view->phases != phases) {
        const ts_shown_schedule *chosen = &view->panes[0]->schedule;
        judge(cli, chosen->phase->number, chosen->name, ts_phase_result_of(chosen), &failures);
    }
    if (failures > NOTED_FAILURES) {
        cli_note("and %u more", failures - NOTED_FAILURES);
    }
    if (unjudged > 0) {
        cli_note("the window closed with %u phase%s still to be judged", unjudged,
                 ts_plural(unjudged));
    }
    return true;
}
