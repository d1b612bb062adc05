// The man page and bash completion, printed from the commands' own tables.
#ifndef TOOLS_INSTALL_REFERENCE_H
#define TOOLS_INSTALL_REFERENCE_H

#include "sim/base/arena.h"

void print_man_page(ts_arena *arena);
void print_completion(ts_arena *arena);

#endif
