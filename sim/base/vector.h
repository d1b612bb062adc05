// Arrays that grow in an arena, and small arithmetic. A zeroed vector is empty.
#ifndef TS_SIM_BASE_VECTOR_H
#define TS_SIM_BASE_VECTOR_H

#include "sim/base/arena.h"

#define TS_VECTOR(type)                                                                \
    struct {                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot have them */ \
        uint32_t count, capacity;                                                      \
    }

typedef TS_VECTOR(uint32_t) ts_indices;

// Grows `items` to hold at least `needed`. A vector stays in the arena that it started in.
TS_API TS_ALLOCATES void *ts_vector_grow(ts_arena *arena, void *items, uint32_t *capacity,
                                         size_t needed, size_t size);

// These macros evaluate `vector` more than once.
#define TS_RESERVE(arena, vector, needed)                                                       \
    ((size_t)(needed) > (vector)->capacity                                                      \
         ? (void)((vector)->items = ts_vector_grow(arena, (vector)->items, &(vector)->capacity, \
                                                   needed, sizeof *(vector)->items))            \
         : (void)0)

// Appends an item that is not initialised, and gives its address: *TS_PUSH(arena, &list) = item.
// The item's value must not be read from the same vector in that expression.
#define TS_PUSH(arena, vector) \
    (TS_RESERVE(arena, vector, (size_t)(vector)->count + 1), &(vector)->items[(vector)->count++])

#define TS_COUNT(array) (sizeof(array) / sizeof *(array))
#define TS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TS_MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
