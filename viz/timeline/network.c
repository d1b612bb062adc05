// What a network adds to a pane: the tracks of its links, its steps, and the groups of its chips.
#include "sim/base/text.h"
#include "viz/network/packets.h"
#include "viz/network/tracks.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/frame.h"

#include <math.h>
#include <string.h>

enum {
    NAME_HEIGHT = 12,
    CHIP_NAME_WIDTH = 48,
    RAMP_STEPS = 8,
    RAMP_STEP_WIDTH = 6,
};

static const ts_font key_font = {.size = 10, .colour = TS_MUTED};

// Draws a name and the colours up to a full load, and moves `x` past them.
static void paint_ramp(cairo_t *cr, double *x, double y, const char *name, ts_load full,
                       uint32_t plane) {
    *x = round(*x + ts_draw_text(cr, key_font, *x, y, name) + 5);
    for (uint32_t i = 1; i <= RAMP_STEPS; i++, *x += RAMP_STEP_WIDTH) {
        float share = (float)i / RAMP_STEPS;
        ts_fill_rect(cr, (ts_rect){*x, round(y) - 4, RAMP_STEP_WIDTH, 9},
                     ts_load_colour((ts_load){full.busy * share, full.stalled * share}, plane));
    }
    *x += 10;
}

void ts_paint_load_key(const ts_frame *frame, const ts_loads *loads, ts_rect line) {
    double x = line.x;
    double y = line.y + line.height / 2;
    ts_begin_clip(frame->cr, line);
    if (loads->plane_count > 1) {
        paint_ramp(frame->cr, &x, y, "NoC 0 busy", (ts_load){1, 0}, 0);
        paint_ramp(frame->cr, &x, y, "NoC 1", (ts_load){1, 0}, 1);
    } else {
        paint_ramp(frame->cr, &x, y, "busy", (ts_load){1, 0}, 0);
    }
    if (loads->has_stalls) {
        paint_ramp(frame->cr, &x, y, "stalled", (ts_load){0, 1}, 0);
    }
    ts_draw_text(frame->cr, key_font, x, y, "up to 100%");
    cairo_restore(frame->cr);
}

static const char *track_name(const void *context, uint32_t track) {
    const ts_loads *loads = context;
    return loads->trace->carriers[loads->tracks[track]].name;
}

// Where cycles of a carrier's track lie: at least a few units each way, and near the plot.
static ts_rect use_rect(const ts_view *view, uint32_t pane, uint32_t carrier, double from,
                        double to) {
    ts_rect plot = view->layout.panes[pane].links;
    const ts_axis *tracks = &view->links[pane];
    double left =
        fmin(fmax(ts_axis_position(&view->cycles, from), plot.x - 8), ts_rect_right(plot) + 8);
    double right =
        fmin(fmax(ts_axis_position(&view->cycles, to), left + 3), ts_rect_right(plot) + 12);
    double top = plot.y + ts_axis_position(tracks, view->panes[pane]->loads.track_of[carrier]);
    double height = fmax(ts_axis_size(tracks), 3);
    return (ts_rect){left, fmin(fmax(top, plot.y - 2 * height), ts_rect_bottom(plot) + 8),
                     right - left, height};
}

// Each hop of the selected packet, joined to the next.
static void paint_packet(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    const ts_loads *loads = &view->panes[pane]->loads;
    const ts_trace_packet *packet = &loads->trace->packets[view->selection.packet];
    const ts_hop *hops = &loads->trace->hops[packet->first_hop];
    double shift = ts_packet_shift(loads->trace, packet, (uint32_t)view->cursor);
    ts_rects marks = {0};
    ts_tint_rect(frame->cr, view->layout.panes[pane].links, TS_PAPER, 0.5);
    for (uint32_t i = 0; i < packet->hop_count; i++) {
        if (loads->track_of[hops[i].carrier] == TS_NONE) {
            continue;
        }
        double cycle = hops[i].cycle + shift;
        ts_rect mark = ts_snap(frame, use_rect(view, pane, hops[i].carrier, cycle, cycle + 1));
        *TS_PUSH(frame->arena, &marks) = mark;
        cairo_line_to(frame->cr, mark.x + mark.width / 2, mark.y + mark.height / 2);
    }
    ts_use_colour(frame->cr, TS_INK);
    cairo_set_line_width(frame->cr, 1.5);
    cairo_stroke(frame->cr);
    ts_fill_rects(frame->cr, &marks, 2, TS_INK);
    ts_fill_rects(frame->cr, &marks, 1, TS_YELLOW);
}

