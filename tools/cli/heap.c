#include "tools/cli/heap.h"

#include "sim/base/vector.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

uint64_t cli_memory_limit(void) {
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

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    LARGEST_BLOCK_IN_HEAP = 16 << 20,
    KEPT_BYTES = 128 << 20,
    USUAL_TOP_PAD = 128 << 10,
};

// Page faults are a fifth of a large phase's time, and huge pages have one for 512. Advice holds
// only for what is mapped, so this first makes the main thread's heap grow. That takes address
// space, and no memory until it is used.
static void ask_for_huge_pages(void) {
    char *start = sbrk(0);
    mallopt(M_TOP_PAD, KEPT_BYTES - 2 * HUGE_PAGE_BYTES);
    void *volatile block = malloc(HUGE_PAGE_BYTES);
    free(block);
    mallopt(M_TOP_PAD, USUAL_TOP_PAD);
    char *end = sbrk(0);
    start += -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (start < end) {
        madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
    }
}

// Each phase frees its arena, and the next asks for as much again. By default glibc would hand that
// memory back to the kernel and fault it in anew. Very large blocks stay mapped on their own, so
// that they grow without a copy.
void cli_tune_heap(void) {
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK_IN_HEAP);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    if (cli_memory_limit() == UINT64_MAX) {
        ask_for_huge_pages();
    }
}

#else

void cli_tune_heap(void) {
}

#endif
