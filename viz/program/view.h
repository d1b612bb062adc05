// What is in view of a program, and what lies under a point.
#ifndef TS_VIZ_PROGRAM_VIEW_H
#define TS_VIZ_PROGRAM_VIEW_H

#include "sim/base/vector.h"
#include "sim/fabric/chips/usage.h"
#include "sim/program/program.h"
#include "viz/scene/axis.h"
#include "viz/scene/scene.h"

enum {
    TS_PROGRAM_GUTTER = 64, // units, left of the plot
    TS_PROGRAM_LINK_GUTTER = 116,
};

// The body as it was last drawn, so that moving the pointer does not mix it again.
typedef struct {
    TS_VECTOR(ts_colour) colours;
    uint32_t width, height;
    ts_axis cycles, down;
} ts_program_pixels;

typedef struct {
    ts_arena *arena;
    const ts_program *program;
    const char *title, *note;
    ts_rect whole, heading, phases, gutter, plot, link_plot, ruler, totals;
    ts_axis cycles, tiles, links;
    TS_VECTOR(ts_link_use) carriers; // the links and host ports that any phase uses
    bool pointing, dragging;
    ts_point pointer;
    ts_program_pixels pixels, link_pixels;
} ts_program_view;

typedef struct {
    const ts_program_phase *phase;
    uint32_t run, tile;
} ts_program_hit;

// The phase that runs in a cycle: the last one, for a cycle past the end.
uint32_t ts_program_phase_at(const ts_program *program, double cycle);

bool ts_program_hit_at(const ts_program_view *view, ts_point at, ts_program_hit *hit);

// A phase's use of one of the view's carriers, or NULL.
const ts_link_use *ts_program_link_use(const ts_program_phase *phase, const ts_link_use *carrier);

void ts_program_find_carriers(ts_program_view *view);
void ts_program_view_resize(ts_program_view *view, double width, double height);
bool ts_program_view_handle(ts_program_view *view, const ts_event *event);

#endif
