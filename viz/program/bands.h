// The body of the program timeline.
#ifndef TS_VIZ_PROGRAM_BANDS_H
#define TS_VIZ_PROGRAM_BANDS_H

#include "viz/program/view.h"

enum {
    TS_ROW_ENDED_COLOUR = 0xb5d6ea // the part of an exchange after a tile's own row
};

ts_colour ts_activity_colour(ts_activity activity);

// Each pixel mixes the activities by the time that they take in it, so that a million runs draw as
// quickly as one and nothing aliases away.
void ts_draw_program_bands(cairo_t *cr, ts_program_view *view);

#endif
