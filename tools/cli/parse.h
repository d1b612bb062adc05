// From the words of a command line to a command's context and settings.
#ifndef TOOLS_CLI_PARSE_H
#define TOOLS_CLI_PARSE_H

#include "tools/cli/command.h"

// Parses cli->argv from index `first` on. Options and operands may come in any order.
bool cli_parse(cli_context *cli, const cli_command *command, int first, void *settings,
               ts_error *error);

// Whether -h or --help stands among those words.
bool cli_asks_for_help(const cli_context *cli, int first);

#endif