// Returns the height of the track's middle, or an infinite one if the hit is on no track.
static double mark_track(const ts_frame *frame, uint32_t pane, const ts_hit *hit) {
    const ts_view *view = frame->view;
    if (hit->pane != pane || hit->carrier == TS_NONE ||
        view->panes[pane]->loads.track_of[hit->carrier] == TS_NONE) {
        return -INFINITY;
    }
    ts_rect rails = use_rect(view, pane, hit->carrier, -INFINITY, INFINITY);
    ts_outline_rect(frame->cr, ts_snap(frame, ts_rect_inset(rails, 0, -1)), TS_INK, 1);
    return round(rails.y + rails.height / 2);
}

// Whether the tracks are too thin for each to have its name.
static bool is_crowded(const ts_view *view, uint32_t pane) {
    return ts_axis_size(&view->links[pane]) < NAME_HEIGHT;
}

// The names go to the selected packet's tracks, as far as they keep clear of each other.
static void name_hops(const ts_frame *frame, uint32_t pane, double tagged) {
    const ts_view *view = frame->view;
    const ts_loads *loads = &view->panes[pane]->loads;
    const ts_trace_packet *packet = &loads->trace->packets[view->selection.packet];
    ts_rect gutter = view->layout.panes[pane].link_gutter;
    ts_font font = {
        .size = 10, .colour = TS_INK, .align = TS_ALIGN_RIGHT, .max_width = gutter.width};
    double *heights = TS_NEW(frame->arena, double, packet->hop_count + 1);
    uint32_t count = 0;
    heights[count++] = tagged;
    for (uint32_t i = 0; i < packet->hop_count; i++) {
        uint32_t carrier = loads->trace->hops[packet->first_hop + i].carrier;
        double y = gutter.y + ts_axis_position(&view->links[pane], loads->track_of[carrier] + 0.5);
        bool clear = y >= gutter.y && y <= ts_rect_bottom(gutter);
        for (uint32_t j = 0; j < count; j++) {
            clear &= fabs(y - heights[j]) >= NAME_HEIGHT - 1;
        }
        if (clear) {
            heights[count++] = y;
            ts_draw_text(frame->cr, font, ts_rect_right(gutter) - 8, y,
                         loads->trace->carriers[carrier].name);
            ts_draw_across(frame->cr, ts_rect_right(gutter) - 5, ts_rect_right(gutter), y, TS_INK);
        }
    }
}

// It covers the lines that run down the pane, so it is drawn after them.
void ts_paint_link_title(const ts_frame *frame, uint32_t pane) {
    const ts_loads *loads = &frame->view->panes[pane]->loads;
    ts_rect line = frame->view->layout.panes[pane].link_title;
    if (line.height == 0) {
        return;
    }
    ts_font font = {.size = 11, .colour = TS_INK, .bold = true, .align = TS_ALIGN_RIGHT};
    ts_fill_rect(frame->cr, ts_rect_inset(line, -2, 3), TS_PAPER);
    ts_draw_text(frame->cr, font, line.x - 8, line.y + line.height / 2 - 2, "Links and ports");
    const char *text =
        ts_format(frame->arena, "%s of %s are used%s%s", TS_THOUSANDS(loads->track_count),
                  TS_THOUSANDS(loads->trace->carrier_count),
                  loads->busiest_first ? ", the busiest first" : "",
                  is_crowded(frame->view, pane) ? "; only some are named" : "");
    ts_cut_left(&line, ts_draw_label(frame->cr, key_font, line, text)
                           ? ts_text_width(frame->cr, key_font, text) + 20
                           : 0);
    ts_paint_load_key(frame, loads, line);
}

