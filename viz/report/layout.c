#include "viz/report/layout.h"

#include "sim/base/text.h"
#include "viz/report/markers.h"

#include <math.h>
#include <string.h>

enum {
    GUTTER = 40,     // holds the bound of a broken axis
    NAME_BYTES = 28, // of a name in a label
    LABEL_HEIGHT = 12,
};

static const double margin_share = 0.16; // of a range, on each side
static const double lone_share = 0.04;   // of a value with no range around it

typedef struct {
    double low, high;
} value_range;

static value_range widened(value_range range, double value) {
    range.low = fmin(range.low, value);
    range.high = fmax(range.high, value);
    return range;
}

static ts_scale scale_around(value_range range, double least_margin, double from, double to) {
    double margin =
        range.high > range.low ? (range.high - range.low) * margin_share : range.high * lone_share;
    margin = fmax(margin, least_margin);
    return (ts_scale){range.low - margin, range.high + margin, from, to};
}

static bool has_rows(const ts_report_point *point) {
    return point->bytes[TS_LARGEST_ROW] > 0;
}

// The axes follow the frontier or, if all points failed, those.
static void choose_scales(ts_panel_layout *layout, const ts_report_phase *phase,
                          ts_storage storage) {
    value_range cycles = {INFINITY, 0};
    value_range bytes = {INFINITY, 0};
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (layout->steps.count > 0 ? point->on_frontier[storage] : has_rows(point)) {
            cycles = widened(cycles, point->cycles);
            bytes = widened(bytes, (double)point->bytes[storage]);
        }
    }
    if (bytes.low == INFINITY) {
        cycles = widened(cycles, layout->bound);
        bytes = widened(bytes, 0);
    }
    double span = cycles.high - cycles.low;
    layout->broken = span > 0 && cycles.low - layout->bound > span + 8;
    ts_rect area = layout->area;
    layout->cycles = scale_around(layout->broken ? cycles : widened(cycles, layout->bound), 2,
                                  area.x + (layout->broken ? GUTTER : 0), ts_rect_right(area));
    layout->bytes = scale_around(bytes, 4, ts_rect_bottom(area), area.y);
    layout->bound_x = layout->broken ? area.x + TS_BOUND_TEXT_WIDTH + 5
                                     : ts_scale_place(layout->cycles, layout->bound);
}

static ts_point place_of(const ts_panel_layout *layout, const ts_report_point *point,
                         ts_storage storage) {
    return (ts_point){ts_scale_place(layout->cycles, point->cycles),
                      ts_scale_place(layout->bytes, (double)point->bytes[storage])};
}

// The nearest place at which a whole marker is inside the axes.
static ts_point pinned(const ts_panel_layout *layout, ts_point place) {
    const double edge = TS_MARKER_RADIUS + 1;
    return (ts_point){fmin(fmax(place.x, layout->cycles.from + edge), layout->cycles.to - edge),
                      fmin(fmax(place.y, layout->bytes.to + edge), layout->bytes.from - edge)};
}

