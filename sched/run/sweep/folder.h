// The folder of a sweep: the files in it, and who may write there.
#ifndef TS_SCHED_RUN_SWEEP_FOLDER_H
#define TS_SCHED_RUN_SWEEP_FOLDER_H

#include "sched/run/sweep/manifest.h"

#define TS_MANIFEST_FILE "manifest.json"
#define TS_RESULTS_FILE "results.csv"
#define TS_FRONTIER_FILE "frontier.csv"
#define TS_TIMINGS_FILE "timings.csv"
#define TS_PHASE_TYPES_FILE "phase-types.json"
#define TS_JOURNAL_FILE "journal.csv" // only while the sweep is unfinished
#define TS_TIMELINE_FOLDER "timelines"

TS_API const char *ts_path_in(ts_arena *arena, const char *folder, const char *name);
TS_API bool ts_path_exists(const char *path);

// The picture of a phase's fastest point, from the folder.
TS_API const char *ts_timeline_name(ts_arena *arena, uint64_t phase);

// With the folders above it. It may be there already.
TS_API bool ts_folder_create(ts_arena *arena, const char *folder, ts_error *error);

// Keeps other processes out until the arena is freed or this process ends.
TS_API bool ts_folder_lock(ts_arena *arena, const char *folder, ts_error *error);

// Makes the folder and locks it. It must be empty, or have a manifest, which is then loaded.
TS_API bool ts_folder_claim(ts_arena *arena, const char *folder, ts_manifest *found, bool *is_empty,
                            ts_error *error);

// False for a sweep that went wrong before its first point, and so has nothing worth keeping.
bool ts_folder_has_measurements(ts_arena *arena, const char *folder, const ts_manifest *manifest);

// Whether a folder is all that is left of a task with nothing to measure, such as one for a phase
// that does not exist: it is empty, or has only the manifest that version 0.1.0 wrote beforehand.
bool ts_folder_is_void(ts_arena *arena, const char *folder);

// Loads the manifest of a sweep that has run to its end.
TS_API bool ts_folder_open_finished(ts_arena *arena, const char *folder, ts_manifest *manifest,
                                    ts_error *error);

#endif
