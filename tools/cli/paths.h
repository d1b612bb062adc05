// Mistakes with output paths that would cost the user a file, or mix two outputs.
#ifndef TOOLS_CLI_PATHS_H
#define TOOLS_CLI_PATHS_H

#include "tools/cli/command.h"

// Refuses an output that is the same file as an input, also by way of standard input or output.
// Either may be NULL.
bool cli_check_distinct(const char *output, const char *input, ts_error *error);

// Refuses an output that the command line names a second time, or that would share standard output
// with --csv. `output` is the option's own value, not a copy, or NULL.
bool cli_check_output(const cli_context *cli, const char *output, ts_error *error);

#endif
