// A grid of colours, drawn as one image, so that an SVG or a PDF of it stays small.
#ifndef TS_VIZ_DRAW_PIXELS_H
#define TS_VIZ_DRAW_PIXELS_H

#include "viz/draw/shapes.h"

// Stretches the grid over the box, with sharp edges. The colours go line after line.
void ts_draw_pixels(cairo_t *cr, ts_rect box, const ts_colour *colours, uint32_t width,
                    uint32_t height);

#endif
