// The library's arena, built so that any one of its allocations can be made to fail.
#ifndef TESTS_ROBUSTNESS_FAILING_ARENA_H
#define TESTS_ROBUSTNESS_FAILING_ARENA_H

#include <stdatomic.h>

// Allocations are counted from 0, and the one with the number `failing_allocation` fails.
extern atomic_long allocation_count;
extern long failing_allocation;

#endif
