// What is in view of a program, and what lies under a point.
#ifndef TS_VIZ_PROGRAM_VIEW_H
#define TS_VIZ_PROGRAM_VIEW_H

#include "sim/base/vector.h"
#include "sim/program/program.h"
#include "viz/scene/axis.h"
#include "viz/scene/scene.h"

// The body as it was last drawn, so that moving the pointer does not mix it again.
typedef struct {
    TS_VECTOR(ts_colour) colours;
    uint32_t width, height;
    ts_axis cycles, tiles;
} ts_program_pixels;

typedef struct {
    ts_arena *arena;
    const ts_program *program;
    const char *title, *note;
    ts_rect whole, heading, phases, plot, ruler, totals;
    ts_axis cycles, tiles;
    bool pointing, dragging;
    ts_point pointer;
    ts_program_pixels pixels;
} ts_program_view;

typedef struct {
    const ts_program_phase *phase;
    uint32_t run, tile;
} ts_program_hit;

// The phase that runs in a cycle: the last one, for a cycle past the end.
uint32_t ts_program_phase_at(const ts_program *program, double cycle);

bool ts_program_hit_at(const ts_program_view *view, ts_point at, ts_program_hit *hit);

void ts_program_view_resize(ts_program_view *view, double width, double height);
bool ts_program_view_handle(ts_program_view *view, const ts_event *event);

#endif
