#include "tools/plan/planning.h"

#include "tools/cli/progress.h"
#include "tools/cli/source.h"

const cli_option planning_options[] = {
    {"runs", 0, "FILE", CLI_TEXT(planning_settings, runs),
     .help = "a CSV of phase, runs: how often each phase runs (default its iterations)"},
    {"arrivals", 0, "FILE", CLI_TEXT(planning_settings, arrivals),
     .help = "a CSV of phase, tile, cycles: how long each tile computes before each run "
             "(default 0)"},
    {"no-sharing", 0, NULL, CLI_FLAG(planning_settings, no_sharing),
     .help = "give every row a slot of its own"},
    {"copies", 0, NULL, CLI_FLAG(planning_settings, copies),
     .help = "spend what the fastest schedules leave of the budget on separate copies of rows, "
             "to save their patching"},
    {"no-best", 0, NULL, CLI_FLAG(planning_settings, no_best),
     .help = "choose among the standard policies only, which is quicker"},
    {0},
};

static bool load_workload(planning *p, ts_error *error) {
    const cli_context *cli = p->cli;
    const planning_settings *settings = p->settings;
    ts_capture capture;
    if (!ts_capture_load(cli->arena, &cli->machine, cli->operands.items[0], &cli->read, &capture,
                         error)) {
        return false;
    }
    if (!cli->machine.chips.count) {
        return TS_FAIL(
            error,
            "a plan shares and places rows by the IPU21's instructions and memory, so it "
            "needs ipu21, on any number of chips; for %s, use replay or frontier",
            cli->machine.name);
    }
    p->workload = ts_workload_of(cli->arena, capture);
    return (!settings->runs || ts_workload_read_runs(cli->arena, &p->workload, settings->runs,
                                                     &cli->read.phases, error)) &&
           (!settings->arrivals ||
            ts_workload_read_arrivals(cli->arena, &p->workload, settings->arrivals,
                                      &cli->read.phases, error));
}

static void show_progress(void *context, const char *stage, uint32_t done, uint32_t total) {
    (void)context;
    cli_progress((double)done / total, "%s candidates", stage);
}

static bool find_candidates(planning *p, ts_error *error) {
    const cli_context *cli = p->cli;
    if (cli_given(cli, "max-row-bytes") || cli_given(cli, "relocate")) {
        return TS_FAIL(error, "--%s is for a given schedule; a plan is limited by --budget",
                       cli_given(cli, "relocate") ? "relocate" : "max-row-bytes");
    }
    ts_menu_options options = {.fixed_widths = cli_given(cli, "widths"),
                               .widths = (ts_widths)cli->source.widths,
                               .skip_best = p->settings->no_best,
                               .fixed_effort = cli_given(cli, "effort"),
                               .effort = cli->source.effort,
                               .threads = cli->threads,
                               .progress = show_progress};
    return ts_menus_make(cli->arena, &cli->machine, &p->workload.capture, &options, &p->candidates,
                         error) ||
           TS_FAIL_AT(error, "%s", cli->operands.items[0]);
}

static bool take_source(planning *p, ts_error *error) {
    const cli_context *cli = p->cli;
    ts_source source;
    if (!cli_source(cli, &source, error)) {
        return false;
    }
    if (!ts_menus_of_source(cli->arena, &cli->machine, &p->workload.capture, &cli->read, &source,
                            cli->threads, &p->candidates, error)) {
        // The errors of a file of rows or timing name that file.
        return source.kind == TS_SOURCE_POLICY && TS_FAIL_AT(error, "%s", cli->operands.items[0]);
    }
    return true;
}

static bool has_candidates(const planning *p) {
    for (uint32_t i = 0; i < p->workload.capture.phase_count; i++) {
        if (p->candidates[i].count == 0) {
            cli_note("no plan: phase %u has no schedule that passes\n%s",
                     p->workload.capture.phases[i].number, p->candidates[i].failure);
            return false;
        }
        if (p->candidates[i].failed) {
            cli_note("warning: phase %u: %u of its schedules did not pass, and cannot be chosen",
                     p->workload.capture.phases[i].number, p->candidates[i].failed);
        }
    }
    return true;
}

bool planning_vary(const planning *planned, const uint32_t *picks, bool copies, ts_plan *plan,
                   ts_error *error) {
    const cli_context *cli = planned->cli;
    ts_layout_options options = {.sharing = !planned->settings->no_sharing,
                                 .copies_within = copies ? cli->machine.row_budget : 0};
    return ts_plan_make(cli->arena, &cli->machine, &planned->workload, planned->candidates, picks,
                        options, cli->threads, plan, error);
}

static bool all_pass(const planning *p) {
    const cli_context *cli = p->cli;
    bool passed = true;
    for (uint32_t i = 0; i < p->workload.capture.phase_count; i++) {
        const ts_result *result = &p->plan.phases[i].result;
        if (!ts_status_passes(result->verdict.status, cli->strict)) {
            cli_note("%s", ts_result_diagnosis(cli->arena, &cli->machine,
                                               &p->workload.capture.phases[i], result));
            passed = false;
        }
    }
    return passed;
}

static bool choose(planning *p, ts_error *error) {
    const cli_context *cli = p->cli;
    cli_progress(-1, "choosing");
    if (!ts_choose(cli->arena, &cli->machine, &p->workload, p->candidates, !p->settings->no_sharing,
                   TS_DEFAULT_CHOICE_LIMITS, &p->staircase, error)) {
        return false;
    }
    p->step = ts_staircase_take(&p->staircase, cli->machine.row_budget);
    if (!p->step) {
        const ts_step *smallest = &p->staircase.steps.items[0];
        cli_note("no plan fits in %u bytes: tile %u needs %llu. The smallest budget that can be "
                 "met is --budget %llu",
                 cli->machine.row_budget, smallest->tile, (unsigned long long)smallest->bytes,
                 (unsigned long long)smallest->bytes);
        return true;
    }
    p->unlimited = ts_staircase_take(&p->staircase, UINT64_MAX);
    // Copies made any earlier would have to give way to the next step, which could cost cycles.
    bool copies = p->settings->copies && p->step == p->unlimited;
    return planning_vary(p, p->step->picks, copies, &p->plan, error);
}

bool planning_run(cli_context *cli, const planning_settings *settings, planning **planned,
                  ts_error *error) {
    planning *p = *planned = TS_NEW(cli->arena, planning, 1);
    p->cli = cli;
    p->settings = settings;
    const cli_source_options *source = &cli->source;
    p->given = source->policy || source->plugin || source->rows || source->schedule;
    if (!load_workload(p, error) ||
        !(p->given ? take_source(p, error) : find_candidates(p, error)) ||
        (has_candidates(p) && !choose(p, error))) {
        return false;
    }
    cli_progress_clear();
    cli->failed = !p->step || !all_pass(p);
    return true;
}
