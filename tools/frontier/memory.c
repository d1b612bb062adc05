#include "tools/frontier/memory.h"

#include "sim/base/vector.h"

#include <sys/resource.h>

enum {
    BYTES_PER_THREAD = 128 << 20
};

// UINT64_MAX if there is none.
static uint64_t memory_limit(void) {
    static const int kinds[] = {RLIMIT_AS, RLIMIT_DATA};
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < TS_COUNT(kinds); i++) {
        struct rlimit limit;
        if (getrlimit(kinds[i], &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
            least = TS_MIN(least, limit.rlim_cur);
        }
    }
    return least;
}

uint32_t frontier_affordable_threads(uint32_t wanted) {
    uint64_t most = memory_limit() / BYTES_PER_THREAD;
    return most >= wanted ? wanted : (uint32_t)TS_MAX(most, 1);
}

bool frontier_draws_singly(void) {
    return memory_limit() != UINT64_MAX;
}
