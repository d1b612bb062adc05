// The numbers along the edges of a plot, for every scene.
#ifndef TS_VIZ_SCENE_RULERS_H
#define TS_VIZ_SCENE_RULERS_H

#include "viz/draw/text.h"
#include "viz/draw/ticks.h"
#include "viz/scene/axis.h"

extern const ts_font ts_ruler_font;

// Far enough apart for their numbers.
ts_ticks ts_cycle_ticks(const ts_axis *cycles);

// The ruler lies below the plot. No number is written near `kept_clear`, which may be infinite.
void ts_draw_cycle_ruler(cairo_t *cr, const ts_axis *cycles, ts_rect ruler, double kept_clear);

// The names of a plot's tracks, in the gutter to its left: all, or every second, fourth and so on.
typedef struct {
    const ts_axis *axis;
    uint32_t count;
    double top;        // from which the axis's units count
    double middle;     // of a name, below its track's top; 0 for the track's middle
    double kept_clear; // a height, or infinite
    const char *noun;  // goes before the first number
    // Without `name`, a track is called by its entry in `numbers`, or else by its place.
    const uint32_t *numbers;
    const char *(*name)(const void *context, uint32_t place);
    const void *context;
} ts_track_names;

void ts_draw_track_names(cairo_t *cr, const ts_track_names *names, ts_rect gutter);

// White text on a dark card, for the cursor's cycle or the selected track.
void ts_draw_tag(cairo_t *cr, ts_rect rect, const char *text);

#endif
