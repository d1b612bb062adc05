// Joins sweeps of one capture, such as those of its phases on several machines.
#ifndef TS_SCHED_RUN_SWEEP_MERGE_H
#define TS_SCHED_RUN_SWEEP_MERGE_H

#include "sched/run/sweep/manifest.h"

// The settings that change what a point's figures mean. Merged sweeps must agree in them, as in
// their capture, their machine and the build that measured them.
#define TS_SETTING_TILES "tiles"
#define TS_SETTING_STRICT "strictness"
#define TS_SETTING_WEIGHTS "cost_weights"
#define TS_SETTING_SCALE "scale_bytes"

// Leaves a finished sweep in `folder`, which stays locked as long as the arena lives, and gives its
// manifest. The folder must be new, empty, or a merge of some of these same sweeps. A point that
// several have must be the same in all, and gets all their timings. Folders in which
// nothing was measured are passed over with a note.
TS_API bool ts_sweeps_merge(ts_arena *arena, const char *const *sweeps, uint32_t sweep_count,
                            const char *folder, const char *command, ts_manifest *manifest,
                            ts_error *error);

#endif
