// This defines all that sim/base/arena.c does, so the linker leaves the library's copy out.
#include "tests/robustness/failing_arena.h"

#include <stdbool.h>
#include <stdlib.h>

atomic_long allocation_count;
long failing_allocation = -1;

static bool fails_now(void) {
    return allocation_count++ == failing_allocation;
}

#define TS_BLOCK_FOR_EACH_ALLOCATION
#define malloc(bytes) (fails_now() ? NULL : malloc(bytes))
#define calloc(count, size) (fails_now() ? NULL : calloc(count, size))
#define realloc(block, bytes) (fails_now() ? NULL : realloc(block, bytes))

#include "sim/base/arena.c" // NOLINT(bugprone-suspicious-include)
