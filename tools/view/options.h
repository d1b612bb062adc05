// The options that `view` and `render` share.
#ifndef TOOLS_VIEW_OPTIONS_H
#define TOOLS_VIEW_OPTIONS_H

#include "tools/cli/command.h"
#include "viz/draw/canvas.h"
#include "viz/timeline/timeline.h"

typedef struct {
    const char *against, *against_machine, *samples, *image;
    ts_picture_size size; // zeroes for what was not given
    ts_timeline_options timeline;
} view_options;

extern const cli_option view_option_table[];

#endif
