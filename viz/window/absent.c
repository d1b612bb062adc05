#include "viz/window/window.h"

bool ts_window_show(ts_arena *arena, ts_scene scene, const ts_window_options *options,
                    ts_error *error) {
    (void)arena;
    (void)scene;
    (void)options;
    return TS_FAIL(error, "this build has no window, since it was made without SDL2. `tilesim "
                          "render CAPTURE -o FILE.png` draws the same picture in a file");
}
