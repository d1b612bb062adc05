#include "viz/report/markers.h"

#include "viz/draw/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    ts_colour colour;
    uint32_t corners; // 0 for a circle
    double turn;      // of the first corner from the top, in turns
    double reach;     // to a corner, so that all shapes look as large
    bool star;
} family_style;

// The last also stands for any family that is not listed.
static const family_style families[] = {
    {"priority", TS_BLUE, 0, 0, 4.4, false},     {"stream", TS_ORANGE, 4, 0.125, 5.6, false},
    {"balanced", TS_GREEN, 3, 0, 5.8, false},    {"best", TS_PURPLE, 10, 0, 7, true},
    {"packet", TS_VERMILLION, 5, 0, 5.2, false}, {"plugin", TS_INK, 4, 0, 5.6, false},
    {"file", TS_INK, 3, 0.5, 5.8, false},
};

typedef enum {
    OPEN,
    FILLED,
    HALF_FILLED,
} marker_filling;

static const char *const filling_names[] = {
    [OPEN] = "ordinary", [FILLED] = "paired", [HALF_FILLED] = "mixed widths"};

static const double small_scale = 0.7;
static const double paleness = 0.45;

static uint32_t family_of(const ts_report_point *point) {
    uint32_t index = 0;
    while (index + 1 < TS_COUNT(families) && strcmp(families[index].name, point->family) != 0) {
        index++;
    }
    return index;
}

static marker_filling filling_of(const ts_report_point *point) {
    if (strcmp(point->widths, filling_names[OPEN]) == 0) {
        return OPEN;
    }
    return strcmp(point->widths, filling_names[FILLED]) == 0 ? FILLED : HALF_FILLED;
}

static void trace_shape(cairo_t *cr, const family_style *family, ts_point centre, double scale) {
    cairo_new_path(cr);
    if (family->corners == 0) {
        cairo_arc(cr, centre.x, centre.y, family->reach * scale, 0, 2 * M_PI);
    }
    for (uint32_t i = 0; i < family->corners; i++) {
        double angle = 2 * M_PI * (family->turn + (double)i / family->corners);
        double reach = family->reach * scale * (family->star && i % 2 ? 0.5 : 1);
        cairo_line_to(cr, centre.x + reach * sin(angle), centre.y - reach * cos(angle));
    }
    cairo_close_path(cr);
}

static void draw_shape(cairo_t *cr, family_style family, marker_filling filling, ts_point centre,
                       bool prominent) {
    double scale = prominent ? 1 : small_scale;
    ts_colour colour = ts_mix_colours(family.colour, TS_PAPER, prominent ? 0 : paleness);
    cairo_save(cr);
    trace_shape(cr, &family, centre, scale);
    ts_use_colour(cr, filling == FILLED ? colour : TS_PAPER);
    cairo_fill_preserve(cr);
    ts_use_colour(cr, colour);
    cairo_set_line_width(cr, prominent ? 1.5 : 1.1);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(cr);
    if (filling == HALF_FILLED) {
        double side = 2 * TS_MARKER_RADIUS;
        cairo_rectangle(cr, centre.x - side, centre.y - side, side, 2 * side);
        cairo_clip(cr);
        trace_shape(cr, &family, centre, scale);
        cairo_fill(cr);
    }
    cairo_restore(cr);
}

static void draw_cross(cairo_t *cr, ts_point centre) {
    const double arm = 4;
    cairo_move_to(cr, centre.x - arm, centre.y - arm);
    cairo_rel_line_to(cr, 2 * arm, 2 * arm);
    cairo_move_to(cr, centre.x - arm, centre.y + arm);
    cairo_rel_line_to(cr, 2 * arm, -2 * arm);
    ts_use_colour(cr, TS_VERMILLION);
    cairo_set_line_width(cr, 2);
    cairo_stroke(cr);
}

