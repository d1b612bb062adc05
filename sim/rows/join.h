// The phases of several rows files, as those of one.
#ifndef TS_SIM_ROWS_JOIN_H
#define TS_SIM_ROWS_JOIN_H

#include "sim/rows/reader.h"

typedef struct {
    uint32_t count;  // at least 1
    ts_rows *phases; // by number, all with one tile count
} ts_joined_rows;

// Reads the selected phases of all the files into the arena. A phase must be in only one of them,
// and the tile counts that they state must agree.
bool ts_rows_join(ts_arena *arena, const ts_machine *machine, const char *const *paths,
                  uint32_t path_count, const ts_read_options *options, ts_joined_rows *joined,
                  ts_error *error);

#endif