// Whatever lies above and right of this line is dominated.
static void trace_staircase(ts_arena *arena, ts_panel_layout *layout, ts_storage storage) {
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

// The end of a long name says most, as that of a path does.
static const char *short_name(ts_arena *arena, const char *name) {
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

static void add_label(ts_arena *arena, ts_panel_layout *layout, ts_point anchor, const char *text) {
    *TS_PUSH(arena, &layout->labels) = (ts_label){.text = text, .anchor = anchor};
}

static bool same_place(const ts_report_point *a, const ts_report_point *b, ts_storage storage) {
    return a->cycles == b->cycles && a->bytes[storage] == b->bytes[storage] &&
           (a->status == TS_FAILED) == (b->status == TS_FAILED);
}

static bool is_notable(const ts_report_point *point) {
    return has_rows(point) && (point->own || point->status == TS_FAILED);
}

// Names the place of `point`, for all the points there. The user's own name is the one they seek.
static const char *label_text(ts_arena *arena, const ts_report_phase *phase,
                              const ts_report_point **point, ts_storage storage) {
    uint32_t others = 0;
    const ts_report_point *first = *point;
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *other = &phase->points[i];
        if (other != first && same_place(first, other, storage)) {
            others++;
            *point = other->own && !(*point)->own ? other : *point;
        }
    }
    const char *name = short_name(arena, (*point)->name);
    if ((*point)->own && *(*point)->settings) {
        name = ts_format(arena, "%s %s", name, short_name(arena, (*point)->settings));
    }
    return others > 0 ? ts_format(arena, "%s +%u", name, others) : name;
}

static void mark_frontier(ts_arena *arena, ts_panel_layout *layout, const ts_report_phase *phase,
                          ts_storage storage) {
    // The two ends first, then inwards: if room runs out, it is in the middle.
    for (uint32_t i = 0, count = layout->steps.count; i < count; i++) {
        const ts_report_point *point = layout->steps.items[i % 2 ? i / 2 : count - 1 - i / 2].point;
        ts_point place = place_of(layout, point, storage);
        add_label(arena, layout, place, label_text(arena, phase, &point, storage));
        *TS_PUSH(arena, &layout->marks) = (ts_mark){point, place, true};
    }
}

static bool repeats_notable(const ts_report_phase *phase, uint32_t index, ts_storage storage) {
    for (uint32_t i = 0; i < index; i++) {
        if (is_notable(&phase->points[i]) &&
            same_place(&phase->points[i], &phase->points[index], storage)) {
            return true;
        }
    }
    return false;
}

// The user's own points and failed ones are always shown: at the edge, if they lie beyond it.
static void mark_notable(ts_arena *arena, ts_panel_layout *layout, const ts_report_phase *phase,
                         ts_storage storage) {
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (!is_notable(point) || point->on_frontier[storage] ||
            repeats_notable(phase, i, storage)) {
            continue;
        }
        ts_point place = place_of(layout, point, storage);
        ts_point shown = pinned(layout, place);
        const char *text = label_text(arena, phase, &point, storage);
        if (shown.x != place.x || shown.y != place.y) {
            text = ts_format(arena, "%s at (%s; %s)", text, TS_THOUSANDS(point->cycles),
                             TS_THOUSANDS(point->bytes[storage]));
        }
        add_label(arena, layout, shown, text);
        *TS_PUSH(arena, &layout->marks) = (ts_mark){point, shown, true};
    }
}

static void mark_dominated(ts_arena *arena, ts_panel_layout *layout, const ts_report_phase *phase,
                           ts_storage storage) {
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (point->status == TS_FAILED || point->own || point->on_frontier[storage]) {
            continue;
        }
        ts_point place = place_of(layout, point, storage);
        if (ts_rect_contains(ts_rect_inset(layout->area, 3, 3), place)) {
            *TS_PUSH(arena, &layout->marks) = (ts_mark){point, place, false};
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
    TS_VECTOR(ts_obstacle) obstacles = {0};
    for (uint32_t i = 0; i < layout->marks.count; i++) {
        const ts_mark *mark = &layout->marks.items[i];
        *TS_PUSH(arena, &obstacles) =
            (ts_obstacle){ts_square_around(mark->centre, TS_MARKER_RADIUS - !mark->prominent),
                          mark->prominent ? INFINITY : pale_marker_cost};
    }
    for (uint32_t i = 1; i < layout->staircase.count; i++) {
        const ts_point *corner = &layout->staircase.items[i];
        *TS_PUSH(arena, &obstacles) = (ts_obstacle){rect_between(corner[-1], *corner), line_cost};
    }
    ts_rect area = layout->area;
    *TS_PUSH(arena, &obstacles) = (ts_obstacle){
        {layout->bound_x - TS_BOUND_TEXT_WIDTH, area.y, TS_BOUND_TEXT_WIDTH + 2, area.height},
        INFINITY};
    for (uint32_t i = 0; i < layout->labels.count; i++) {
        ts_label *label = &layout->labels.items[i];
        label->rect.width = ts_text_width(cr, TS_LABEL_FONT, label->text);
        label->rect.height = LABEL_HEIGHT;
    }
    ts_labels_place(layout->labels.items, layout->labels.count, ts_rect_inset(area, 3, 2),
                    obstacles.items, obstacles.count);
}

ts_panel_layout ts_panel_lay_out(ts_arena *arena, cairo_t *cr, const ts_report_phase *phase,
                                 ts_storage storage, ts_rect area) {
    ts_panel_layout layout = {.area = area,
                              .bound = ts_least_bound(phase),
                              .steps = ts_frontier_steps(arena, phase, storage)};
    choose_scales(&layout, phase, storage);
    trace_staircase(arena, &layout, storage);
    mark_dominated(arena, &layout, phase, storage);
    mark_notable(arena, &layout, phase, storage);
    mark_frontier(arena, &layout, phase, storage);
    place_labels(arena, cr, &layout);
    return layout;
}
