#include "viz/plot/plot.h"

#include "sim/base/text.h"
#include "viz/draw/canvas.h"
#include "viz/draw/text.h"
#include "viz/draw/ticks.h"

#include <math.h>

enum {
    PLOT_WIDTH = 540,
    PLOT_HEIGHT = 420,
    TITLE_HEIGHT = 68,
    MARGIN = 20,
};

typedef struct {
    ts_rect box;
    ts_point most; // the values at its top right
} frame;

static const ts_font small = {.size = 11, .colour = TS_MUTED};

static ts_point place(const frame *axes, ts_point value) {
    return (ts_point){axes->box.x + axes->box.width * value.x / axes->most.x,
                      ts_rect_bottom(axes->box) - axes->box.height * value.y / axes->most.y};
}

static ts_point extent_of(const ts_plot *plot) {
    ts_point most = {0, 0};
    for (const ts_series *series = plot->series; series < plot->series + plot->series_count;
         series++) {
        for (uint32_t i = 0; i < series->points.count; i++) {
            most.x = fmax(most.x, series->points.items[i].x * 1.06);
            most.y = fmax(most.y, series->points.items[i].y * 1.12);
        }
    }
    most.y = plot->y_most > 0 ? plot->y_most : most.y;
    return (ts_point){most.x > 0 ? most.x : 1, most.y > 0 ? most.y : 1};
}

// Ticks are whole numbers, so small values are counted in a power of ten.
static void draw_ticks(ts_arena *arena, cairo_t *cr, const frame *axes, bool upright) {
    double most = upright ? axes->most.y : axes->most.x;
    int decimals = (int)fmax(ceil(2 - log10(most)), 0);
    ts_ticks ticks =
        ts_ticks_between(0, most * pow(10, decimals), upright ? axes->box.height : axes->box.width,
                         upright ? 40 : 60);
    for (; decimals > 0 && ticks.step % 10 == 0; decimals--) {
        ticks.step /= 10;
    }
    ts_font font = small;
    font.align = upright ? TS_ALIGN_RIGHT : TS_ALIGN_CENTRE;
    for (uint32_t i = 0; i < ticks.count; i++) {
        double value = (double)(i * ticks.step) / pow(10, decimals);
        const char *text = decimals ? ts_format(arena, "%.*f", decimals, value)
                                    : ts_format(arena, "%s", TS_THOUSANDS((uint64_t)value));
        ts_point at = place(axes, (ts_point){value, value});
        if (upright) {
            ts_draw_across(cr, axes->box.x, ts_rect_right(axes->box), at.y,
                           i ? TS_GRID : TS_BORDER);
            ts_draw_text(cr, font, axes->box.x - 6, at.y, text);
        } else {
            ts_draw_down(cr, at.x, axes->box.y, ts_rect_bottom(axes->box), i ? TS_GRID : TS_BORDER);
            ts_draw_text(cr, font, at.x, ts_rect_bottom(axes->box) + 14, text);
        }
    }
}

static void draw_marker(cairo_t *cr, const ts_series *series, ts_point at) {
    ts_use_colour(cr, series->colour);
    cairo_save(cr);
    cairo_translate(cr, at.x, at.y);
    switch (series->marker) {
    case TS_MARKER_ROUND:
        cairo_arc(cr, 0, 0, 3.5, 0, 2 * M_PI);
        break;
    case TS_MARKER_SQUARE:
        cairo_rectangle(cr, -3.5, -3.5, 7, 7);
        break;
    case TS_MARKER_DIAMOND:
        cairo_rotate(cr, M_PI / 4);
        cairo_rectangle(cr, -3, -3, 6, 6);
        break;
    }
    cairo_fill(cr);
    cairo_restore(cr);
}

static void draw_series(cairo_t *cr, const frame *axes, const ts_series *series) {
    const ts_point *points = series->points.items;
    ts_use_colour(cr, series->colour);
    cairo_set_line_width(cr, 1.8);
    for (uint32_t i = 0; i < series->points.count; i++) {
        if (i > 0 && series->joined) {
            ts_draw_line_within(cr, axes->box, place(axes, points[i - 1]), place(axes, points[i]));
        }
        if (points[i].y <= axes->most.y) {
            draw_marker(cr, series, place(axes, points[i]));
        }
    }
}

