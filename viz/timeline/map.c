#include "viz/timeline/map.h"

#include "viz/draw/pixels.h"

#include <math.h>

enum {
    CAPTION_HEIGHT = 24,
    KEY_HEIGHT = 40,
    BORDER_COLOUR = 0xd5d9df,
    LEAST_BORDERED = 4, // units of a cell
    LOAD_WINDOWS = 25,  // around a cursor, the load is taken over this part of the view
};

static const ts_map_kind *kind_of(ts_fabric_kind fabric) {
    switch (fabric) {
    case TS_FABRIC_TDM:
    case TS_FABRIC_PACKET:
        return &ts_grid_map;
    case TS_FABRIC_CHIPS:
        return &ts_chips_map;
    case TS_FABRIC_IPU21:
        break;
    }
    return &ts_die_map;
}

ts_map ts_map_of(const ts_view *view) {
    const ts_indexed_trace *indexed = view->panes[ts_view_active_pane(view)];
    const ts_phase *phase = indexed->schedule.phase;
    ts_map map = {
        .kind = kind_of(ts_indexed_trace_fabric(indexed)),
        .indexed = indexed,
        .machine = indexed->schedule.machine,
        .tile_count = phase->uses_host ? ts_real_tile_count(phase) : indexed->trace->tile_count,
    };
    map.tile_count = TS_MIN(map.tile_count, map.machine->tile_count);
    ts_rect room = view->layout.map;
    ts_cut_top(&room, CAPTION_HEIGHT);
    ts_rect key = ts_cut_bottom(&room, map.kind->has_key ? KEY_HEIGHT : 0);
    map.kind->fit(&map, ts_rect_inset(room, 0, 4));
    map.key = (ts_rect){key.x, ts_rect_bottom(map.bounds) + 6, key.width, key.height};
    return map;
}

ts_hit ts_map_hit(const ts_view *view, ts_point point) {
    ts_map map = ts_map_of(view);
    ts_hit hit = ts_no_hit;
    hit.carrier = map.kind->carrier_at ? map.kind->carrier_at(&map, point) : TS_NONE;
    for (uint32_t tile = 0; tile < map.tile_count && hit.carrier == TS_NONE; tile++) {
        if (ts_rect_contains(map.kind->cell(&map, tile), point)) {
            hit.tile = tile;
            break;
        }
    }
    hit.pane = hit.tile != TS_NONE || hit.carrier != TS_NONE ? ts_view_active_pane(view) : TS_NONE;
    return hit;
}

ts_mosaic ts_mosaic_new(const ts_frame *frame, ts_rect box) {
    ts_mosaic mosaic = {box, TS_NEW_RAW(frame->arena, ts_colour, (size_t)(box.width * box.height))};
    ts_mosaic_fill(&mosaic, box, TS_PANEL);
    return mosaic;
}

void ts_mosaic_fill(const ts_mosaic *mosaic, ts_rect rect, ts_colour colour) {
    int stride = (int)mosaic->box.width;
    int left = (int)(rect.x - mosaic->box.x);
    int top = (int)(rect.y - mosaic->box.y);
    int right = TS_MIN(left + (int)rect.width, stride);
    int bottom = TS_MIN(top + (int)rect.height, (int)mosaic->box.height);
    for (int y = TS_MAX(top, 0); y < bottom; y++) {
        for (int x = TS_MAX(left, 0); x < right; x++) {
            mosaic->colours[y * stride + x] = colour;
        }
    }
}

void ts_mosaic_paint(const ts_frame *frame, const ts_mosaic *mosaic) {
    if (mosaic->box.width >= 1 && mosaic->box.height >= 1) {
        ts_draw_pixels(frame->cr, mosaic->box, mosaic->colours, (uint32_t)mosaic->box.width,
                       (uint32_t)mosaic->box.height);
    }
}

// A tile that does both is split: sending on the left, receiving on the right. `colours` are by
// kind of bar.
static void add_cell(const ts_mosaic *mosaic, const ts_indexed_trace *indexed, ts_rect cell,
                     uint32_t tile, uint32_t cycle, const ts_colour *colours) {
    if (cell.width >= LEAST_BORDERED && cell.height >= LEAST_BORDERED - 1) {
        ts_mosaic_fill(mosaic, (ts_rect){cell.x - 1, cell.y - 1, cell.width + 1, cell.height + 1},
                       BORDER_COLOUR);
        cell.width--;
        cell.height--;
    }
    bool busy = false;
    for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
        uint32_t index = ts_bar_near(&indexed->bars, track, tile, cycle, 0);
        if (index != TS_NONE) {
            ts_mosaic_fill(mosaic, busy ? ts_cut_right(&cell, floor(cell.width / 2)) : cell,
                           colours[indexed->bars.items[track][index].kind]);
            busy = true;
        }
    }
    if (!busy) {
        bool ended = cycle >= ts_indexed_trace_row_cycles(indexed, tile);
        ts_mosaic_fill(mosaic, cell, ended ? TS_ENDED_COLOUR : TS_PAPER);
    }
}