void ts_paint_links(const ts_frame *frame, uint32_t pane, ts_layer *layer) {
    const ts_view *view = frame->view;
    const ts_pane_layout *parts = &view->layout.panes[pane];
    const ts_loads *loads = &view->panes[pane]->loads;
    if (parts->links.width < 1 || parts->links.height < 1) {
        return;
    }
    ts_begin_clip(frame->cr, ts_snap(frame, parts->links));
    ts_paint_link_loads(frame, pane, layer);
    mark_track(frame, pane, &frame->hover);
    double tagged = mark_track(frame, pane, &view->selection);
    if (view->selection.pane == pane && view->selection.packet != TS_NONE) {
        paint_packet(frame, pane);
    }
    cairo_restore(frame->cr);
    ts_outline_rect(frame->cr, ts_rect_inset(parts->links, -1, -1), TS_BORDER, 1);
    ts_rect gutter = parts->link_gutter;
    ts_track_names names = {.axis = &view->links[pane],
                            .count = loads->track_count,
                            .top = gutter.y,
                            .kept_clear = tagged,
                            .name = track_name,
                            .context = loads};
    if (view->selection.pane == pane && view->selection.packet != TS_NONE &&
        is_crowded(view, pane)) {
        name_hops(frame, pane, tagged);
    } else {
        ts_draw_track_names(frame->cr, &names, gutter);
    }
    if (tagged >= gutter.y && tagged <= ts_rect_bottom(gutter)) {
        ts_draw_tag(frame->cr, (ts_rect){gutter.x - 10, tagged - 9, gutter.width + 7, 18},
                    loads->trace->carriers[view->selection.carrier].name);
    }
}

// The colours are those of the program timeline.
static ts_colour step_colour(const char *name) {
    return strcmp(name, "exchange") == 0 ? TS_BLUE
           : strcmp(name, "link") == 0   ? TS_VERMILLION
           : strcmp(name, "host") == 0   ? TS_PLUM
                                         : TS_PURPLE;
}

void ts_paint_steps(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    const ts_network_trace *network = view->panes[pane]->trace->network;
    ts_rect line = view->layout.panes[pane].steps;
    if (line.height == 0) {
        return;
    }
    line.height -= fmin(line.height, 4);
    ts_font font = {.size = 10, .colour = TS_MUTED, .align = TS_ALIGN_RIGHT};
    ts_draw_text(frame->cr, font, line.x - 8, line.y + line.height / 2, "steps");
    double drawn = line.x; // steps that are thinner than a unit share one
    for (const ts_trace_step *step = network->steps; step < network->steps + network->step_count;
         step++) {
        double left = fmax(round(ts_axis_position(&view->cycles, step->cycle)), drawn);
        double right = fmin(round(ts_axis_position(&view->cycles, step->end)), ts_rect_right(line));
        if (right > left) {
            ts_rect box = {left, line.y, right - left, line.height};
            ts_fill_rect(frame->cr, box, step_colour(step->name));
            font.colour = ts_ink_on(step_colour(step->name));
            if (box.width >= 24) {
                ts_draw_label(frame->cr, font, ts_rect_inset(box, 3, 0), step->name);
            }
            drawn = right;
        }
    }
}

// The host counts as the chip after the last.
static uint32_t chip_at(const ts_view *view, uint32_t pane, uint32_t place) {
    const ts_shown_schedule *schedule = &view->panes[pane]->schedule;
    uint32_t tile = view->tile_at[place];
    return ts_stream_tile_at(schedule->phase, tile) ? TS_MAX_CHIPS
                                                    : tile / schedule->machine->chips.tiles;
}

void ts_paint_chip_groups(const ts_frame *frame, uint32_t pane) {
    const ts_view *view = frame->view;
    const ts_pane_layout *parts = &view->layout.panes[pane];
    ts_interval places = ts_view_places(view);
    if (ts_indexed_trace_fabric(view->panes[pane]) != TS_FABRIC_CHIPS ||
        view->order != TS_BY_NUMBER || view->end_count > 0) {
        return;
    }
    double named = -INFINITY;
    for (uint32_t place = places.first; place < places.end; place++) {
        uint32_t chip = chip_at(view, pane, place);
        if (place > places.first && chip == chip_at(view, pane, place - 1)) {
            continue;
        }
        double y = parts->plot.y + fmax(ts_axis_position(&view->places, place), 0);
        if (place > places.first) {
            ts_draw_across(frame->cr, parts->gutter.x, parts->gutter.x + CHIP_NAME_WIDTH, y,
                           TS_INK);
            // It lets the tile under it show through.
            ts_tint_rect(frame->cr, (ts_rect){parts->plot.x, floor(y), parts->plot.width, 1},
                         TS_INK, 0.3);
        }
        if (y - named >= 12 && y + 10 <= ts_rect_bottom(parts->plot)) {
            ts_draw_text(frame->cr, (ts_font){.size = 11, .colour = TS_INK, .bold = true},
                         parts->gutter.x, y + 7,
                         chip == TS_MAX_CHIPS ? "host" : ts_format(frame->arena, "chip %u", chip));
            named = y;
        }
    }
}
