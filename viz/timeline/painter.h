// Draws a view, on a screen or a page.
#ifndef TS_VIZ_TIMELINE_PAINTER_H
#define TS_VIZ_TIMELINE_PAINTER_H

#include "viz/timeline/view.h"

// It keeps images from frame to frame, so it serves one view. It lives as long as the arena.
typedef struct ts_painter ts_painter;

ts_painter *ts_painter_new(ts_arena *arena);
void ts_paint(ts_painter *painter, const ts_view *view, cairo_t *cr);

#endif
