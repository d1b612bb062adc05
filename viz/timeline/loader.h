// Gets schedules on other threads, so that a window never waits for one.
#ifndef TS_VIZ_TIMELINE_LOADER_H
#define TS_VIZ_TIMELINE_LOADER_H

#include "viz/timeline/indexed_trace.h"
#include "viz/timeline/provider.h"

typedef struct {
    ts_inputs *inputs;
    ts_request request;
    const ts_indexed_trace *panes[TS_MAX_PANES];
} ts_loaded;

typedef struct ts_loader ts_loader;

// Freeing the arena waits for the threads that still run.
ts_loader *ts_loader_new(ts_arena *arena);

// Only the latest request is answered. What it shares with the last delivery is not loaded again.
void ts_loader_request(ts_loader *loader, ts_inputs *inputs, const ts_request *request);

// TS_NEXT_END means that there is no answer yet. The traces of a delivery last until the poll that
// follows the next delivery, so that a view can go from the one to the other.
ts_next ts_loader_poll(ts_loader *loader, bool wait, ts_loaded *delivery, ts_error *error);

// Whether a request is still to be answered, and for how long it has been.
bool ts_loader_waiting(const ts_loader *loader);
double ts_loader_waited_ms(const ts_loader *loader);

// How far the work on it says that it is, or -1.
int ts_loader_percent(const ts_loader *loader);

// Whether any thread runs, also one whose answer is no longer wanted.
bool ts_loader_busy(const ts_loader *loader);

#endif
