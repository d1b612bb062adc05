// Lines of text. Any bytes are safe to draw: what is not printable UTF-8 shows as U+FFFD, where
// cairo alone would stop drawing the whole picture.
#ifndef TS_VIZ_DRAW_TEXT_H
#define TS_VIZ_DRAW_TEXT_H

#include "viz/draw/shapes.h"

typedef enum {
    TS_ALIGN_LEFT,
    TS_ALIGN_CENTRE,
    TS_ALIGN_RIGHT,
} ts_align;

typedef struct {
    double size;
    ts_colour colour;
    ts_align align;
    bool bold, mono;
    double max_width; // longer text ends in an ellipsis; 0 for no limit
} ts_font;

// Call this on the main thread before workers start, if any of them may draw: fontconfig crashes
// when memory runs out while it reads its settings.
void ts_load_fonts(void);

// `x` is the line's left, centre or right, and `y` the middle of its capitals. Returns its width.
double ts_draw_text(cairo_t *cr, ts_font font, double x, double y, const char *text);
double ts_draw_textf(cairo_t *cr, ts_font font, double x, double y, const char *format, ...)
    TS_PRINTF(5, 6);

// Draws from the left of `box`, if all of the text fits. Returns whether it does.
bool ts_draw_label(cairo_t *cr, ts_font font, ts_rect box, const char *text);

double ts_text_width(cairo_t *cr, ts_font font, const char *text);

// Draws left-aligned lines from the top of `box`, broken at spaces and line feeds, as many as fit.
// Returns the height that they take.
double ts_draw_paragraph(cairo_t *cr, ts_font font, ts_rect box, const char *text);
double ts_paragraph_height(cairo_t *cr, ts_font font, double width, const char *text);

// The bytes of the printable character that `text` starts with, or 0 if it starts with none.
size_t ts_printable_length(const char *text);

static inline double ts_line_height(ts_font font) {
    return (int)(font.size * 1.45);
}

#endif
