// What every scene gets in a window: a toolbar, the list of keys, saving a picture, and quitting.
// The scene lies below the toolbar, and has its own coordinates from there.
#ifndef TS_VIZ_SCENE_SHELL_H
#define TS_VIZ_SCENE_SHELL_H

#include "viz/draw/canvas.h"
#include "viz/scene/toolbar.h"

// Set the first two fields and zero the rest.
typedef struct {
    ts_arena *arena;
    ts_scene scene;

    ts_picture_size size;
    ts_toolbar toolbar;
    bool help, quit;
    bool scene_pressed; // a drag that began in the scene goes on over the toolbar
    ts_error notice;    // stays until the next key or click
} ts_shell;

void ts_shell_resize(ts_shell *shell, ts_picture_size size);
void ts_shell_draw(const ts_shell *shell, cairo_t *cr);

// Returns whether to draw again.
bool ts_shell_handle(ts_shell *shell, const ts_event *event);

// The whole window, as it is now.
bool ts_shell_save(const ts_shell *shell, const char *path, ts_error *error);

#endif
