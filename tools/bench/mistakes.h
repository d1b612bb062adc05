// Single mistakes in IPU21 rows, for measuring and testing how well their causes are found.
#ifndef TOOLS_BENCH_MISTAKES_H
#define TOOLS_BENCH_MISTAKES_H

#include "sim/base/random.h"
#include "sim/rows/rows.h"

// Changes one field of one row, chosen at random: by one, by one bit, or to any value that fits.
// Returns the tile. Some row must have an instruction. The rows may still pass.
uint32_t bench_spoil_one_field(ts_arena *arena, ts_rows *rows, ts_random *random);

#endif
