// Schedules as a Chrome trace, which Perfetto opens. One cycle is written as one microsecond.
#ifndef TS_VIZ_TIMELINE_PERFETTO_H
#define TS_VIZ_TIMELINE_PERFETTO_H

#include "viz/timeline/view.h"

typedef struct ts_perfetto ts_perfetto;

// Freeing the arena before the commit abandons the file.
bool ts_perfetto_open(ts_arena *arena, const char *path, ts_perfetto **file, ts_error *error);

// Adds each of the view's schedules as a process, with threads for each tile and counters for a
// network. It takes the tiles
// that the view has, in their order, and the runs that reach into `cycles`.
void ts_perfetto_add(ts_perfetto *file, const ts_view *view, uint32_t tile_limit, ts_range cycles);

// The bytes so far, before any compression.
uint64_t ts_perfetto_size(const ts_perfetto *file);

bool ts_perfetto_commit(ts_perfetto *file, ts_error *error);

#endif