static void draw_guide(cairo_t *cr, ts_rect bounds, ts_point from, ts_point to) {
    static const double dashes[] = {4, 4};
    cairo_save(cr);
    ts_use_colour(cr, TS_MUTED);
    cairo_set_line_width(cr, 1);
    cairo_set_dash(cr, dashes, TS_COUNT(dashes), 0);
    ts_draw_line_within(cr, bounds, from, to);
    cairo_restore(cr);
}

static void draw_legend(cairo_t *cr, const ts_plot *plot, ts_rect box) {
    double x = box.x;
    double y = box.y + box.height / 2;
    for (const ts_series *series = plot->series; series < plot->series + plot->series_count;
         series++) {
        if (series->points.count) {
            draw_marker(cr, series, (ts_point){x + 4, y});
            x += 28 + ts_draw_text(cr, small, x + 13, y, series->name);
        }
    }
    if (plot->diagonal_name) {
        draw_guide(cr, box, (ts_point){x, y}, (ts_point){x + 20, y});
        ts_draw_text(cr, small, x + 25, y, plot->diagonal_name);
    }
}

static void draw_plot(ts_arena *arena, cairo_t *cr, ts_rect box, const ts_plot *plot) {
    static const ts_font label = {.size = 12, .colour = TS_INK, .align = TS_ALIGN_CENTRE};
    ts_rect left = ts_cut_left(&box, 72);
    ts_cut_right(&box, MARGIN);
    draw_legend(cr, plot, ts_cut_top(&box, 28));
    ts_rect bottom = ts_cut_bottom(&box, 48);
    frame axes = {box, extent_of(plot)};
    draw_ticks(arena, cr, &axes, false);
    draw_ticks(arena, cr, &axes, true);
    ts_draw_text(cr, label, box.x + box.width / 2, bottom.y + 36, plot->x_label);
    cairo_save(cr);
    cairo_translate(cr, left.x + 10, box.y + box.height / 2);
    cairo_rotate(cr, -M_PI / 2);
    ts_draw_text(cr, label, 0, 0, plot->y_label);
    cairo_restore(cr);
    if (plot->diagonal_name) {
        draw_guide(cr, box, place(&axes, (ts_point){0, 0}),
                   place(&axes, (ts_point){axes.most.x, axes.most.x}));
    }
    if (plot->mark_name && plot->mark <= axes.most.x) {
        ts_point foot = place(&axes, (ts_point){plot->mark, 0});
        bool fits_left = foot.x - box.x > ts_text_width(cr, small, plot->mark_name) + 10;
        ts_font font = small;
        font.align = fits_left ? TS_ALIGN_RIGHT : TS_ALIGN_LEFT;
        draw_guide(cr, box, foot, (ts_point){foot.x, box.y});
        ts_draw_text(cr, font, foot.x + (fits_left ? -5 : 5), foot.y - 12, plot->mark_name);
    }
    for (uint32_t i = 0; i < plot->series_count; i++) {
        draw_series(cr, &axes, &plot->series[i]);
    }
}

bool ts_write_plots(ts_arena *arena, const char *path, const char *title, const char *note,
                    const ts_plot *plots, uint32_t count, ts_error *error) {
    ts_picture_size size = {MARGIN + count * PLOT_WIDTH, TITLE_HEIGHT + PLOT_HEIGHT + MARGIN / 2.0,
                            1};
    ts_canvas *canvas = NULL;
    if (!ts_canvas_open(arena, path, size, &canvas, error)) {
        return false;
    }
    cairo_t *cr = ts_canvas_context(canvas);
    double width = size.width - 2 * MARGIN;
    ts_draw_text(cr, (ts_font){.size = 18, .colour = TS_INK, .bold = true, .max_width = width},
                 MARGIN, 28, title);
    ts_draw_text(cr, (ts_font){.size = 12, .colour = TS_MUTED, .max_width = width}, MARGIN, 52,
                 note);
    for (uint32_t i = 0; i < count; i++) {
        draw_plot(arena, cr,
                  (ts_rect){MARGIN + i * PLOT_WIDTH, TITLE_HEIGHT, PLOT_WIDTH, PLOT_HEIGHT},
                  &plots[i]);
    }
    return ts_canvas_commit(canvas, error);
}
