// All the commands, and all the options of one.
#ifndef TOOLS_CLI_TABLE_H
#define TOOLS_CLI_TABLE_H

#include "tools/cli/command.h"

extern const cli_command *const cli_commands[]; // ends with NULL

typedef struct {
    const cli_option *option;
    const char *title; // of its group
    bool shared;       // its field is in cli_context, and not in the command's settings
    size_t offset;
} cli_entry;

typedef TS_VECTOR(cli_entry) cli_entries;

// In the order of --help.
cli_entries cli_entries_of(ts_arena *arena, const cli_command *command);

#endif
