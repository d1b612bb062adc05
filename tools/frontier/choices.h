// From the options of `tilesim frontier` to the configurations that it measures.
#ifndef TOOLS_FRONTIER_CHOICES_H
#define TOOLS_FRONTIER_CHOICES_H

#include "sched/run/sweep/sweep.h"
#include "tools/cli/command.h"

typedef struct {
    cli_texts policies, plugins, rows, schedules;
    ts_indices words;
    ts_widths widths; // if --widths was given
    bool best, relocate;
} frontier_choices;

extern const cli_option frontier_choice_options[];

// Sets the sweep's configurations, and adds their files to its manifest.
bool frontier_choose(const cli_context *cli, const frontier_choices *choices, ts_sweep *sweep,
                     ts_error *error);

#endif
