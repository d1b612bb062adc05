// Shows a scene in an SDL2 window.
#ifndef TS_VIZ_WINDOW_WINDOW_H
#define TS_VIZ_WINDOW_WINDOW_H

#include "viz/draw/canvas.h"
#include "viz/scene/scene.h"

typedef struct {
    ts_picture_size size;   // a width of 0 suits the screen, and a scale of 0 is the screen's
    const char *screenshot; // if set, one frame is drawn, saved there, and the window closes
} ts_window_options;

// Returns when the user closes the window. Fails if there is no display.
bool ts_window_show(ts_arena *arena, ts_scene scene, const ts_window_options *options,
                    ts_error *error);

#endif
