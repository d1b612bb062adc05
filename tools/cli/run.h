// From a command line to an exit status.
#ifndef TOOLS_CLI_RUN_H
#define TOOLS_CLI_RUN_H

#include "tools/cli/command.h"

enum {
    CLI_EXIT_PASSED = 0,
    CLI_EXIT_FAILED = 1,
    CLI_EXIT_BAD_INPUT = 2,
};

// Parses argv from index `first` on and runs the command, or prints its help. `invocation` is what
// starts the command: "tilesim replay".
int cli_run(const cli_command *command, const char *invocation, int argc, char **argv, int first);

// Gives `status`, unless standard output could not be written.
int cli_finish(int status);

#endif
