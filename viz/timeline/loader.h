// Gets schedules on other threads, so that a window never waits for one.
#ifndef TS_VIZ_TIMELINE_LOADER_H
#define TS_VIZ_TIMELINE_LOADER_H

#include "viz/timeline/layout.h"

enum {
    TS_POLICY_NAME_BYTES = 48
};

typedef struct {
    uint32_t phase_index;
    uint32_t iteration;                // see ts_indexed_trace_build
    char policy[TS_POLICY_NAME_BYTES]; // for the first pane; empty for the provider's own schedule
} ts_request;

// Where schedules come from. All of it must outlive the loader.
typedef struct {
    const char *title;
    uint32_t pane_count; // 2 if there is a schedule to compare against
    uint32_t phase_count;
    const uint32_t *phase_numbers;
    uint32_t policy_count;
    const char *const *policies; // those to step through after the provider's own schedule

    // Called on other threads, perhaps on several at once, each with a guarded arena of its own.
    bool (*load)(void *context, ts_arena *arena, const ts_request *request, uint32_t pane,
                 ts_shown_schedule *schedule, ts_error *error);
    void *context;
} ts_provider;

typedef struct {
    ts_request request;
    const ts_indexed_trace *panes[TS_MAX_PANES];
} ts_delivery;

typedef struct ts_loader ts_loader;

// Freeing the arena waits for the threads that still run.
ts_loader *ts_loader_new(ts_arena *arena, const ts_provider *provider);

// Only the latest request is answered. What it shares with the last delivery is not loaded again.
void ts_loader_request(ts_loader *loader, const ts_request *request);

// TS_NEXT_END means that there is no answer yet. The traces of a delivery last until the poll that
// follows the next delivery, so that a view can go from the one to the other.
ts_next ts_loader_poll(ts_loader *loader, bool wait, ts_delivery *delivery, ts_error *error);

// Whether a request is still to be answered, and for how long it has been.
bool ts_loader_waiting(const ts_loader *loader);
double ts_loader_waited_ms(const ts_loader *loader);

// Whether any thread runs, also one whose answer is no longer wanted.
bool ts_loader_busy(const ts_loader *loader);

#endif
