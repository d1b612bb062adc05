// Allocation. Everything that the library returns lives in an arena of the caller's.
//
// An allocation never returns NULL. When memory runs out, control goes back to the nearest
// ts_arena_guard on the arena or on one of its parents, which returns an error. Anything that is
// not arena memory (a file, a parser) is registered with ts_arena_defer, so that nothing leaks.
// One thread uses an arena at a time, and guards it itself.
#ifndef TS_SIM_BASE_ARENA_H
#define TS_SIM_BASE_ARENA_H

#include "sim/base/error.h"

#include <stdarg.h>

typedef struct ts_arena ts_arena;

// Returns NULL if there is no memory even for this.
TS_API ts_arena *ts_arena_new(void);

// An arena for scratch work. It is freed with its parent, unless it is freed before.
TS_API ts_arena *ts_arena_child(ts_arena *parent);

// Frees the children, runs what was deferred (latest first), and frees the memory.
TS_API void ts_arena_free(ts_arena *arena);

// The bytes that it holds, with its children's.
TS_API size_t ts_arena_bytes(const ts_arena *arena);

TS_API void ts_arena_defer(ts_arena *arena, void (*release)(void *), void *resource);

// Returns what the body returns, or false with "out of memory". Without a guard, running out of
// memory aborts.
TS_API bool ts_arena_guard(ts_arena *arena, bool (*body)(void *context, ts_error *error),
                           void *context, ts_error *error);

// Goes to the guard, for when another library's allocation has failed.
TS_API _Noreturn void ts_arena_exhausted(ts_arena *arena);

#define TS_ALLOCATES __attribute__((returns_nonnull, warn_unused_result))

TS_API TS_ALLOCATES void *ts_alloc(ts_arena *arena, size_t count, size_t size); // zeroed
TS_API TS_ALLOCATES void *ts_alloc_raw(ts_arena *arena, size_t count, size_t size);
TS_API TS_ALLOCATES void *ts_copy(ts_arena *arena, const void *items, size_t count, size_t size);

// Lengthens an allocation of exactly old_count items (or NULL and 0). The new items are not
// zeroed. A large allocation leaves no garbage behind.
TS_API TS_ALLOCATES void *ts_grow(ts_arena *arena, void *items, size_t old_count, size_t new_count,
                                  size_t size);

TS_API TS_ALLOCATES char *ts_format(ts_arena *arena, const char *format, ...) TS_PRINTF(2, 3);
TS_API TS_ALLOCATES char *ts_vformat(ts_arena *arena, const char *format, va_list arguments)
    TS_PRINTF(2, 0);

#define TS_NEW(arena, type, count) ((type *)ts_alloc(arena, count, sizeof(type)))
#define TS_NEW_RAW(arena, type, count) ((type *)ts_alloc_raw(arena, count, sizeof(type)))
#define TS_COPY(arena, type, items, count) ((type *)ts_copy(arena, items, count, sizeof(type)))

#endif
