// What measures the plots: tile numbers, utilisation, the bound, the end, the cursor and a range.
#include "sim/base/text.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/frame.h"

#include <math.h>

static double tile_middle(const ts_view *view, uint32_t pane, uint32_t tile) {
    ts_rect rect = ts_view_tile_rect(view, pane, tile);
    ts_bands bands = ts_view_bands(view);
    return rect.y + (bands.controls.height > 0 ? bands.controls.top : rect.height) / 2;
}

static const char *name_with_host(const void *context, uint32_t place) {
    const ts_frame *frame = context;
    return ts_tile_label(frame->arena, frame->view->panes[0], frame->view->tile_at[place]);
}

void ts_paint_gutter(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    ts_rect gutter = view->layout.panes[pane].gutter;
    uint32_t selected = view->selection.tile;
    ts_track_names names = {
        .axis = &view->places,
        .count = view->place_count,
        .top = gutter.y,
        .middle =
            ts_view_bands(view).controls.height > 0 ? ts_view_bands(view).controls.top / 2 : 0,
        .kept_clear = ts_view_place(view, selected) != TS_NONE
                          ? round(tile_middle(view, pane, selected))
                          : -INFINITY,
        .noun = "tile",
        .numbers = view->tile_at,
        .name = view->panes[0]->schedule.phase->uses_host ? name_with_host : NULL,
        .context = frame,
    };
    ts_draw_track_names(frame->cr, &names, gutter);
    if (names.kept_clear >= gutter.y && names.kept_clear <= ts_rect_bottom(gutter)) {
        const char *text = gutter.width > 100
                               ? ts_tile_label(frame->arena, view->panes[pane], selected)
                               : ts_format(frame->arena, "tile %u", selected);
        double width = fmax(ceil(ts_text_width(frame->cr, ts_ruler_font, text)) + 8, 58);
        ts_draw_tag(frame->cr,
                    (ts_rect){ts_rect_right(gutter) - 3 - width, names.kept_clear - 9, width, 18},
                    text);
    }
}

// Columns rise from the strip's middle line, or hang from it. One that is not empty always shows.
static void paint_usage(const ts_frame *frame, const ts_indexed_trace *indexed,
                        const ts_usage *usage, ts_rect half, bool rising) {
    const ts_axis *cycles = &frame->view->cycles;
    uint32_t columns = (uint32_t)fmin(half.width * frame->scale, 4096);
    double unit = half.width / columns;
    double run_start = half.x;
    double run_height = 0;
    for (uint32_t column = 0; column <= columns; column++) {
        double x = half.x + column * unit;
        double busy = column == columns ? 0
                                        : ts_usage_mean(usage, ts_axis_value(cycles, x),
                                                        ts_axis_value(cycles, x + unit));
        double share = fmin(busy / indexed->trace->tile_count, 1);
        double height = ceil(share * half.height * frame->scale - 1e-9) / frame->scale;
        if (height != run_height) {
            cairo_rectangle(frame->cr, run_start,
                            rising ? ts_rect_bottom(half) - run_height : half.y, x - run_start,
                            run_height);
            run_start = x;
            run_height = height;
        }
    }
    cairo_fill(frame->cr);
}

void ts_paint_strip(const ts_frame *frame, uint32_t pane) {
    const ts_indexed_trace *indexed = frame->view->panes[pane];
    ts_rect strip = frame->view->layout.panes[pane].strip;
    if (strip.height == 0 || strip.width < 1) {
        return;
    }
    ts_rect lower = strip;
    ts_rect upper = ts_cut_top(&lower, strip.height / 2);
    ts_font font = {.size = 10, .colour = TS_MUTED, .align = TS_ALIGN_RIGHT};
    ts_fill_rect(frame->cr, strip, TS_PANEL);
    ts_use_colour(frame->cr, ts_mix_colours(TS_BLUE, TS_PAPER, 0.35));
    paint_usage(frame, indexed, &indexed->sending, ts_snap(frame, upper), true);
    ts_use_colour(frame->cr, ts_mix_colours(TS_ORANGE, TS_PAPER, 0.15));
    paint_usage(frame, indexed, &indexed->receiving, ts_snap(frame, lower), false);
    ts_outline_rect(frame->cr, ts_rect_inset(strip, -1, -1), TS_GRID, 1);
    ts_draw_text(frame->cr, font, strip.x - 8, upper.y + upper.height / 2, "sending");
    ts_draw_text(frame->cr, font, strip.x - 8, lower.y + lower.height / 2, "receiving");
}

