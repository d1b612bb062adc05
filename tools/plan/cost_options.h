// The weights of the movement cost, for each command that reports it.
#ifndef TOOLS_PLAN_COST_OPTIONS_H
#define TOOLS_PLAN_COST_OPTIONS_H

#include "sched/analysis/movement.h"
#include "sim/base/text.h"
#include "tools/cli/options.h"

// With separators, or in exponent form where that would be too long.
ts_digits cost_text(double cost);

extern const cli_option cost_options[];

// A cli_group for a ts_cost_weights in a command's settings, whose default is
// {TS_DEFAULT_COST_WEIGHTS}.
#define COST_GROUP(type, field) \
    { "Movement cost", cost_options, offsetof(type, field) }

#endif
