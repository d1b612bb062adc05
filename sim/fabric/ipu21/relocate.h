// Repeat patches for rows that were written for iteration 0 alone.
#ifndef TS_SIM_FABRIC_IPU21_RELOCATE_H
#define TS_SIM_FABRIC_IPU21_RELOCATE_H

#include "sim/base/arena.h"
#include "sim/capture/phase.h"
#include "sim/rows/rows.h"

// Patches each send so that it follows the transfer that it reads in iteration 0. Rows that have
// Repeat data of their own are left as they are, and so are sends that read no transfer's source.
// The patches live in the arena. It fails where an address cannot be encoded; the error names the
// phase and the tile.
TS_API bool ts_rows_relocate(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                             ts_rows *rows, ts_error *error);

#endif
