// The timeline as a scene: a view, its input, and the schedules that it asks for.
#ifndef TS_VIZ_TIMELINE_TIMELINE_H
#define TS_VIZ_TIMELINE_TIMELINE_H

#include "viz/scene/scene.h"
#include "viz/timeline/loader.h"
#include "viz/timeline/view.h"

// How a timeline starts. Begin with TS_TIMELINE_DEFAULTS.
typedef struct {
    bool interactive;
    uint32_t iteration; // TS_NONE for that of the first fault, or else the first
    ts_selection tiles;
    ts_range cycles;
    uint32_t top; // tiles in view, or 0 for all
    ts_tile_order order;
    ts_traffic_filter filter;
    bool chain;
    uint32_t transfer; // to go to, or TS_NONE
    uint32_t fault;    // to go to, from 1, or 0
    uint32_t cursor;   // or TS_NONE
} ts_timeline_options;

#define TS_TIMELINE_DEFAULTS \
    { .iteration = TS_NONE, .cycles = {0, TS_NONE}, .transfer = TS_NONE, .cursor = TS_NONE }

typedef struct ts_timeline ts_timeline;

// It lives in the arena, and starts on the provider's first phase.
ts_timeline *ts_timeline_new(ts_arena *arena, const ts_provider *provider,
                             const ts_timeline_options *options);

ts_scene ts_timeline_scene(ts_timeline *timeline);
const ts_view *ts_timeline_view(const ts_timeline *timeline);

// Whether a scheduler still runs, which freeing the arena would wait for.
bool ts_timeline_busy(const ts_timeline *timeline);

#endif
