#include "viz/timeline/picture.h"

#include "viz/timeline/painter.h"

static bool write_picture(ts_arena *arena, const ts_shown_schedule *schedule, const char *title,
                          const char *path, ts_picture_size size, ts_error *error) {
    ts_indexed_trace indexed;
    ts_canvas *canvas;
    if (!ts_indexed_trace_build(arena, schedule, TS_NONE, &indexed, error) ||
        !ts_canvas_open(arena, path, size, &canvas, error)) {
        return false;
    }
    ts_view *view = TS_NEW(arena, ts_view, 1);
    ts_view_init(view, arena, title, false);
    ts_view_resize(view, size.width, size.height);
    ts_view_set_panes(view, &(const ts_indexed_trace *){&indexed}, 1, false);
    ts_paint(ts_painter_new(arena), view, ts_canvas_context(canvas));
    return ts_canvas_commit(canvas, error);
}

bool ts_timeline_picture(ts_arena *arena, const ts_shown_schedule *schedule, const char *title,
                         const char *path, ts_picture_size size, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    bool written = write_picture(scratch, schedule, title, path, size, error);
    ts_arena_free(scratch);
    return written;
}
