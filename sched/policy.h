// Policies by name: the built-in ones, and plugins.
#ifndef TS_SCHED_POLICY_H
#define TS_SCHED_POLICY_H

#include "sched/piece.h"
#include "sim/base/arena.h"

typedef struct ts_plugin ts_plugin;

// A policy with its settings. It holds no state, so phases and threads may share it.
typedef struct {
    const char *name;   // "balanced-1024"; a plugin's own name
    const char *family; // "priority", "stream", "balanced", "best", "packet" or "plugin"
    const ts_plugin *plugin;
    ts_widths widths;       // starts as the policy's default
    uint32_t wave_words;    // the N of stream-N and balanced-N
    uint32_t effort;        // steps of a search; starts as the default
    uint32_t max_row_bytes; // what a search keeps within, or 0 for no limit
    uint32_t option_count;
    const char *const *options; // a plugin's, each key=value
    bool proven;                // use only patterns that are known to work on a chip
    uint32_t threads;           // for the chips of one phase; 0 or 1 for the calling thread alone
} ts_policy;

enum {
    TS_STANDARD_POLICIES = 19
};

// The name of one of the standard configurations.
TS_API const char *ts_standard_policy(uint32_t index);

// An unknown name gives an error that suggests the nearest one.
TS_API bool ts_policy_find(ts_arena *arena, const char *name, ts_policy *policy, ts_error *error);

// The library stays loaded as long as the arena lives.
TS_API bool ts_policy_load(ts_arena *arena, const char *path, const char *const *options,
                           uint32_t option_count, ts_policy *policy, ts_error *error);

#endif
