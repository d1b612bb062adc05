// How a sweep uses threads under a limit on its memory, such as `ulimit -v` sets.
#ifndef TOOLS_FRONTIER_MEMORY_H
#define TOOLS_FRONTIER_MEMORY_H

#include "isa/api.h"

// No more threads than leave room for the work: each reserves a stack and a heap.
uint32_t frontier_affordable_threads(uint32_t wanted);

// If an allocation fails in one thread while another draws with the same font, cairo aborts. So
// under a limit, only one thread may draw at a time.
bool frontier_draws_singly(void);

#endif
