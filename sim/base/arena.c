#include "sim/base/arena.h"

#include "sim/base/format.h"
#include "sim/base/listener.h"

#include <assert.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SANITIZED
#endif
#endif

// An allocation from this size on has a block of its own, which can be reallocated. Under the
// address sanitizer every allocation has, so that overruns are seen, and so it has in the test that
// makes each one fail.
#if defined(__SANITIZE_ADDRESS__) || defined(SANITIZED) || defined(TS_BLOCK_FOR_EACH_ALLOCATION)
static const size_t large_bytes = 1;
#else
static const size_t large_bytes = 16384;
#endif
static const size_t chunk_bytes = 65536;

typedef struct block {
    alignas(max_align_t) struct block *next;
    struct block **link; // what points at this block
} block;

typedef struct deferred {
    struct deferred *next;
    void (*release)(void *);
    void *resource;
} deferred;

struct ts_arena {
    char *cursor;
    size_t left;
    size_t bytes; // in all blocks
    block *blocks;
    deferred *deferred;
    deferred *spare; // allocated ahead, so that a resource is registered before memory can run out
    deferred first_spare;
    jmp_buf *guard;
    atomic_uintptr_t guarding_thread; // or 0. Threads that use its children read this.
    const ts_listener *listener;
    ts_arena *parent, *first_child, *next_sibling, **link;
};

ts_arena *ts_arena_new(void) {
    ts_arena *arena = calloc(1, sizeof *arena);
    if (arena) {
        arena->spare = &arena->first_spare;
    }
    return arena;
}

ts_arena *ts_arena_child(ts_arena *parent) {
    ts_arena *child = ts_arena_new();
    if (!child) {
        ts_arena_exhausted(parent);
    }
    child->parent = parent;
    child->listener = parent->listener;
    child->link = &parent->first_child;
    child->next_sibling = parent->first_child;
    if (child->next_sibling) {
        child->next_sibling->link = &child->next_sibling;
    }
    parent->first_child = child;
    return child;
}

void ts_arena_listen(ts_arena *arena, const ts_listener *listener) {
    arena->listener = listener;
}

const ts_listener *ts_arena_listener(const ts_arena *arena) {
    return arena->listener;
}

static void free_contents(ts_arena *arena) {
    for (ts_arena *child = arena->first_child, *next = NULL; child; child = next) {
        next = child->next_sibling;
        free_contents(child);
        free(child);
    }
    for (deferred *entry = arena->deferred; entry; entry = entry->next) {
        entry->release(entry->resource);
    }
    for (block *entry = arena->blocks, *next = NULL; entry; entry = next) {
        next = entry->next;
        free(entry);
    }
}

void ts_arena_free(ts_arena *arena) {
    if (!arena) {
        return;
    }
    free_contents(arena);
    if (arena->link) {
        *arena->link = arena->next_sibling;
    }
    if (arena->next_sibling) {
        arena->next_sibling->link = arena->link;
    }
    free(arena);
}

size_t ts_arena_bytes(const ts_arena *arena) {
    size_t bytes = arena->bytes;
    for (const ts_arena *child = arena->first_child; child; child = child->next_sibling) {
        bytes += ts_arena_bytes(child);
    }
    return bytes;
}

void ts_arena_defer(ts_arena *arena, void (*release)(void *), void *resource) {
    deferred *entry = arena->spare ? arena->spare : TS_NEW(arena, deferred, 1);
    *entry = (deferred){arena->deferred, release, resource};
    arena->deferred = entry;
    arena->spare = NULL;
    arena->spare = TS_NEW(arena, deferred, 1);
}

typedef struct {
    jmp_buf here;
    uintptr_t thread;
    bool (*body)(void *context, ts_error *error);
    void *context;
} guarded_call;

static bool call_body(guarded_call *call, ts_error *error) {
    if (setjmp(call->here)) {
        return TS_FAIL(error, "out of memory");
    }
    return call->body(call->context, error);
}

