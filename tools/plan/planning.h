// From a command line to a plan, for `plan` and for the program timeline of `view` and `render`.
#ifndef TOOLS_PLAN_PLANNING_H
#define TOOLS_PLAN_PLANNING_H

#include "sched/run/plan/choice.h"
#include "sched/run/plan/plan.h"
#include "tools/cli/command.h"

typedef struct {
    const char *runs, *arrivals;
    bool no_sharing, copies, no_best;
    bool timeline; // see timeline.h
} planning_settings;

extern const cli_option planning_options[];

// A command that plans has this group, and these shared options.
#define PLANNING_GROUP(type, field) \
    { "Program", planning_options, offsetof(type, field) }

enum {
    PLANNING_SHARED = CLI_CAPTURE | CLI_SOURCE | CLI_THREADS | CLI_CLOCK | CLI_BARRIER | CLI_BUDGET
};

typedef struct {
    const cli_context *cli;
    const planning_settings *settings;
    ts_workload workload;
    bool given;                // the options name a schedule source, so there is nothing to choose
    const ts_menu *candidates; // by phase
    ts_staircase staircase;
    const ts_step *step;      // NULL if there is no plan; the reason has then been printed
    const ts_step *unlimited; // what any larger budget would come to
    ts_plan plan;
} planning;

// Sets cli->failed if there is no plan, or if its replay fails.
bool planning_run(cli_context *cli, const planning_settings *settings, planning **planned,
                  ts_error *error);

// The plan for other picks from the same candidates, or with copies where there is room for them.
bool planning_vary(const planning *planned, const uint32_t *picks, bool copies, ts_plan *plan,
                   ts_error *error);

#endif
