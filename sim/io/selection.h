// A choice of phases or tiles, as in --phase 3,7,9-12. A zeroed selection chooses everything.
#ifndef TS_SIM_IO_SELECTION_H
#define TS_SIM_IO_SELECTION_H

#include "sim/base/sort.h"
#include "sim/base/vector.h"

typedef struct {
    uint32_t first, last;
} ts_range;

typedef struct {
    TS_VECTOR(ts_range) ranges; // rising, and none overlaps another
} ts_selection;

// Adds a list such as "3,7,9-12". The error gives the cause; the caller names the option.
TS_API bool ts_selection_parse(ts_arena *arena, ts_selection *selection, const char *list,
                               ts_error *error);
TS_API void ts_selection_add(ts_arena *arena, ts_selection *selection, uint32_t first,
                             uint32_t last);
TS_API bool ts_selection_has(const ts_selection *selection, uint32_t number);

// As ts_selection_parse reads it.
TS_API const char *ts_selection_text(ts_arena *arena, const ts_selection *selection);

// The selection of the keys, which may come in any order, and are sorted in place.
ts_selection ts_selection_of(ts_arena *arena, ts_keyed *numbers, uint32_t count);

// Checks that each wanted number or range has a phase among those present, which must not be none.
// The error does not name the file.
bool ts_selection_check_phases(ts_arena *arena, const ts_selection *wanted,
                               const ts_selection *present, ts_error *error);

static inline bool ts_selection_is_all(const ts_selection *selection) {
    return selection->ranges.count == 0;
}

#endif
