// The phases that a timeline can show, and where their schedules come from.
#ifndef TOOLS_VIEW_CATALOGUE_H
#define TOOLS_VIEW_CATALOGUE_H

#include "tools/view/options.h"

typedef struct view_catalogue view_catalogue;

// Opens the capture and the schedules that the options name. It lives in the command's arena.
bool view_catalogue_open(const cli_context *cli, const view_options *options,
                         view_catalogue **catalogue, ts_error *error);

// Reads up to `most` more phases into `arena`, and gives a provider of them. It has no phases once
// the files have been read to their ends.
bool view_catalogue_read(view_catalogue *catalogue, ts_arena *arena, uint32_t most,
                         ts_provider *provider, ts_error *error);

// Sets the exit status by the schedules that are shown.
void view_judge(cli_context *cli, const ts_view *view);

#endif