static bool in_plot(ts_rect plot, double x) {
    return x >= plot.x && x <= ts_rect_right(plot);
}

// It lies just after the cycles that it counts, so that it hides none of them. The gaps between
// dashes are pale, so that it shows on dark bars too.
static void paint_upright(const ts_frame *frame, uint32_t pane, double x, bool dashed) {
    const ts_pane_layout *parts = &frame->view->layout.panes[pane];
    double top = round(parts->flags.y + parts->flags.height / 4);
    double height = ts_pane_bottom(parts) - top;
    double dash = dashed ? 5 : height;
    x = ceil(x);
    ts_tint_rect(frame->cr, (ts_rect){x, top, 2, height}, TS_PAPER, 0.6);
    for (uint32_t i = 0; i * (dash + 4) < height; i++) {
        double down = i * (dash + 4);
        cairo_rectangle(frame->cr, x, top + down, 1, fmin(dash, height - down));
    }
    ts_use_colour(frame->cr, TS_INK);
    cairo_fill(frame->cr);
}

static const ts_font flag_font = {.size = 10, .colour = TS_INK};

static double flag_width(const ts_frame *frame, const char *text) {
    return ts_text_width(frame->cr, flag_font, text) + 10;
}

// Writes beside a line: left of it if there is room in `room`, else right. Returns where.
static ts_rect paint_flag(const ts_frame *frame, ts_rect room, double x, const char *text) {
    ts_rect flag = {0, room.y, flag_width(frame, text), room.height};
    flag.x = x - flag.width >= room.x ? x - flag.width : x;
    if (room.height == 0 || ts_rect_right(flag) > ts_rect_right(room) + 1) {
        return (ts_rect){x, room.y, 0, 0};
    }
    ts_draw_text(frame->cr, flag_font, flag.x + 5, flag.y + flag.height / 2, text);
    return flag;
}

void ts_paint_limits(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    const ts_indexed_trace *indexed = view->panes[pane];
    const ts_pane_layout *parts = &view->layout.panes[pane];
    ts_rect room = parts->flags;
    double clear = ts_rect_right(room); // nothing is written left of this
    uint32_t lower_bound = ts_view_bound(view, pane);
    double bound = ts_axis_position(&view->cycles, lower_bound);
    double end = ts_axis_position(&view->cycles, indexed->trace->cycles);
    bool has_end = indexed->trace->cycles > 0 && in_plot(parts->plot, end);
    const char *end_text = ts_format(frame->arena, "end %s", TS_THOUSANDS(indexed->trace->cycles));
    bool shared = false; // with no room on either side of its line, the end joins the bound's flag
    if (lower_bound > 0 && in_plot(parts->plot, bound)) {
        double space = fmax(end - bound, ts_rect_right(room) - end);
        shared = has_end && end >= bound && space < flag_width(frame, end_text);
        paint_upright(frame, pane, bound, true);
        const char *text =
            ts_format(frame->arena, "lower bound%s %s%s%s",
                      ts_bound_is_on_period(&indexed->schedule) ? " on the period" : "",
                      TS_THOUSANDS(lower_bound), shared ? ", " : "", shared ? end_text : "");
        ts_rect flag = paint_flag(frame, room, bound, text);
        clear = flag.x;
        ts_cut_left(&room, ts_rect_right(flag) - room.x);
    }
    if (has_end) {
        paint_upright(frame, pane, end, false);
        if (!shared && end > room.x) {
            clear = fmin(clear, paint_flag(frame, room, end, end_text).x);
        }
    }
    const char *title = indexed->trace->network
                            ? "Utilisation: the share of the tiles' full rate, 0 to 100% each way"
                            : "Utilisation: the share of all tiles, 0 to 100% each way";
    ts_font font = {.size = 10, .colour = TS_MUTED};
    if (parts->strip.height > 0 &&
        parts->flags.x + ts_text_width(frame->cr, font, title) + 8 < clear) {
        ts_draw_text(frame->cr, font, parts->flags.x, parts->flags.y + parts->flags.height / 2,
                     title);
    }
}

