#include "viz/report/panel.h"

#include "sim/base/text.h"
#include "viz/draw/ticks.h"
#include "viz/report/layout.h"
#include "viz/report/markers.h"
#include "viz/report/totals.h"

#include <math.h>

enum {
    HEADING_HEIGHT = 46,
    FOOT_HEIGHT = 46,
    LEFT_WIDTH = 88,
    RIGHT_WIDTH = 22,
};

static const ts_font axis_font = {.size = 11.5, .colour = TS_INK, .align = TS_ALIGN_CENTRE};

static void draw_upwards(cairo_t *cr, ts_font font, double x, double y, const char *text) {
    cairo_save(cr);
    cairo_translate(cr, round(x), round(y));
    cairo_rotate(cr, -M_PI / 2);
    ts_draw_text(cr, font, 0, 0, text);
    cairo_restore(cr);
}

static void draw_cycle_axis(cairo_t *cr, const ts_panel_layout *layout, const char *title) {
    ts_scale scale = layout->cycles;
    ts_font font = TS_NOTE_FONT;
    font.align = TS_ALIGN_CENTRE;
    double bottom = ts_rect_bottom(layout->area);
    double spacing = ts_text_width(cr, font, TS_THOUSANDS((uint64_t)scale.high)) + 22;
    ts_ticks ticks = ts_ticks_between(scale.low, scale.high, scale.to - scale.from, spacing);
    for (int64_t i = 0, value = ticks.first; i < ticks.count; i++, value += ticks.step) {
        double x = ts_scale_place(scale, (double)value);
        if (value >= 0) {
            ts_draw_down(cr, x, layout->area.y, bottom, TS_GRID);
            ts_draw_text(cr, font, x, bottom + 12, TS_THOUSANDS(value));
        }
    }
    ts_draw_text(cr, axis_font, layout->area.x + layout->area.width / 2, bottom + 30, title);
}

static void draw_byte_axis(ts_arena *arena, cairo_t *cr, const ts_panel_layout *layout,
                           ts_row_measure storage) {
    ts_scale scale = layout->bytes;
    ts_rect area = layout->area;
    ts_font font = TS_NOTE_FONT;
    font.align = TS_ALIGN_RIGHT;
    double widest = 0;
    ts_ticks ticks = ts_ticks_between(scale.low, scale.high, area.height, 32);
    for (int64_t i = 0, value = ticks.first; i < ticks.count; i++, value += ticks.step) {
        double y = ts_scale_place(scale, (double)value);
        if (value >= 0) {
            ts_draw_across(cr, area.x, ts_rect_right(area), y, TS_GRID);
            widest = fmax(widest, ts_draw_text(cr, font, area.x - 6, y, TS_THOUSANDS(value)));
        }
    }
    draw_upwards(cr, axis_font, area.x - fmin(widest + 20, LEFT_WIDTH - 7),
                 area.y + area.height / 2,
                 ts_format(arena, "%s, bytes", ts_storage_title(storage)));
}

// A gap through the panel, with the usual two strokes at each end.
static void draw_break(cairo_t *cr, const ts_panel_layout *layout) {
    const double gap = 6;
    ts_rect area = layout->area;
    double left = layout->cycles.from - gap - 1;
    ts_fill_rect(cr, (ts_rect){left, area.y - 1, gap, area.height + 2}, TS_PAPER);
    for (int side = 0; side < 2; side++) {
        for (int end = 0; end < 2; end++) {
            cairo_move_to(cr, left + side * gap - 2, area.y + end * area.height + 5);
            cairo_rel_line_to(cr, 4, -10);
        }
    }
    ts_use_colour(cr, TS_MUTED);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
}

static ts_colour ground_of(const ts_panel_layout *layout, ts_rect rect) {
    for (uint32_t i = 0; i < layout->staircase.count; i++) {
        ts_point corner = layout->staircase.items[i];
        if (corner.x <= rect.x + rect.width / 2 && corner.y >= rect.y + rect.height / 2) {
            return TS_PANEL;
        }
    }
    return TS_PAPER;
}

// Lines fade behind labels. A clip with holes would do, but poppler drops thin lines within one.
static void clear_labels(cairo_t *cr, const ts_panel_layout *layout) {
    for (uint32_t i = 0; i < layout->labels.count; i++) {
        const ts_label *label = &layout->labels.items[i];
        if (label->placed) {
            ts_tint_rect(cr, label->rect, ground_of(layout, label->rect), 0.85);
        }
    }
}

static void draw_bound(cairo_t *cr, ts_rect area, const ts_bound_line *bound) {
    cairo_move_to(cr, floor(bound->x) + 0.5, area.y);
    cairo_rel_line_to(cr, 0, area.height);
    ts_stroke_bound(cr);
    ts_rect rect = bound->text_rect;
    ts_tint_rect(cr, rect, TS_PAPER, 0.8);
    draw_upwards(cr, TS_NOTE_FONT, rect.x + rect.width / 2, ts_rect_bottom(rect), bound->text);
}

