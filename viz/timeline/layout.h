// Where the parts of a timeline lie. In a small picture, the lesser parts are empty.
#ifndef TS_VIZ_TIMELINE_LAYOUT_H
#define TS_VIZ_TIMELINE_LAYOUT_H

#include "viz/draw/shapes.h"
#include "viz/timeline/indexed_trace.h"

enum {
    TS_MAX_PANES = 2,
    TS_LEGEND_LINE = 20,
};

// One schedule, from top to bottom.
typedef struct {
    ts_rect caption; // its name and figures
    ts_rect figures; // a line for the figures, if the caption is too narrow for them
    ts_rect alert;   // its first fault
    ts_rect flags;   // the labels of the lower bound and the end
    ts_rect strip;   // utilisation
    ts_rect gutter;  // tile numbers, left of the plot
    ts_rect plot;
} ts_pane_layout;

typedef struct {
    ts_rect header;
    ts_pane_layout panes[TS_MAX_PANES]; // their plots are of one size
    ts_rect ruler, legend, status;
    ts_rect panel, die, notes; // the panel holds the other two
} ts_layout;

ts_layout ts_layout_of(ts_rect whole, const ts_indexed_trace *const *panes, uint32_t pane_count,
                       bool panel, bool status);

#endif
