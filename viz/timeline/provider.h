// Where a timeline gets its schedules from.
#ifndef TS_VIZ_TIMELINE_PROVIDER_H
#define TS_VIZ_TIMELINE_PROVIDER_H

#include "sim/base/listener.h"
#include "viz/timeline/summary.h"

enum {
    TS_POLICY_NAME_BYTES = 48
};

typedef struct {
    uint32_t phase_index;
    uint32_t iteration;                // see ts_indexed_trace_build
    char policy[TS_POLICY_NAME_BYTES]; // for the first pane; empty for the provider's own schedule
    bool verdict_only;                 // it will not be drawn, and needs no trace or causes
} ts_request;

// The inputs as they were read at one time. It never changes.
typedef struct ts_provider {
    const char *title;
    uint32_t pane_count;             // 2 if there is a schedule to compare against
    const char *names[TS_MAX_PANES]; // of its own schedules
    uint32_t phase_count;
    const uint32_t *phase_numbers;
    bool some_phases; // they are a selection
    bool may_fail;    // the schedules are the user's, so their verdicts come before any picture
    uint32_t policy_count;
    const char *const *policies; // those to step through after the provider's own schedule
    uint32_t threads;            // for judging the phases; 0 for all cores
    const ts_listener *listener; // for notes and progress; may be NULL

    // Called on other threads, perhaps on several at once, each with a guarded arena of its own.
    bool (*load)(void *context, ts_arena *arena, const ts_request *request, uint32_t pane,
                 ts_shown_schedule *schedule, ts_error *error);

    // Optional, and called as `load` is. Reads the files again, with one that was dropped on the
    // window (or NULL) in the place of its kind. `fresh` points into `arena` only.
    bool (*reopen)(void *context, ts_arena *arena, const char *dropped, struct ts_provider *fresh,
                   ts_error *error);
    uint32_t file_count;
    const char *const *files; // to watch; the capture is the first
    uint64_t stamp;           // of those, from before they were read
    void *context;
} ts_provider;

// A number that changes when any of the files does, or goes, or comes.
uint64_t ts_files_stamp(const char *const *files, uint32_t count);

// A provider and its memory, which lasts while anything that was loaded from it does. Only the
// window's thread counts the users.
typedef struct {
    ts_provider provider;
    ts_arena *arena; // holds this too; NULL if the memory is the caller's
    uint32_t users;
} ts_inputs;

// Both take NULL.
ts_inputs *ts_inputs_share(ts_inputs *inputs);
void ts_inputs_release(ts_inputs *inputs);

#endif
