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
    uint32_t top; // tiles and links in view, or 0 for all
    ts_tile_order order;
    ts_traffic_filter filter;
    ts_plots plots;
    bool chain;
    uint32_t transfer; // to go to, or TS_NONE
    uint32_t fault;    // to go to, from 1, or 0
    uint32_t cursor;   // or TS_NONE
    uint32_t packet;   // to go to, or TS_NONE
    bool slowest_packet;
    const char *address; // to go to, as ts_parse_place reads it, or NULL
    ts_range measured;   // `last` is TS_NONE for none
} ts_timeline_options;

#define TS_TIMELINE_DEFAULTS                                                                  \
    {                                                                                         \
        .iteration = TS_NONE, .cycles = {0, TS_NONE}, .transfer = TS_NONE, .cursor = TS_NONE, \
        .packet = TS_NONE, .measured = {                                                      \
            0,                                                                                \
            TS_NONE                                                                           \
        }                                                                                     \
    }

typedef struct ts_timeline ts_timeline;

// It lives in the arena, and judges all of the provider's phases. It starts on the first of them,
// but with a fault to go to, or in a window with nothing else to go to, on the first that fails.
ts_timeline *ts_timeline_new(ts_arena *arena, const ts_provider *provider,
                             const ts_timeline_options *options);

ts_scene ts_timeline_scene(ts_timeline *timeline);
const ts_view *ts_timeline_view(const ts_timeline *timeline);

// Waits for another phase, and sets it up as the options say. A fault that it lacks is no error.
bool ts_timeline_show_phase(ts_timeline *timeline, uint32_t index, ts_error *error);

// The latest inputs that could be shown.
const ts_provider *ts_timeline_provider(const ts_timeline *timeline);

// How the phases came out under the provider's own schedules. If those may fail, it waits until all
// are judged.
bool ts_timeline_verdicts(ts_timeline *timeline, const ts_phase_summary **phases, ts_error *error);

// Whether a scheduler still runs, which freeing the arena would wait for.
bool ts_timeline_busy(const ts_timeline *timeline);

#endif
