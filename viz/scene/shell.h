// What every scene gets in a window: the list of keys, saving a picture, and quitting.
#ifndef TS_VIZ_SCENE_SHELL_H
#define TS_VIZ_SCENE_SHELL_H

#include "viz/draw/canvas.h"
#include "viz/scene/scene.h"

// Set the first two fields and zero the rest.
typedef struct {
    ts_arena *arena;
    ts_scene scene;

    ts_picture_size size;
    bool help, quit;
    ts_error notice; // stays until the next key or click
} ts_shell;

void ts_shell_resize(ts_shell *shell, ts_picture_size size);
void ts_shell_draw(const ts_shell *shell, cairo_t *cr);

// Returns whether to draw again.
bool ts_shell_handle(ts_shell *shell, const ts_event *event);

// Draws a scene, which already has this size, in a file.
bool ts_scene_save(ts_arena *arena, ts_scene scene, const char *path, ts_picture_size size,
                   ts_error *error);

#endif
