// The row of buttons at the top of a window, and the menus that they open.
#ifndef TS_VIZ_SCENE_TOOLBAR_H
#define TS_VIZ_SCENE_TOOLBAR_H

#include "viz/scene/scene.h"

// Set `scene`, and zero the rest.
typedef struct {
    ts_scene scene;
    double width, height; // of the window
    uint32_t menu;        // the one that is open, or 0
    bool pointing;
    ts_point pointer;
} ts_toolbar;

// It takes more lines in a narrow window.
double ts_toolbar_height(double window_width);

// Draws over the scene, since a menu hangs into it.
void ts_toolbar_draw(const ts_toolbar *toolbar, ts_arena *arena, cairo_t *cr);

// Opens or closes a menu, or returns the keys that a click stands for. They live in the arena.
const char *ts_toolbar_click(ts_toolbar *toolbar, ts_arena *arena, ts_point at);

// The middle of the button, or the line of the open menu, whose label starts with this text.
bool ts_toolbar_find(const ts_toolbar *toolbar, ts_arena *arena, const char *label, ts_point *at);

#endif
