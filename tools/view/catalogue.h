// The phases that a timeline can show, and where their schedules come from.
#ifndef TOOLS_VIEW_CATALOGUE_H
#define TOOLS_VIEW_CATALOGUE_H

#include "tools/view/options.h"

// Reads all selected phases, and the schedules and samples that the options name, into `arena`. The
// command's context and the options must outlive the provider.
bool view_catalogue_read(const cli_context *cli, const view_options *options, ts_arena *arena,
                         ts_provider *provider, ts_error *error);

#endif
