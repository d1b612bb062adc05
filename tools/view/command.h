// What the commands `view` and `render` have in common.
#ifndef TOOLS_VIEW_COMMAND_H
#define TOOLS_VIEW_COMMAND_H

#include "tools/plan/timeline.h"

typedef struct {
    const char *output; // for `view`, the screenshot
    view_options view;
    planning_settings planning;
} view_settings;

// Fields of a cli_command.
#define VIEW_COMMAND_FIELDS                                                                     \
    .least_operands = 1, .most_operands = 1,                                                    \
    .shared = CLI_CAPTURE | CLI_SOURCE | CLI_THREADS | CLI_STRICT | PLANNING_SHARED,            \
    .groups =                                                                                   \
        (const cli_group[]){{"The timeline", view_option_table, offsetof(view_settings, view)}, \
                            PROGRAM_TIMELINE_GROUPS(view_settings, planning),                   \
                            {0}},                                                               \
    .settings_size = sizeof(view_settings), .defaults = &(const view_settings) {                \
        .view.timeline = TS_TIMELINE_DEFAULTS                                                   \
    }

#endif
