#include "viz/draw/pixels.h"

#include "viz/draw/canvas.h"

#include <math.h>

// Some viewers smooth an image whatever it asks for. Repeating its pixels leaves them little to
// blur.
static uint32_t repeats(cairo_t *cr, double length, uint32_t count) {
    return ts_is_vector(cr) ? (uint32_t)ceil(2 * length / count) : 1;
}

void ts_draw_pixels(cairo_t *cr, ts_rect box, const ts_colour *colours, uint32_t width,
                    uint32_t height) {
    uint32_t across = repeats(cr, fmin(box.width, TS_MAX_PICTURE_SIDE / 8.0), width);
    uint32_t down = repeats(cr, fmin(box.height, TS_MAX_PICTURE_SIDE / 8.0), height);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(width * across), (int)(height * down));
    unsigned char *data = cairo_image_surface_get_data(image);
    size_t stride = (size_t)cairo_image_surface_get_stride(image);
    for (uint32_t y = 0; data && y < height * down; y++) {
        uint32_t *line = (uint32_t *)(data + y * stride);
        const ts_colour *given = &colours[(size_t)(y / down) * width];
        for (uint32_t x = 0; x < width; x++) {
            for (uint32_t i = 0; i < across; i++) {
                *line++ = given[x];
            }
        }
    }
    cairo_surface_mark_dirty(image);
    cairo_save(cr);
    cairo_translate(cr, box.x, box.y);
    cairo_scale(cr, box.width / (width * across), box.height / (height * down));
    cairo_set_source_surface(cr, image, 0, 0); // an image that failed puts its error on `cr`
    cairo_pattern_set_filter(cairo_get_source(cr), CAIRO_FILTER_NEAREST);
    cairo_rectangle(cr, 0, 0, width * across, height * down);
    cairo_fill(cr);
    cairo_restore(cr);
    cairo_surface_destroy(image);
}
