// replay --suite: many cases, a line for each.
#ifndef TOOLS_REPLAY_SUITE_H
#define TOOLS_REPLAY_SUITE_H

#include "tools/cli/command.h"

typedef struct {
    const char *path, *results, *junit;
    bool update;
} suite_settings;

extern const cli_option suite_options[];

// Refuses a capture or its options beside --suite, and the suite's options without it.
bool suite_check_usage(const cli_context *cli, const suite_settings *settings, ts_error *error);

bool suite_run(cli_context *cli, const suite_settings *settings, ts_error *error);

#endif
