// A choice of phases or tiles, as in --phase 3,7,9-12. A zeroed selection chooses everything.
#ifndef TS_SIM_IO_SELECTION_H
#define TS_SIM_IO_SELECTION_H

#include "sim/base/vector.h"

typedef struct {
    uint32_t first, last;
} ts_range;

typedef struct {
    TS_VECTOR(ts_range) ranges; // rising, and apart from each other
} ts_selection;

// Adds a list such as "3,7,9-12". The error gives the cause; the caller names the option.
TS_API bool ts_selection_parse(ts_arena *arena, ts_selection *selection, const char *list,
                               ts_error *error);
TS_API void ts_selection_add(ts_arena *arena, ts_selection *selection, uint32_t first,
                             uint32_t last);
TS_API bool ts_selection_has(const ts_selection *selection, uint32_t number);

// As ts_selection_parse reads it.
TS_API const char *ts_selection_text(ts_arena *arena, const ts_selection *selection);

static inline bool ts_selection_is_all(const ts_selection *selection) {
    return selection->ranges.count == 0;
}

#endif
