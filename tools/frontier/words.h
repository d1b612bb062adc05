// Users' text, made fit for tables and for command lines that can be pasted.
#ifndef TOOLS_FRONTIER_WORDS_H
#define TOOLS_FRONTIER_WORDS_H

#include "tools/cli/command.h"

// Printable and never empty, with no spaces at its ends, so that a table gives it back unchanged.
const char *frontier_name(ts_arena *arena, const char *text);

// One word for a shell, in printable characters.
const char *frontier_quote(ts_arena *arena, const char *text);

const char *frontier_command_line(const cli_context *cli);

// `list`, then `separator` unless either is empty, then `item`.
const char *frontier_join(ts_arena *arena, const char *list, const char *separator,
                          const char *item);

#endif
