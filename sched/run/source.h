// Where the schedules for a capture come from: a policy, a plugin, a rows file or a timing file.
#ifndef TS_SCHED_RUN_SOURCE_H
#define TS_SCHED_RUN_SOURCE_H

#include "sched/run/driver.h"
#include "sim/capture/reader.h"

typedef enum {
    TS_SOURCE_POLICY,
    TS_SOURCE_ROWS,
    TS_SOURCE_TIMING,
    TS_SOURCE_FILE, // rows or timing, whichever the file turns out to hold
} ts_source_kind;

typedef struct {
    ts_source_kind kind;
    const char *name;    // the policy's name, or the file's path
    ts_policy policy;    // if this is left zeroed, it is looked up by the name
    const char *library; // a plugin's path, else NULL
    // For files, as in ts_recipe.
    bool relocate;
    ts_widths widths;
    uint32_t max_row_bytes;
    const ts_machine *machine; // in a batch: one to run on in place of the batch's, or NULL
} ts_source;

TS_API bool ts_source_policy(ts_arena *arena, const char *name, ts_source *source, ts_error *error);

// Loads "lib.so" or "lib.so,key=value,key=value".
TS_API bool ts_source_plugin(ts_arena *arena, const char *text, ts_source *source, ts_error *error);

// Takes a policy's name, a plugin as above (its path ends in .so), or a file of rows or timing.
TS_API bool ts_source_named(ts_arena *arena, const char *text, ts_source *source, ts_error *error);

// These work for every kind of source.
TS_API void ts_source_set_widths(ts_source *source, ts_widths widths);
TS_API void ts_source_set_max_row_bytes(ts_source *source, uint32_t bytes);

typedef struct ts_source_reader ts_source_reader;

// The reader lives in the arena. `options` are the capture's, or NULL.
TS_API bool ts_source_open(ts_arena *arena, const ts_machine *machine, const ts_source *source,
                           const ts_read_options *options, ts_source_reader **reader,
                           ts_error *error);

// Puts what the source has for a phase in `arena`. Ask for each phase once, from one thread.
TS_API bool ts_source_recipe(ts_source_reader *reader, ts_arena *arena, const ts_phase *phase,
                             ts_recipe *recipe, ts_error *error);

// After the last recipe: sees that the rest of the file is whole.
TS_API bool ts_source_finish(ts_source_reader *reader, ts_error *error);

#endif
