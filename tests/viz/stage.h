// A timeline with no window, on phases and schedules that the test makes.
#ifndef TESTS_VIZ_STAGE_H
#define TESTS_VIZ_STAGE_H

#include "sched/schedule.h"
#include "sim/capture/builder.h"
#include "tests/support/files.h"
#include "viz/scene/shell.h"
#include "viz/timeline/hit.h"
#include "viz/timeline/timeline.h"

#include <stdatomic.h>

enum {
    SOURCE = 0x60000,
    DESTINATION = 0x90000,
    STAGE_PHASES = 2,
};

// Fill in the first group of fields, then call stage_start.
typedef struct {
    ts_phase phases[STAGE_PHASES]; // the second may stay zeroed
    const uint32_t *starts; // the first phase's own schedule, by transfer; NULL for a policy's
    const char *against;    // a policy
    ts_picture_size size;   // 1400x900 if zeroed
    void (*tamper)(ts_arena *arena, ts_rows *rows);

    atomic_uint loads;
    atomic_bool hold; // the policy `stream-64` waits for this to clear
    uint32_t numbers[STAGE_PHASES];
    ts_provider provider;
    ts_timeline *timeline;
    ts_shell shell;
    const ts_view *view;
} stage;

// It lives as long as the test.
stage *stage_new(void);
void stage_start(stage *s);

// A timeline on files, as `view` opens it. The machine, the rows and the samples may be NULL.
typedef struct {
    const char *capture, *machine, *rows, *samples;
} stage_files;

stage *stage_open(stage_files files);

// Writes rows.json for transformer-16.json, and broken.json, in whose third phase one tile writes
// everything two words too high. Returns that tile.
uint32_t stage_write_rows(void);

// Eight tiles and two iterations, at given times:
//   0  tile 0 to 2, 100 words from cycle 100; its source moves by 0x1000
//   1  tile 1 to 4, 5 and 6, 50 words from cycle 300
//   2  tile 6 to 2 and 3, 200 words paired from cycle 500
// Its second phase, number 7, has one transfer.
stage *stage_small(void);
stage *stage_small_started(void);

// Each waits for any schedule that it asks for.
void stage_type(stage *s, const char *keys); // \n is Enter
void stage_key(stage *s, int key);
void stage_mouse(stage *s, ts_event_kind kind, ts_point at);
void stage_click(stage *s, ts_point at);

void stage_drag(stage *s, ts_point from, ts_point to);
void stage_send(stage *s, ts_event event); // in the scene's coordinates, as all points here are

// Clicks the button, or the line of the open menu, whose label starts so.
void stage_press(stage *s, const char *label);

// The middle of a line of a list.
ts_point stage_line(const stage *s, ts_list_kind list, uint32_t line);

// The middle of a cycle, on a track of a tile.
ts_point stage_point(const stage *s, uint32_t pane, uint32_t tile, ts_track track, uint32_t cycle);

// The cycle in which an ordinary item is written.
uint32_t stage_arrival(uint32_t sender, uint32_t receiver, uint32_t cycle);

// The side panel's lines; the current instruction starts with "> ".
const char *stage_panel(const stage *s);
const char *stage_tooltip(const stage *s, ts_point at);

const char *stage_diagnosis(const stage *s);
const char *stage_title(const stage *s);

// The window below its toolbar. It lives as long as the test.
cairo_surface_t *stage_draw(const stage *s);
ts_colour pixel_at(cairo_surface_t *image, double x, double y);
cairo_surface_t *load_png(const char *name);

#endif