void ts_paint_cursor(const ts_frame *frame) {
    const ts_view *view = frame->view;
    ts_rect ruler = view->layout.ruler;
    double cycle = floor(view->cursor);
    double left = ts_axis_position(&view->cycles, cycle);
    double size = ts_axis_size(&view->cycles);
    if (!view->has_cursor || left + size < ruler.x || left > ts_rect_right(ruler)) {
        return;
    }
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        const ts_pane_layout *parts = &view->layout.panes[pane];
        ts_rect graphs = {ruler.x, parts->strip.y, ruler.width,
                          ts_pane_bottom(parts) - parts->strip.y};
        ts_rect column =
            ts_snap(frame, (ts_rect){left, graphs.y, size >= 6 ? size - 1 : 1, graphs.height});
        ts_begin_clip(frame->cr, graphs);
        if (size >= 6) {
            ts_tint_rect(frame->cr, column, TS_INK, 0.1);
            ts_outline_rect(frame->cr, ts_rect_inset(column, -1, -1), TS_INK, 1);
        } else {
            ts_tint_rect(frame->cr, ts_rect_inset(column, -1, 0), TS_PAPER, 0.7);
            ts_fill_rect(frame->cr, column, TS_INK);
        }
        cairo_restore(frame->cr);
    }
    const char *text = ts_format(frame->arena, "%s", TS_THOUSANDS((uint64_t)cycle));
    double width = round(ts_text_width(frame->cr, ts_ruler_font, text)) + 14;
    double x = fmin(round(left + size / 2 - width / 2), ts_rect_right(ruler) + 10 - width);
    ts_draw_tag(frame->cr, (ts_rect){x, ruler.y + 5, width, 18}, text);
}

// The rest of the plots is dimmed, and a bracket on the ruler gives the range's length.
void ts_paint_measured(const ts_frame *frame) {
    const ts_view *view = frame->view;
    ts_rect ruler = view->layout.ruler;
    double left = round(fmax(ts_axis_position(&view->cycles, view->measured.first), ruler.x));
    double right =
        round(fmin(ts_axis_position(&view->cycles, view->measured.end), ts_rect_right(ruler)));
    if (view->measured.end == 0 || right < left) {
        return;
    }
    for (uint32_t pane = 0; pane < view->pane_count; pane++) {
        double top = view->layout.panes[pane].strip.y;
        double bottom = ts_pane_bottom(&view->layout.panes[pane]);
        ts_tint_rect(frame->cr, (ts_rect){ruler.x, top, left - ruler.x, bottom - top}, TS_PAPER,
                     0.35);
        ts_tint_rect(frame->cr, (ts_rect){right, top, ts_rect_right(ruler) - right, bottom - top},
                     TS_PAPER, 0.35);
        ts_outline_rect(frame->cr, (ts_rect){left - 2, top - 2, right - left + 4, bottom - top + 4},
                        TS_BLUE, 2);
    }
    const char *text = ts_counted(frame->arena, view->measured.end - view->measured.first, "cycle");
    ts_font font = {.size = 11, .colour = TS_PAPER, .align = TS_ALIGN_CENTRE};
    double width = fmax(ceil(ts_text_width(frame->cr, font, text)) + 14, right - left + 4);
    ts_rect tag = {round((left + right - width) / 2), ruler.y + 5, width, 18};
    ts_draw_card(frame->cr, tag, TS_BLUE, TS_BLUE);
    ts_draw_text(frame->cr, font, tag.x + width / 2, tag.y + 9, text);
}
