#include "viz/draw/text.h"

#include "sim/base/format.h"
#include "sim/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LINE_BYTES = 1024
};

static const char ellipsis[] = "…";
static const char replacement[] = "\xef\xbf\xbd";

// Valid UTF-8, with room to end in an ellipsis.
typedef struct {
    char bytes[LINE_BYTES + sizeof ellipsis];
    size_t length;
} line;

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static bool is_printable(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool noncharacter = (code >= 0xfdd0 && code < 0xfdf0) || (code & 0xfffe) == 0xfffe;
    return !control && !noncharacter;
}

size_t ts_printable_length(const char *text) {
    size_t length = ts_utf8_size(text);
    uint32_t code = (unsigned char)text[0] & (length == 1 ? 0x7fU : 0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        code = code << 6 | ((unsigned char)text[i] & 0x3f);
    }
    return is_printable(code) ? length : 0;
}

static void clean_line(line *clean, const char *text, size_t length) {
    clean->length = 0;
    for (size_t at = 0; at < length && clean->length + 4 < LINE_BYTES;) {
        size_t valid = ts_printable_length(text + at);
        size_t written = valid ? valid : strlen(replacement);
        memcpy(clean->bytes + clean->length, valid ? text + at : replacement, written);
        clean->length += written;
        at += valid ? valid : 1;
    }
    clean->bytes[clean->length] = '\0';
}

static void use_font(cairo_t *cr, ts_font font) {
    cairo_select_font_face(cr, font.mono ? "DejaVu Sans Mono" : "DejaVu Sans",
                           CAIRO_FONT_SLANT_NORMAL,
                           font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cr, font.size);
}

static double advance(cairo_t *cr, const line *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(cr, text->bytes, &extents);
    return extents.x_advance;
}

void ts_load_fonts(void) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = cairo_create(surface);
    for (int face = 0; face < 4; face++) {
        ts_text_width(cr, (ts_font){.size = 12, .bold = face % 2 == 1, .mono = face >= 2}, "0");
    }
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

// Shortens the line until it fits, and returns its width.
static double fit_line(cairo_t *cr, line *text, double max_width) {
    double width = advance(cr, text);
    while (max_width != 0 && width > max_width && text->length > 0) {
        // Start from a guess by proportion, so that a long line takes few steps.
        size_t guess = (size_t)((double)text->length * fmax(max_width, 0) / width) + 4;
        text->length = guess < text->length ? guess : text->length - 1;
        while (continues_character(text->bytes[text->length])) {
            text->length--;
        }
        const char *ending = text->length > 0 ? ellipsis : "";
        memcpy(text->bytes + text->length, ending, strlen(ending) + 1);
        width = advance(cr, text);
    }
    return width;
}

static double draw_line(cairo_t *cr, ts_font font, double x, double y, const line *text,
                        double width) {
    const double capital_height = 0.73;
    double before = font.align == TS_ALIGN_LEFT ? 0 : font.align == TS_ALIGN_RIGHT ? 1 : 0.5;
    ts_use_colour(cr, font.colour);
    cairo_move_to(cr, round(x - before * width), round(y + font.size * capital_height / 2));
    cairo_show_text(cr, text->bytes);
    cairo_new_path(cr);
    return width;
}

double ts_draw_text(cairo_t *cr, ts_font font, double x, double y, const char *text) {
    line clean;
    clean_line(&clean, text, strlen(text));
    use_font(cr, font);
    return draw_line(cr, font, x, y, &clean, fit_line(cr, &clean, font.max_width));
}

bool ts_draw_label(cairo_t *cr, ts_font font, ts_rect box, const char *text) {
    line clean;
    clean_line(&clean, text, strlen(text));
    use_font(cr, font);
    font.align = TS_ALIGN_LEFT;
    double width = advance(cr, &clean);
    if (width <= box.width) {
        draw_line(cr, font, box.x, box.y + box.height / 2, &clean, width);
    }
    return width <= box.width;
}

double ts_draw_textf(cairo_t *cr, ts_font font, double x, double y, const char *format, ...) {
    char text[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    ts_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return ts_draw_text(cr, font, x, y, text);
}

double ts_text_width(cairo_t *cr, ts_font font, const char *text) {
    line clean;
    clean_line(&clean, text, strlen(text));
    use_font(cr, font);
    return fit_line(cr, &clean, font.max_width);
}

// The bytes of as many words as fit in a width, and at least one.
static size_t words_that_fit(cairo_t *cr, const char *text, double width) {
    line clean;
    clean_line(&clean, text, strcspn(text, "\n"));
    if (advance(cr, &clean) <= width) {
        return strcspn(text, "\n");
    }
    size_t fitting = strcspn(text, " \n");
    while (text[fitting] == ' ') {
        size_t longer = fitting + 1 + strcspn(text + fitting + 1, " \n");
        clean_line(&clean, text, longer);
        if (advance(cr, &clean) > width) {
            break;
        }
        fitting = longer;
    }
    return fitting;
}

static double flow_paragraph(cairo_t *cr, ts_font font, ts_rect box, const char *text, bool draw) {
    double step = ts_line_height(font);
    double used = 0;
    font.align = TS_ALIGN_LEFT;
    font.max_width = fmax(box.width, 1);
    use_font(cr, font);
    while (*text && used + step <= box.height) {
        size_t length = words_that_fit(cr, text, box.width);
        if (draw) {
            line clean;
            clean_line(&clean, text, length);
            draw_line(cr, font, box.x, box.y + used + step / 2, &clean,
                      fit_line(cr, &clean, font.max_width));
        }
        used += step;
        text += length + (text[length] != '\0');
    }
    return used;
}

double ts_draw_paragraph(cairo_t *cr, ts_font font, ts_rect box, const char *text) {
    return flow_paragraph(cr, font, box, text, true);
}

double ts_paragraph_height(cairo_t *cr, ts_font font, double width, const char *text) {
    return flow_paragraph(cr, font, (ts_rect){.width = width, .height = INFINITY}, text, false);
}
