#ifndef TS_SIM_PAYLOAD_DUMP_H
#define TS_SIM_PAYLOAD_DUMP_H

#include "sim/judge/memory.h"
#include "sim/payload/startup.h"

// The memory after one iteration, wherever the image has data or the rows wrote.
ts_image ts_dump(ts_arena *arena, ts_memory *memory, const ts_startup *startup, uint32_t iteration);

#endif