void ts_paint_activity(const ts_frame *frame, const ts_map *map, uint32_t cycle) {
    // Paler than the bars, so that lines over them stand out.
    ts_colour colours[TS_BAR_KIND_COUNT];
    for (uint32_t kind = 0; kind < TS_BAR_KIND_COUNT; kind++) {
        colours[kind] =
            ts_mix_colours(ts_bar_styles[kind].colour, TS_PAPER, map->pitch.x < 16 ? 0.35 : 0.2);
    }
    ts_rect bounds = map->bounds;
    ts_mosaic mosaic = ts_mosaic_new(
        frame, (ts_rect){bounds.x - 1, bounds.y - 1, bounds.width + 1, bounds.height + 1});
    for (uint32_t tile = 0; tile < map->tile_count; tile++) {
        add_cell(&mosaic, map->indexed, map->kind->cell(map, tile), tile, cycle, colours);
    }
    ts_mosaic_paint(frame, &mosaic);
}

void ts_paint_arrow(cairo_t *cr, ts_point from, ts_point to, double width) {
    double length = fmax(hypot(to.x - from.x, to.y - from.y), 1e-9);
    ts_point along = {(to.x - from.x) / length, (to.y - from.y) / length};
    double neck = fmax(length - width, 0);
    const ts_point outline[] = {
        {0, -width / 2}, {neck, -width / 2}, {length, 0}, {neck, width / 2}, {0, width / 2}};
    for (size_t i = 0; i < TS_COUNT(outline); i++) {
        cairo_line_to(cr, from.x + outline[i].x * along.x - outline[i].y * along.y,
                      from.y + outline[i].x * along.y + outline[i].y * along.x);
    }
    cairo_fill(cr);
}

uint32_t ts_map_focus(const ts_frame *frame, const ts_map *map) {
    bool pointed = frame->hover.tile != TS_NONE && frame->hover.cycle == TS_NONE;
    uint32_t tile = pointed ? frame->hover.tile : frame->view->selection.tile;
    return tile < map->tile_count ? tile : TS_NONE;
}

// Until a cursor is set, the map follows the pointer, and otherwise shows the middle of the view.
// A slot table's load hardly changes from cycle to cycle, so there it is that of the view,
// and of at least a period.
static ts_map_time time_to_show(const ts_frame *frame, const ts_map *map) {
    const ts_view *view = frame->view;
    const ts_network_trace *network = map->indexed->trace->network;
    uint32_t first = (uint32_t)view->cycles.start;
    uint32_t end = (uint32_t)fmin(ceil(ts_axis_end(&view->cycles)), map->indexed->end);
    ts_map_time time = {.cycle = view->has_cursor ? (uint32_t)view->cursor : frame->hover.cycle,
                        .loaded = {first, TS_MAX(end, first + 1)}};
    time.chosen = time.cycle != TS_NONE;
    time.cycle = time.chosen ? time.cycle : first + (time.loaded.end - first) / 2;
    if (view->measured.end > 0) {
        time.loaded = view->measured;
    } else if (network && network->period > 0) {
        time.loaded.end =
            TS_MAX(time.loaded.end, TS_MIN(first + network->period, map->indexed->end));
    } else if (time.chosen && network) {
        uint32_t reach = (uint32_t)(view->cycles.span / LOAD_WINDOWS / 2);
        time.loaded = (ts_interval){time.cycle - TS_MIN(reach, time.cycle), time.cycle + reach + 1};
    }
    return time;
}

double ts_paint_map(const ts_frame *frame) {
    const ts_view *view = frame->view;
    ts_rect room = view->layout.map;
    if (room.height == 0) {
        return room.y;
    }
    ts_map map = ts_map_of(view);
    ts_map_caption caption = map.kind->paint(frame, &map, time_to_show(frame, &map));
    uint32_t focus = ts_map_focus(frame, &map);
    if (focus != TS_NONE) {
        ts_rect cell = map.kind->cell(&map, focus);
        ts_outline_rect(frame->cr,
                        (ts_rect){cell.x - 2, cell.y - 2, cell.width + 3, cell.height + 3}, TS_INK,
                        2);
    }
    ts_font font = {.size = 12, .colour = TS_INK, .bold = true, .max_width = room.width};
    double y = room.y + CAPTION_HEIGHT / 2.0;
    double used = ts_draw_text(frame->cr, font, room.x, y, caption.title);
    font = (ts_font){.size = 11,
                     .colour = TS_MUTED,
                     .align = TS_ALIGN_RIGHT,
                     .max_width = fmax(room.width - used - 8, 1)};
    ts_draw_text(frame->cr, font, ts_rect_right(room), y,
                 view->pane_count > 1 ? map.indexed->schedule.name : caption.aside);
    return ts_rect_bottom(map.key);
}
