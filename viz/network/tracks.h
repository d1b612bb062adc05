// The links and ports of a network as tracks along the cycles, coloured by their load.
#ifndef TS_VIZ_NETWORK_TRACKS_H
#define TS_VIZ_NETWORK_TRACKS_H

#include "viz/draw/palette.h"
#include "viz/network/loads.h"
#include "viz/scene/axis.h"

enum {
    TS_STALL_COLOUR = TS_VERMILLION
};

// From pale to dark as a carrier gets busier: blue, or green on a second plane. It is orange
// instead if it is stalled more than half as long as it is busy. Idle is paper.
ts_colour ts_load_colour(ts_load load, uint32_t plane);

// Fills an image that stands for the cycles and the tracks in view.
void ts_raster_tracks(ts_arena *arena, const ts_loads *loads, const ts_axis *cycles,
                      const ts_axis *tracks, cairo_surface_t *image);

#endif
