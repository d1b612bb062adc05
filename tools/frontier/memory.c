#include "tools/frontier/memory.h"

#include "sim/base/vector.h"
#include "tools/cli/heap.h"

enum {
    BYTES_PER_THREAD = 128 << 20
};

uint32_t frontier_affordable_threads(uint32_t wanted) {
    uint64_t most = cli_memory_limit() / BYTES_PER_THREAD;
    return most >= wanted ? wanted : (uint32_t)TS_MAX(most, 1);
}

bool frontier_draws_singly(void) {
    return cli_memory_limit() != UINT64_MAX;
}
