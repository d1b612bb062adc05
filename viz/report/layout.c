#include "viz/report/layout.h"

#include "sim/base/path.h"
#include "sim/base/text.h"
#include "viz/report/markers.h"
#include "viz/report/totals.h"

#include <math.h>
#include <string.h>

enum {
    GUTTER = 40,     // holds the bound of a broken axis
    BOUND_TEXT = 15, // the width that a bound's text needs
    NAME_BYTES = 30, // of a name in a label
};

// Margins, as shares of an axis's range. The dominated points lie on the high side.
static const double low_margin = 0.14;
static const double high_margin = 0.28;
// The least ranges, as shares of their values, so that a trifle does not look like a gulf.
static const double least_cycle_range = 0.02;
static const double least_byte_range = 0.1;

typedef struct {
    double low, high;
} value_range;

static value_range widened(value_range range, double value) {
    range.low = fmin(range.low, value);
    range.high = fmax(range.high, value);
    return range;
}

static ts_scale scale_around(value_range range, double least, double from, double to) {
    double span = fmax(range.high - range.low, least);
    return (ts_scale){range.low - span * low_margin, range.low + span * (1 + high_margin), from,
                      to};
}

static bool has_rows(const ts_report_point *point) {
    return point->bytes[TS_LARGEST_ROW] > 0;
}

// The axes span the frontier and the user's own points.
static bool sets_axes(const ts_panel_layout *layout, const ts_report_point *point,
                      ts_row_measure storage) {
    if (layout->steps.count == 0) {
        return has_rows(point);
    }
    return point->on_frontier[storage] || (point->own && point->status != TS_FAILED);
}

static void choose_scales(ts_panel_layout *layout, const ts_report_phase *phase,
                          ts_row_measure storage, uint32_t bound) {
    value_range cycles = {INFINITY, 0};
    value_range bytes = {INFINITY, 0};
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (sets_axes(layout, point, storage)) {
            cycles = widened(cycles, point->cycles);
            bytes = widened(bytes, (double)point->bytes[storage]);
        }
    }
    if (bytes.low == INFINITY) {
        cycles = widened(cycles, bound);
        bytes = widened(bytes, 0);
    }
    // Steps differ in bytes, so that axis keeps them apart however small they are.
    bool lone = layout->steps.count <= 1;
    double least_cycles = fmax(cycles.low * least_cycle_range, 8);
    double least_bytes = fmax(lone ? bytes.low * least_byte_range : 0, 16);
    layout->broken = !lone && cycles.low - bound > fmax(cycles.high - cycles.low, least_cycles);
    ts_rect area = layout->area;
    layout->cycles = scale_around(layout->broken ? cycles : widened(cycles, bound), least_cycles,
                                  area.x + (layout->broken ? GUTTER : 0), ts_rect_right(area));
    layout->bytes = scale_around(bytes, least_bytes, ts_rect_bottom(area), area.y);
}

static void place_bound(ts_arena *arena, cairo_t *cr, ts_panel_layout *layout, uint32_t bound) {
    const char *text = ts_format(arena, "lower bound %s", TS_THOUSANDS(bound));
    double x =
        layout->broken ? layout->area.x + BOUND_TEXT + 5 : ts_scale_place(layout->cycles, bound);
    ts_rect rect = {x - BOUND_TEXT, layout->area.y + 7, TS_LABEL_LINE,
                    ts_text_width(cr, TS_NOTE_FONT, text)};
    layout->bound = (ts_bound_line){bound, x, text, rect};
}

// The text goes to the top or the bottom of its line, whichever has fewer markers.
static void place_bound_text(ts_panel_layout *layout) {
    ts_rect *top = &layout->bound.text_rect;
    ts_rect bottom = *top;
    bottom.y = ts_rect_bottom(layout->area) - 7 - bottom.height;
    int64_t more_at_top = 0;
    for (uint32_t m = 0; m < layout->marks.count; m++) {
        const ts_mark *mark = &layout->marks.items[m];
        const double reach = -TS_MARKER_RADIUS;
        more_at_top += (mark->prominent ? 100 : 1) *
                       (ts_rect_contains(ts_rect_inset(*top, reach, reach), mark->centre) -
                        ts_rect_contains(ts_rect_inset(bottom, reach, reach), mark->centre));
    }
    *top = more_at_top >= 0 ? bottom : *top;
}

static ts_point place_of(const ts_panel_layout *layout, const ts_report_point *point,
                         ts_row_measure storage) {
    return (ts_point){ts_scale_place(layout->cycles, point->cycles),
                      ts_scale_place(layout->bytes, (double)point->bytes[storage])};
}

static bool in_view(const ts_panel_layout *layout, ts_point place) {
    ts_rect view = layout->area;
    ts_cut_left(&view, layout->cycles.from - view.x);
    return ts_rect_contains(ts_rect_inset(view, 4, 4), place);
}

