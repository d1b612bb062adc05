// What --help prints.
#ifndef TOOLS_CLI_HELP_H
#define TOOLS_CLI_HELP_H

#include "tools/cli/command.h"

#include <stdio.h>

extern const char cli_overview[], cli_conventions[];

void cli_print_overview(FILE *file);

// `invocation` is what starts the command: "tilesim replay".
void cli_print_help(ts_arena *arena, const char *invocation, const cli_command *command);

#endif
