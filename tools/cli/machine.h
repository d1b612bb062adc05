// From --machine, and the options that set one figure of a machine, to a ts_machine.
#ifndef TOOLS_CLI_MACHINE_H
#define TOOLS_CLI_MACHINE_H

#include "tools/cli/command.h"

// Sets cli->machine once the command line is parsed. With no --machine, a capture may replace it.
bool cli_choose_machine(cli_context *cli, ts_error *error);

// A second machine, as --against-machine takes it. --clock-mhz and its like hold for it too.
bool cli_machine_named(const cli_context *cli, const char *spec, ts_machine *machine,
                       ts_error *error);

// If the spec, which may be NULL, names a file, no output may replace that.
void cli_guard_machine_file(cli_context *cli, const char *spec);

#endif
