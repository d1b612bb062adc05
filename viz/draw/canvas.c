#include "viz/draw/canvas.h"

#include "sim/base/vector.h"
#include "sim/io/output.h"
#include "viz/draw/palette.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <ctype.h>
#include <math.h>
#include <string.h>
#include <strings.h>

struct ts_canvas {
    ts_arena *arena;
    const char *path;
    ts_picture_format format;
    ts_output *output;
    cairo_surface_t *surface;
    cairo_t *cr;
    size_t matched; // see write_svg
};

bool ts_picture_format_of(const char *path, ts_picture_format *format, ts_error *error) {
    static const char *const endings[] = {
        [TS_PICTURE_PNG] = ".png", [TS_PICTURE_SVG] = ".svg", [TS_PICTURE_PDF] = ".pdf"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < TS_COUNT(endings); i++) {
        if (strcasecmp(ending, endings[i]) == 0) {
            *format = (ts_picture_format)i;
            return true;
        }
    }
    return TS_FAIL(error, "%s: a picture's name must end in .png, .svg or .pdf", path);
}

static cairo_status_t write_bytes(void *output, const unsigned char *bytes, unsigned size) {
    ts_output_write(output, bytes, size);
    return CAIRO_STATUS_SUCCESS;
}

// cairo names the page after a counter that the whole process shares. Nothing refers to that name,
// so its number is dropped, and equal pictures are equal files.
static cairo_status_t write_svg(void *closure, const unsigned char *bytes, unsigned size) {
    static const char page[] = "<g id=\"surface";
    ts_canvas *canvas = closure;
    unsigned written = 0;
    for (unsigned i = 0; i < size; i++) {
        if (canvas->matched == strlen(page) && isdigit(bytes[i])) {
            ts_output_write(canvas->output, bytes + written, i - written);
            written = i + 1;
        } else {
            bool goes_on =
                canvas->matched < strlen(page) && bytes[i] == (unsigned char)page[canvas->matched];
            canvas->matched = goes_on ? canvas->matched + 1 : 0;
        }
    }
    return write_bytes(canvas->output, bytes + written, size - written);
}

static void release_canvas(void *resource) {
    ts_canvas *canvas = resource;
    cairo_destroy(canvas->cr);
    cairo_surface_destroy(canvas->surface);
}

static cairo_surface_t *create_surface(ts_canvas *canvas, ts_picture_size size) {
    cairo_surface_t *surface = NULL;
    switch (canvas->format) {
    case TS_PICTURE_PNG:
        surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)ceil(size.width * size.scale),
                                             (int)ceil(size.height * size.scale));
        cairo_surface_set_device_scale(surface, size.scale, size.scale);
        break;
    case TS_PICTURE_SVG:
        surface = cairo_svg_surface_create_for_stream(write_svg, canvas, size.width, size.height);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
        break;
    case TS_PICTURE_PDF:
        surface = cairo_pdf_surface_create_for_stream(write_bytes, canvas->output, size.width,
                                                      size.height);
        // A date that cairo cannot parse is left out, so that equal pictures are equal files.
        cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
        break;
    }
    return surface;
}

static bool check_size(const char *path, ts_picture_size size, ts_error *error) {
    double width = ceil(size.width * size.scale);
    double height = ceil(size.height * size.scale);
    if (fmin(width, height) < 1 || fmax(width, height) > TS_MAX_PICTURE_SIDE ||
        width * height > TS_MAX_PICTURE_PIXELS) {
        return TS_FAIL(error,
                       "%s: cannot draw %.0fx%.0f pixels: a picture has 1 to %d a side, and at "
                       "most %d in all",
                       path, width, height, TS_MAX_PICTURE_SIDE, TS_MAX_PICTURE_PIXELS);
    }
    return true;
}

bool ts_canvas_open(ts_arena *arena, const char *path, ts_picture_size size, ts_canvas **canvas,
                    ts_error *error) {
    ts_picture_format format;
    if (!ts_picture_format_of(path, &format, error)) {
        return false;
    }
    size.scale = size.scale > 0 && format == TS_PICTURE_PNG ? size.scale : 1;
    if (!check_size(path, size, error)) {
        return false;
    }
    ts_arena *own = ts_arena_child(arena);
    ts_canvas *opened = TS_NEW(own, ts_canvas, 1);
    *opened = (ts_canvas){.arena = own, .path = ts_format(own, "%s", path), .format = format};
    if (!ts_output_open(own, path, &opened->output, error)) {
        ts_arena_free(own);
        return false;
    }
    // Deferred after the output, so released before it: a dying surface still writes.
    ts_arena_defer(own, release_canvas, opened);
    opened->surface = create_surface(opened, size);
    opened->cr = ts_context_create(opened->surface);
    ts_use_colour(opened->cr, TS_PAPER);
    cairo_paint(opened->cr);
    *canvas = opened;
    return true;
}

cairo_t *ts_canvas_context(ts_canvas *canvas) {
    return canvas->cr;
}

static cairo_status_t write_surface(ts_canvas *canvas) {
    if (cairo_status(canvas->cr) != CAIRO_STATUS_SUCCESS) {
        return cairo_status(canvas->cr);
    }
    if (canvas->format == TS_PICTURE_PNG) {
        return cairo_surface_write_to_png_stream(canvas->surface, write_bytes, canvas->output);
    }
    cairo_surface_finish(canvas->surface);
    return cairo_surface_status(canvas->surface);
}

bool ts_canvas_commit(ts_canvas *canvas, ts_error *error) {
    cairo_status_t status = write_surface(canvas);
    bool written =
        status == CAIRO_STATUS_SUCCESS
            ? ts_output_commit(canvas->output, error)
            : TS_FAIL(error, "%s: cannot draw: %s", canvas->path, cairo_status_to_string(status));
    ts_arena_free(canvas->arena);
    return written;
}

cairo_t *ts_context_create(cairo_surface_t *surface) {
    cairo_t *cr = cairo_create(surface);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    // cairo sets glyphs on whole pixels, so in an image only whole advances space them evenly.
    cairo_font_options_set_hint_metrics(options, ts_is_vector(cr) ? CAIRO_HINT_METRICS_OFF
                                                                  : CAIRO_HINT_METRICS_ON);
    cairo_set_font_options(cr, options);
    cairo_font_options_destroy(options);
    return cr;
}

bool ts_is_vector(cairo_t *cr) {
    return cairo_surface_get_type(cairo_get_target(cr)) != CAIRO_SURFACE_TYPE_IMAGE;
}

double ts_pixel_scale(cairo_t *cr) {
    double across;
    double down;
    cairo_surface_get_device_scale(cairo_get_target(cr), &across, &down);
    return across;
}

#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif

#ifdef __SANITIZE_ADDRESS__
// fontconfig keeps its settings until the process ends, behind offsets that LeakSanitizer does not
// take for pointers. Unlike LSAN_OPTIONS, these hooks also serve a command that is run by hand.
TS_API const char *__lsan_default_suppressions(void);
TS_API const char *__lsan_default_options(void);

const char *__lsan_default_suppressions(void) {
    return "leak:libfontconfig.so";
}

const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}
#endif
