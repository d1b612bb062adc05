// The program timeline of `view` and `render`.
#ifndef TOOLS_PLAN_TIMELINE_H
#define TOOLS_PLAN_TIMELINE_H

#include "tools/plan/planning.h"
#include "tools/view/options.h"

extern const cli_option program_timeline_options[];

// Two cli_groups for a planning_settings. The command takes PLANNING_SHARED too.
#define PROGRAM_TIMELINE_GROUPS(type, field) \
    {"Program", program_timeline_options, offsetof(type, field)}, PLANNING_GROUP(type, field)

// By --program, or by an option that only a program has.
bool program_timeline_wanted(const cli_context *cli);

// Plans the program. If there is no plan, the scene has no type, and the reason has been printed.
bool program_timeline_open(cli_context *cli, const planning_settings *settings,
                           const view_options *view, ts_scene *scene, ts_error *error);

#endif
