// From the CLI_SOURCE options to the driver.
#ifndef TOOLS_CLI_SOURCE_H
#define TOOLS_CLI_SOURCE_H

#include "sched/run/batch.h"
#include "tools/cli/command.h"

// The source that the options name, or `automatic`. It refuses options that contradict each other.
bool cli_source(const cli_context *cli, ts_source *source, ts_error *error);

// A second source, as --against takes it: see ts_source_named. --widths, --effort and --relocate
// hold for it too.
bool cli_source_named(const cli_context *cli, const char *text, ts_source *source, ts_error *error);

// The second source for --against, --against-machine or both; the other is NULL. A machine alone
// runs the first source's policy, or `automatic` if that is a file, which fits one machine only.
// It sets cli->read so that both machines can run what is read.
bool cli_source_against(cli_context *cli, const char *against, const char *machine_spec,
                        const ts_source *first, ts_source *second, ts_error *error);

// A batch for the capture that is the first operand. The caller adds `report` and `context`.
ts_batch cli_batch(const cli_context *cli, const ts_source *sources, uint32_t source_count);

// The standard policies and `best`, for an option's `names`.
cli_names cli_policy_names;

#endif