// A guard also takes over from those that this thread has set on the arena's ancestors. Otherwise
// an allocation in one of them would jump past it, and past whatever its caller has to stop or
// undo.
static bool call_guarded(ts_arena *arena, guarded_call *call, ts_error *error) {
    ts_arena *above = arena->parent;
    while (above && above->guarding_thread != call->thread) {
        above = above->parent;
    }
    jmp_buf *outer = arena->guard;
    uintptr_t outer_thread = arena->guarding_thread;
    arena->guard = &call->here;
    arena->guarding_thread = call->thread;
    bool succeeded = above ? call_guarded(above, call, error) : call_body(call, error);
    arena->guard = outer;
    arena->guarding_thread = outer_thread;
    return succeeded;
}

bool ts_arena_guard(ts_arena *arena, bool (*body)(void *context, ts_error *error), void *context,
                    ts_error *error) {
    guarded_call call = {.thread = (uintptr_t)pthread_self(), .body = body, .context = context};
    return call_guarded(arena, &call, error);
}

void ts_arena_exhausted(ts_arena *arena) {
    for (; arena; arena = arena->parent) {
        if (arena->guard) {
            longjmp(*arena->guard, 1);
        }
    }
    abort();
}

static size_t checked_bytes(ts_arena *arena, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4) {
        ts_arena_exhausted(arena);
    }
    return bytes ? bytes : 1;
}

// Makes the neighbours of a new or moved block point at it.
static void *link_block(block *entry) {
    *entry->link = entry;
    if (entry->next) {
        entry->next->link = &entry->next;
    }
    return entry + 1;
}

// Huge pages spare a large block most of its page faults. The advice covers every page that the
// block touches, because a mapping that has it only in part cannot grow in place.
static void advise_huge_pages(block *entry, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes >= (size_t)4 << 20) {
        size_t before = (uintptr_t)entry % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)entry - before, before + sizeof *entry + bytes, MADV_HUGEPAGE);
    }
#else
    (void)entry;
    (void)bytes;
#endif
}

static void *new_block(ts_arena *arena, size_t bytes, bool zeroed) {
    block *entry = zeroed ? calloc(1, sizeof *entry + bytes) : malloc(sizeof *entry + bytes);
    if (!entry) {
        ts_arena_exhausted(arena);
    }
    advise_huge_pages(entry, bytes);
    *entry = (block){arena->blocks, &arena->blocks};
    arena->bytes += bytes;
    return link_block(entry);
}

static void *allocate(ts_arena *arena, size_t bytes, bool zeroed) {
    if (bytes >= large_bytes) {
        return new_block(arena, bytes, zeroed);
    }
    size_t padded = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (padded > arena->left) {
        arena->cursor = new_block(arena, chunk_bytes, false);
        arena->left = chunk_bytes;
    }
    void *memory = arena->cursor;
    arena->cursor += padded;
    arena->left -= padded;
    return zeroed ? memset(memory, 0, bytes) : memory;
}

void *ts_alloc(ts_arena *arena, size_t count, size_t size) {
    return allocate(arena, checked_bytes(arena, count, size), true);
}

void *ts_alloc_raw(ts_arena *arena, size_t count, size_t size) {
    return allocate(arena, checked_bytes(arena, count, size), false);
}

void *ts_copy(ts_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = ts_alloc_raw(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *ts_grow(ts_arena *arena, void *items, size_t old_count, size_t new_count, size_t size) {
    assert(new_count >= old_count);
    size_t bytes = checked_bytes(arena, new_count, size);
    if (old_count * size < large_bytes) {
        void *longer = allocate(arena, bytes, false);
        return old_count ? memcpy(longer, items, old_count * size) : longer;
    }
    block *entry = realloc((block *)items - 1, sizeof *entry + bytes);
    if (!entry) {
        ts_arena_exhausted(arena);
    }
    advise_huge_pages(entry, bytes);
    arena->bytes += bytes - old_count * size;
    return link_block(entry);
}

char *ts_vformat(ts_arena *arena, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = ts_vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t bytes = length < 0 ? 1 : (size_t)length + 1;
    char *text = ts_alloc(arena, bytes, 1);
    ts_vsnprintf(text, bytes, format, arguments);
    return text;
}

char *ts_format(ts_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = ts_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
