// One phase's plot of row storage against cycles.
#ifndef TS_VIZ_REPORT_PANEL_H
#define TS_VIZ_REPORT_PANEL_H

#include "viz/draw/shapes.h"
#include "viz/report/report.h"

enum {
    TS_PANEL_WIDTH = 520,
    TS_PANEL_HEIGHT = 360
};

void ts_draw_frontier_panel(ts_arena *arena, cairo_t *cr, const ts_report_phase *phase,
                            ts_row_measure storage, ts_point corner);

#endif