// The nearest place at which a marker and its arrow are inside the axes.
static ts_point pinned(const ts_panel_layout *layout, ts_point place) {
    const double edge = TS_ARROW_REACH + 1;
    return (ts_point){fmin(fmax(place.x, layout->cycles.from + edge), layout->cycles.to - edge),
                      fmin(fmax(place.y, layout->bytes.to + edge), layout->bytes.from - edge)};
}

// Whatever lies above and right of this line is dominated.
static void trace_staircase(ts_arena *arena, ts_panel_layout *layout, ts_row_measure storage) {
    double x = layout->cycles.to;
    for (uint32_t i = 0; i < layout->steps.count; i++) {
        ts_point place = place_of(layout, layout->steps.items[i].point, storage);
        *TS_PUSH(arena, &layout->staircase) = (ts_point){x, place.y};
        *TS_PUSH(arena, &layout->staircase) = place;
        x = place.x;
    }
    if (layout->steps.count > 0) {
        *TS_PUSH(arena, &layout->staircase) = (ts_point){x, layout->bytes.to};
    }
}

// The end of a long name says most, and of a path the file's own name is enough.
static const char *short_name(ts_arena *arena, const char *name) {
    name = ts_short_name(name);
    size_t length = strlen(name);
    if (length <= NAME_BYTES) {
        return name;
    }
    const char *end = name + length - NAME_BYTES + 2;
    while (((unsigned char)*end & 0xc0) == 0x80) {
        end++;
    }
    return ts_format(arena, "…%s", end);
}

static bool same_place(const ts_report_point *a, const ts_report_point *b, ts_row_measure storage) {
    return a->cycles == b->cycles && a->bytes[storage] == b->bytes[storage] &&
           (a->status == TS_FAILED) == (b->status == TS_FAILED);
}

// Where a search or the user has done better, this is what they have beaten. May be NULL.
static const ts_report_point *fastest_by_policy(const ts_report_phase *phase,
                                                ts_row_measure storage) {
    const ts_report_point *fastest = NULL;
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (!point->own && !point->searched && point->status != TS_FAILED &&
            (fastest == NULL || point->cycles < fastest->cycles ||
             (point->cycles == fastest->cycles &&
              point->bytes[storage] < fastest->bytes[storage]))) {
            fastest = point;
        }
    }
    return fastest;
}

static bool is_notable(const ts_panel_layout *layout, const ts_report_point *point) {
    return has_rows(point) && (point->own || point->status == TS_FAILED || point == layout->rival);
}

// The trades of a search differ in the largest row that they keep within. A policy that is labelled
// in two places differs in its widths.
static const char *point_label(ts_arena *arena, const ts_panel_layout *layout,
                               const ts_report_phase *phase, const ts_report_point *point,
                               ts_row_measure storage) {
    const char *name = short_name(arena, point->name);
    if (point->searched && strstr(point->settings, "max-row-bytes=") != NULL) {
        return ts_format(arena, "%s ≤%s", name, TS_THOUSANDS(point->bytes[TS_LARGEST_ROW]));
    }
    if (point->own && *point->settings) {
        name = ts_format(arena, "%s %s", name, short_name(arena, point->settings));
    }
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *other = &phase->points[i];
        if ((other->on_frontier[storage] || is_notable(layout, other)) &&
            !same_place(point, other, storage) && strcmp(other->name, point->name) == 0 &&
            strcmp(other->widths, point->widths) != 0) {
            return ts_format(arena, "%s, %s", name, point->widths);
        }
    }
    return name;
}

// Names the place of `point`, for all the points there. The user's own name is the one they seek.
static const char *label_text(ts_arena *arena, const ts_panel_layout *layout,
                              const ts_report_phase *phase, const ts_report_point **point,
                              ts_row_measure storage) {
    uint32_t others = 0;
    const ts_report_point *first = *point;
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *other = &phase->points[i];
        if (other != first && same_place(first, other, storage)) {
            others++;
            *point = other->own && !(*point)->own ? other : *point;
        }
    }
    const char *name = point_label(arena, layout, phase, *point, storage);
    return others > 0 ? ts_format(arena, "%s +%u", name, others) : name;
}

static void mark_frontier(ts_arena *arena, ts_panel_layout *layout, const ts_report_phase *phase,
                          ts_row_measure storage) {
    // The two ends first, then inwards: if room runs out, it is in the middle.
    for (uint32_t i = 0, count = layout->steps.count; i < count; i++) {
        const ts_report_point *point = layout->steps.items[i % 2 ? i / 2 : count - 1 - i / 2].point;
        ts_point place = place_of(layout, point, storage);
        *TS_PUSH(arena, &layout->labels) =
            (ts_label){label_text(arena, layout, phase, &point, storage), .anchor = place};
        *TS_PUSH(arena, &layout->marks) = (ts_mark){point, place, .prominent = true};
    }
}

static bool repeats_notable(const ts_panel_layout *layout, const ts_report_phase *phase,
                            uint32_t index, ts_row_measure storage) {
    for (uint32_t i = 0; i < index; i++) {
        if (is_notable(layout, &phase->points[i]) &&
            same_place(&phase->points[i], &phase->points[index], storage)) {
            return true;
        }
    }
    return false;
}

