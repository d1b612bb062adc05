// The exit status of `view` and `render`.
#ifndef TOOLS_VIEW_VERDICTS_H
#define TOOLS_VIEW_VERDICTS_H

#include "tools/view/options.h"

// Notes each selected phase that does not pass, and sets the status by them and by the schedules
// that are shown.
bool view_judge(cli_context *cli, ts_timeline *timeline, ts_error *error);

#endif