static void draw_arrow(cairo_t *cr, const ts_mark *mark) {
    cairo_save(cr);
    cairo_translate(cr, mark->centre.x, mark->centre.y);
    cairo_rotate(cr, atan2(mark->towards.y, mark->towards.x));
    cairo_move_to(cr, 0, 0);
    cairo_line_to(cr, TS_ARROW_REACH, 0);
    cairo_rel_move_to(cr, -4, -3);
    cairo_rel_line_to(cr, 4, 3);
    cairo_rel_line_to(cr, -4, 3);
    ts_use_colour(cr, TS_MUTED);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    cairo_restore(cr);
}

static void trace_staircase(cairo_t *cr, const ts_panel_layout *layout) {
    for (uint32_t i = 0; i < layout->staircase.count; i++) {
        cairo_line_to(cr, layout->staircase.items[i].x, layout->staircase.items[i].y);
    }
}

static void shade_dominated(cairo_t *cr, const ts_panel_layout *layout) {
    trace_staircase(cr, layout);
    cairo_line_to(cr, ts_rect_right(layout->area), layout->area.y);
    ts_use_colour(cr, TS_PANEL);
    cairo_fill(cr);
}

static void draw_leaders(cairo_t *cr, const ts_panel_layout *layout) {
    for (uint32_t i = 0; i < layout->labels.count; i++) {
        const ts_label *label = &layout->labels.items[i];
        if (label->placed && label->has_leader) {
            cairo_move_to(cr, label->anchor.x, label->anchor.y);
            cairo_line_to(cr, label->leader_end.x, label->leader_end.y);
        }
    }
    ts_use_colour(cr, TS_MUTED);
    cairo_set_line_width(cr, 0.6);
    cairo_stroke(cr);
}

// Returns how many had no room.
static uint32_t draw_labels(cairo_t *cr, const ts_panel_layout *layout) {
    uint32_t unplaced = 0;
    for (uint32_t i = 0; i < layout->labels.count; i++) {
        const ts_label *label = &layout->labels.items[i];
        double y = label->rect.y + TS_LABEL_LINE / 2.0;
        if (label->placed) {
            ts_draw_text(cr, TS_LABEL_FONT, label->rect.x, y, label->text);
        }
        if (label->placed && label->detail != NULL) {
            ts_draw_text(cr, TS_NOTE_FONT, label->rect.x, y + TS_LABEL_LINE, label->detail);
        }
        unplaced += !label->placed;
    }
    return unplaced;
}

static const char *counted(ts_arena *arena, uint32_t count, const char *what) {
    return count > 0 ? ts_format(arena, ", %u %s", count, what) : "";
}

static void draw_heading(ts_arena *arena, cairo_t *cr, const ts_report_phase *phase,
                         const ts_panel_layout *layout, uint32_t unlabelled) {
    ts_rect area = layout->area;
    ts_font font = {.size = 13, .colour = TS_INK, .bold = true, .max_width = area.width};
    const char *share = isnan(phase->share) ? ""
                                            : ts_format(arena, " (%s of the total)",
                                                        ts_share_text(arena, phase->share));
    ts_draw_textf(cr, font, area.x, area.y - 30, "Phase %u%s: %s", phase->number, share,
                  phase->label);
    font = TS_NOTE_FONT;
    font.max_width = area.width + RIGHT_WIDTH;
    ts_draw_textf(cr, font, area.x, area.y - 13, "%s transfer%s; %u point%s%s%s%s",
                  TS_THOUSANDS(phase->transfers), ts_plural(phase->transfers), phase->point_count,
                  ts_plural(phase->point_count), counted(arena, ts_count_failed(phase), "failed"),
                  counted(arena, layout->beyond, "beyond the axes"),
                  counted(arena, unlabelled, "unlabelled"));
}

void ts_draw_frontier_panel(ts_arena *arena, cairo_t *cr, const ts_report_phase *phase,
                            ts_row_measure storage, ts_point corner) {
    ts_rect area = {corner.x + LEFT_WIDTH, corner.y + HEADING_HEIGHT,
                    TS_PANEL_WIDTH - LEFT_WIDTH - RIGHT_WIDTH,
                    TS_PANEL_HEIGHT - HEADING_HEIGHT - FOOT_HEIGHT};
    ts_panel_layout layout = ts_panel_lay_out(arena, cr, phase, storage, area);
    shade_dominated(cr, &layout);
    draw_cycle_axis(cr, &layout,
                    phase->iterations > 1 ? ts_format(arena, "Cycles of each of %s iterations",
                                                      TS_THOUSANDS(phase->iterations))
                                          : "Cycles");
    draw_byte_axis(arena, cr, &layout, storage);
    ts_outline_rect(cr, area, TS_BORDER, 1);
    if (layout.broken) {
        draw_break(cr, &layout);
    }
    trace_staircase(cr, &layout);
    ts_stroke_frontier(cr);
    draw_bound(cr, area, &layout.bound);
    clear_labels(cr, &layout);
    draw_leaders(cr, &layout);
    for (uint32_t i = 0; i < layout.marks.count; i++) {
        const ts_mark *mark = &layout.marks.items[i];
        if (mark->towards.x != 0 || mark->towards.y != 0) {
            draw_arrow(cr, mark);
        }
        ts_draw_marker(cr, mark->point, mark->centre, mark->prominent);
    }
    draw_heading(arena, cr, phase, &layout, draw_labels(cr, &layout));
}