// Notable points are always shown: at the edge, if they lie beyond it.
static void mark_notable(ts_arena *arena, ts_panel_layout *layout, const ts_report_phase *phase,
                         ts_row_measure storage) {
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (!is_notable(layout, point) || point->on_frontier[storage] ||
            repeats_notable(layout, phase, i, storage)) {
            continue;
        }
        ts_point place = place_of(layout, point, storage);
        ts_label label = {label_text(arena, layout, phase, &point, storage), .anchor = place};
        ts_mark mark = {point, place, .prominent = true};
        if (!in_view(layout, place)) {
            mark.centre = label.anchor = pinned(layout, place);
            ts_point way = {place.x - mark.centre.x, place.y - mark.centre.y};
            mark.towards = (ts_point){way.x / hypot(way.x, way.y), way.y / hypot(way.x, way.y)};
            label.detail = ts_format(arena, "%s cycles, %s bytes", TS_THOUSANDS(point->cycles),
                                     TS_THOUSANDS(point->bytes[storage]));
        }
        *TS_PUSH(arena, &layout->labels) = label;
        *TS_PUSH(arena, &layout->marks) = mark;
    }
}

static void mark_dominated(ts_arena *arena, ts_panel_layout *layout, const ts_report_phase *phase,
                           ts_row_measure storage) {
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (point->status == TS_FAILED || is_notable(layout, point) ||
            point->on_frontier[storage]) {
            continue;
        }
        ts_point place = place_of(layout, point, storage);
        if (in_view(layout, place)) {
            *TS_PUSH(arena, &layout->marks) = (ts_mark){point, place, .prominent = false};
        } else {
            layout->beyond++;
        }
    }
}

static ts_rect rect_between(ts_point a, ts_point b) {
    return (ts_rect){fmin(a.x, b.x) - 1, fmin(a.y, b.y) - 1, fabs(a.x - b.x) + 2,
                     fabs(a.y - b.y) + 2};
}

static void place_labels(ts_arena *arena, cairo_t *cr, ts_panel_layout *layout) {
    const double line_cost = 45;
    const double pale_marker_cost = 25;
    TS_VECTOR(ts_label_obstacle) obstacles = {0};
    for (uint32_t i = 0; i < layout->marks.count; i++) {
        const ts_mark *mark = &layout->marks.items[i];
        *TS_PUSH(arena, &obstacles) =
            (ts_label_obstacle){ts_square_around(mark->centre, TS_MARKER_RADIUS - !mark->prominent),
                                mark->prominent ? INFINITY : pale_marker_cost};
        if (mark->towards.x != 0 || mark->towards.y != 0) {
            ts_point tip = {mark->centre.x + mark->towards.x * (TS_ARROW_REACH - 3),
                            mark->centre.y + mark->towards.y * (TS_ARROW_REACH - 3)};
            *TS_PUSH(arena, &obstacles) = (ts_label_obstacle){ts_square_around(tip, 4), INFINITY};
        }
    }
    for (uint32_t i = 1; i < layout->staircase.count; i++) {
        const ts_point *corner = &layout->staircase.items[i];
        *TS_PUSH(arena, &obstacles) =
            (ts_label_obstacle){rect_between(corner[-1], *corner), line_cost};
    }
    ts_rect area = layout->area;
    const ts_bound_line *bound = &layout->bound;
    *TS_PUSH(arena, &obstacles) =
        (ts_label_obstacle){ts_rect_inset(bound->text_rect, -2, -2), INFINITY};
    *TS_PUSH(arena, &obstacles) =
        (ts_label_obstacle){{bound->x - 2, area.y, 4, area.height}, line_cost};
    ts_cut_left(&area, layout->cycles.from - area.x);
    for (uint32_t i = 0; i < layout->labels.count; i++) {
        ts_label *label = &layout->labels.items[i];
        label->rect.width =
            fmax(ts_text_width(cr, TS_LABEL_FONT, label->text),
                 label->detail ? ts_text_width(cr, TS_NOTE_FONT, label->detail) : 0);
        label->rect.height = label->detail ? 2 * TS_LABEL_LINE : TS_LABEL_LINE;
    }
    ts_labels_place(layout->labels.items, layout->labels.count, ts_rect_inset(area, 3, 2),
                    obstacles.items, obstacles.count);
}

ts_panel_layout ts_panel_lay_out(ts_arena *arena, cairo_t *cr, const ts_report_phase *phase,
                                 ts_row_measure storage, ts_rect area) {
    ts_panel_layout layout = {.area = area,
                              .rival = fastest_by_policy(phase, storage),
                              .steps = ts_steps_along(arena, phase, storage)};
    choose_scales(&layout, phase, storage, ts_phase_bound(phase));
    place_bound(arena, cr, &layout, ts_phase_bound(phase));
    trace_staircase(arena, &layout, storage);
    mark_dominated(arena, &layout, phase, storage);
    mark_notable(arena, &layout, phase, storage);
    mark_frontier(arena, &layout, phase, storage);
    place_bound_text(&layout);
    place_labels(arena, cr, &layout);
    return layout;
}
