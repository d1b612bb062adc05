// A picture file, drawn with cairo and written whole or not at all. Threads may each draw on their
// own canvas at once.
#ifndef TS_VIZ_DRAW_CANVAS_H
#define TS_VIZ_DRAW_CANVAS_H

#include "sim/base/arena.h"

#include <cairo.h>

enum {
    TS_MAX_PICTURE_SIDE = 32767,     // cairo's limit for an image
    TS_MAX_PICTURE_PIXELS = 1 << 28, // a gigabyte of memory
};

typedef enum {
    TS_PICTURE_PNG,
    TS_PICTURE_SVG,
    TS_PICTURE_PDF,
} ts_picture_format;

// Drawing is in units: a pixel of an ordinary screen, or a point of a page.
typedef struct {
    double width, height;
    double scale; // a PNG's pixels to a unit; 0 means 1
} ts_picture_size;

typedef struct ts_canvas ts_canvas;

// By the name's ending, in any case. Fails, saying what the endings are, on any other.
bool ts_picture_format_of(const char *path, ts_picture_format *format, ts_error *error);

// Starts a white picture. Freeing the arena before ts_canvas_commit abandons it.
bool ts_canvas_open(ts_arena *arena, const char *path, ts_picture_size size, ts_canvas **canvas,
                    ts_error *error);

// For a PDF, cairo_show_page on it starts another page.
cairo_t *ts_canvas_context(ts_canvas *canvas);

// Puts the file in place and frees the canvas, also when it fails.
bool ts_canvas_commit(ts_canvas *canvas, ts_error *error);

// A context on a surface, with text smoothed in grey, which suits any screen and any file.
cairo_t *ts_context_create(cairo_surface_t *surface);

// Whether the context draws SVG or PDF, whose size grows with each shape.
bool ts_is_vector(cairo_t *cr);

// Pixels to a unit.
double ts_pixel_scale(cairo_t *cr);

#endif