void ts_draw_marker(cairo_t *cr, const ts_report_point *point, ts_point centre, bool prominent) {
    if (point->status == TS_FAILED) {
        draw_cross(cr, centre);
    } else {
        draw_shape(cr, families[family_of(point)], filling_of(point), centre, prominent);
    }
}

void ts_stroke_frontier(cairo_t *cr) {
    ts_use_colour(cr, ts_mix_colours(TS_MUTED, TS_PAPER, 0.3));
    cairo_set_line_width(cr, 1.2);
    cairo_stroke(cr);
}

void ts_stroke_bound(cairo_t *cr) {
    static const double dashes[] = {5, 3};
    cairo_save(cr);
    cairo_set_dash(cr, dashes, TS_COUNT(dashes), 0);
    ts_use_colour(cr, TS_INK);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    cairo_restore(cr);
}

typedef struct {
    uint32_t families, fillings; // a bit for each
    bool failed;
} contents;

static contents contents_of(const ts_report_phase *phases, uint32_t phase_count) {
    contents found = {0};
    for (const ts_report_phase *phase = phases; phase < phases + phase_count; phase++) {
        for (uint32_t i = 0; i < phase->point_count; i++) {
            const ts_report_point *point = &phase->points[i];
            if (point->status == TS_FAILED) {
                found.failed = true;
            } else {
                found.families |= 1U << family_of(point);
                found.fillings |= 1U << filling_of(point);
            }
        }
    }
    return found;
}

enum {
    KEY_WIDTH = 22,
    ENTRY_GAP = 12,
    LEGEND_LINE = 18
};

typedef struct {
    cairo_t *cr;
    ts_rect box;
    ts_point pen; // from the box's corner
} legend_writer;

// Writes an entry's name, and gives the centre of its key.
static ts_point add_entry(legend_writer *legend, const char *name) {
    const ts_font font = {.size = 11, .colour = TS_INK};
    double width = KEY_WIDTH + ts_text_width(legend->cr, font, name);
    if (legend->pen.x > 0 && legend->pen.x + width > legend->box.width) {
        legend->pen = (ts_point){0, legend->pen.y + LEGEND_LINE};
    }
    ts_point at = {legend->box.x + legend->pen.x, legend->box.y + legend->pen.y};
    ts_draw_text(legend->cr, font, at.x + KEY_WIDTH, at.y + LEGEND_LINE / 2.0, name);
    legend->pen.x += width + ENTRY_GAP;
    return (ts_point){at.x + KEY_WIDTH / 2.0 - 1, at.y + LEGEND_LINE / 2.0};
}

static void trace_key_line(cairo_t *cr, ts_point centre) {
    cairo_move_to(cr, centre.x - 7, centre.y);
    cairo_rel_line_to(cr, 14, 0);
}

double ts_draw_marker_legend(cairo_t *cr, const ts_report_phase *phases, uint32_t phase_count,
                             ts_rect box) {
    contents found = contents_of(phases, phase_count);
    legend_writer legend = {.cr = cr, .box = box};
    family_style grey = families[0];
    grey.colour = TS_MUTED;
    ts_begin_clip(cr, box);
    for (uint32_t i = 0; i < TS_COUNT(families); i++) {
        if (found.families >> i & 1) {
            draw_shape(cr, families[i], FILLED, add_entry(&legend, families[i].name), true);
        }
    }
    for (marker_filling i = OPEN; i < TS_COUNT(filling_names); i++) {
        if (found.fillings >> i & 1) {
            draw_shape(cr, grey, i, add_entry(&legend, filling_names[i]), true);
        }
    }
    draw_shape(cr, grey, FILLED, add_entry(&legend, "dominated"), false);
    if (found.failed) {
        draw_cross(cr, add_entry(&legend, "failed"));
    }
    trace_key_line(cr, add_entry(&legend, "frontier"));
    ts_stroke_frontier(cr);
    trace_key_line(cr, add_entry(&legend, "lower bound"));
    ts_stroke_bound(cr);
    cairo_restore(cr);
    return legend.pen.y + LEGEND_LINE;
}
