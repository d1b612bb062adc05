// How the command gets its memory from the system.
#ifndef TOOLS_CLI_HEAP_H
#define TOOLS_CLI_HEAP_H

#include <stdint.h>

// The bytes that `ulimit -v` or `ulimit -d` allows, or UINT64_MAX.
uint64_t cli_memory_limit(void);

// Sets malloc up for arenas that come and go. Call it once, before any thread starts.
void cli_tune_heap(void);

#endif
