// Where the parts of a timeline lie. In a small picture, the lesser parts are empty.
#ifndef TS_VIZ_TIMELINE_LAYOUT_H
#define TS_VIZ_TIMELINE_LAYOUT_H

#include "viz/draw/shapes.h"
#include "viz/timeline/indexed_trace.h"
#include "viz/timeline/summary.h"

enum {
    TS_LEGEND_LINE = 20,
    TS_LIST_HEADING = 28,
};

// X(NAME, the word for it in options and on the screen): which plots a network gets.
#define TS_PLOTS(X) X(PLOT_BOTH, "both") X(PLOT_TILES, "tiles") X(PLOT_LINKS, "links")

typedef enum {
#define X(name, word) TS_##name,
    TS_PLOTS(X)
#undef X
} ts_plots;

// The lists at the left of a window, from top to bottom.
typedef enum {
    TS_LIST_PHASES,
    TS_LIST_CAUSES,
    TS_LIST_FAULTS,
} ts_list_kind;

enum {
    TS_LISTS = TS_LIST_FAULTS + 1
};

extern const double ts_list_line_heights[TS_LISTS];

// One schedule, from top to bottom.
typedef struct {
    ts_rect caption; // its name, and the program's totals
    ts_rect figures; // the phase's
    ts_rect alert;   // its first cause or fault
    ts_rect flags;   // the labels of the lower bound and the end
    ts_rect strip;   // utilisation
    ts_rect steps;   // of a phase on several chips
    ts_rect gutter;  // tile numbers, left of the plot
    ts_rect plot;
    ts_rect link_title, link_gutter, links; // a network's tracks
} ts_pane_layout;

typedef struct {
    ts_rect stage; // holds all from the header to the legend
    ts_rect header;
    ts_pane_layout panes[TS_MAX_PANES]; // their plots of tiles are of one size
    ts_rect ruler, legend, status;
    ts_rect panel, map, notes;        // the panel holds the other two
    ts_rect sidebar, lists[TS_LISTS]; // each list's heading lies above it
    ts_rect report;                   // on the selected fault or cause
} ts_layout;

typedef struct {
    ts_rect whole;
    const ts_indexed_trace *const *panes;
    uint32_t pane_count;
    bool panel, status, sidebar;
    ts_plots plots;
    uint32_t list_lines[TS_LISTS];
    double report_height;
} ts_layout_needs;

// The report's width does not depend on its height.
ts_layout ts_layout_of(const ts_layout_needs *needs);

// The bottom of a pane's last plot.
double ts_pane_bottom(const ts_pane_layout *pane);

#endif
