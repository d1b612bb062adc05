#include "viz/timeline/wires.h"

#include "viz/draw/canvas.h"

#include <math.h>

enum {
    MOST_STROKED = 64 // wires; more are too slow for cairo, and are drawn as a haze
};

ts_wires ts_wires_in_cycle(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t cycle) {
    const ts_trace *trace = indexed->trace;
    ts_wires wires = {0};
    for (uint32_t tile = 0; tile < trace->tile_count; tile++) {
        uint32_t index = ts_bar_near(&indexed->bars, TS_TRACK_SENDS, tile, cycle, 0);
        for (uint32_t i = 0; index != TS_NONE && i < trace->sends[index].link_count; i++) {
            const ts_trace_write *write =
                &trace->writes[trace->links[trace->sends[index].first_link + i]];
            ts_interval left = ts_write_departure(trace, write);
            if (cycle >= left.first && cycle < left.end) {
                *TS_PUSH(arena, &wires) = (ts_wire){tile, write->tile};
            }
        }
    }
    return wires;
}

static void stroke_arrow(cairo_t *cr, ts_point from, ts_point to) {
    double angle = atan2(to.y - from.y, to.x - from.x);
    cairo_move_to(cr, from.x, from.y);
    cairo_line_to(cr, to.x, to.y);
    cairo_move_to(cr, to.x - 5 * cos(angle - 0.45), to.y - 5 * sin(angle - 0.45));
    cairo_line_to(cr, to.x, to.y);
    cairo_line_to(cr, to.x - 5 * cos(angle + 0.45), to.y - 5 * sin(angle + 0.45));
    cairo_stroke(cr);
}

// Darkens the two pixels nearest the line in each step along it.
static void trace_wire(uint8_t *mask, int stride, ts_point from, ts_point to, uint32_t strength) {
    bool steep = fabs(to.y - from.y) > fabs(to.x - from.x);
    int along = steep ? stride : 1;
    int aside = steep ? 1 : stride;
    ts_point a = steep ? (ts_point){from.y, from.x} : from;
    ts_point b = steep ? (ts_point){to.y, to.x} : to;
    ts_point low = a.x < b.x ? a : b;
    int steps = (int)fabs(b.x - a.x);
    int32_t slope = steps > 0 ? (int32_t)((b.y - a.y) / (b.x - a.x) * 65536) : 0;
    int32_t offset = (int32_t)(fmax(low.y - 0.5, 0) * 65536);
    uint8_t *line = mask + (int)low.x * along;
    for (int i = 0; i < steps; i++, line += along, offset += slope) {
        uint8_t *pixel = line + (TS_MAX(offset, 0) >> 16) * aside;
        uint32_t share = offset >> 8 & 0xff;
        pixel[0] += (uint8_t)((255 - pixel[0]) * strength * (255 - share) >> 16);
        pixel[aside] += (uint8_t)((255 - pixel[aside]) * strength * share >> 16);
    }
}

static void paint_haze(const ts_frame *frame, const ts_map *map, const ts_wires *wires,
                       double opacity) {
    double scale = ts_is_vector(frame->cr) ? 2 : frame->scale;
    int width = (int)(map->bounds.width * scale) + 2;
    int height = (int)(map->bounds.height * scale) + 2;
    uint8_t *mask = TS_NEW(frame->arena, uint8_t, (size_t)width * height);
    uint32_t strength = (uint32_t)fmin(fmax(2400 * scale / sqrt(wires->count), 24), 255);
    for (uint32_t i = 0; i < wires->count; i++) {
        ts_point ends[2] = {ts_map_centre(map, wires->items[i].sender),
                            ts_map_centre(map, wires->items[i].receiver)};
        for (int end = 0; end < 2; end++) {
            ends[end] = (ts_point){(ends[end].x - map->bounds.x) * scale,
                                   (ends[end].y - map->bounds.y) * scale};
        }
        trace_wire(mask, width, ends[0], ends[1], strength);
    }
    // As an image, and not as a mask: in an SVG, cairo 1.16 puts a mask in the wrong place.
    uint32_t shades[256];
    for (uint32_t i = 0; i < TS_COUNT(shades); i++) {
        double alpha = i * opacity / 255;
        shades[i] = (uint32_t)lround(alpha * 255) << 24 | ts_mix_colours(0, TS_INK, alpha);
    }
    uint32_t *pixels = TS_NEW_RAW(frame->arena, uint32_t, (size_t)width * height);
    for (int i = 0; i < width * height; i++) {
        pixels[i] = shades[mask[i]];
    }
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)pixels, CAIRO_FORMAT_ARGB32, width, height, width * 4);
    cairo_save(frame->cr);
    cairo_translate(frame->cr, map->bounds.x, map->bounds.y);
    cairo_scale(frame->cr, 1 / scale, 1 / scale);
    cairo_set_source_surface(frame->cr, surface, 0, 0);
    cairo_paint(frame->cr);
    cairo_restore(frame->cr);
    cairo_surface_finish(surface); // a page takes its own copy now, before the frame's memory goes
    cairo_surface_destroy(surface);
}

static void paint_wires(const ts_frame *frame, const ts_map *map, const ts_wires *wires,
                        double opacity) {
    if (wires->count > MOST_STROKED) {
        paint_haze(frame, map, wires, opacity);
        return;
    }
    ts_use_tint(frame->cr, TS_INK, opacity);
    cairo_set_line_width(frame->cr, opacity < 1 ? 1 : 1.6);
    for (uint32_t i = 0; i < wires->count; i++) {
        if (wires->items[i].sender != wires->items[i].receiver) {
            stroke_arrow(frame->cr, ts_map_centre(map, wires->items[i].sender),
                         ts_map_centre(map, wires->items[i].receiver));
        }
    }
}

uint32_t ts_paint_wires(const ts_frame *frame, const ts_map *map, uint32_t cycle) {
    ts_wires all = ts_wires_in_cycle(frame->arena, map->indexed, cycle);
    uint32_t tile = ts_map_focus(frame, map);
    ts_wires wires = {0};
    ts_wires own = {0};
    for (const ts_wire *wire = all.items; all.count > 0 && wire < all.items + all.count; wire++) {
        if (wire->sender < map->tile_count && wire->receiver < map->tile_count) {
            *TS_PUSH(frame->arena, &wires) = *wire;
            if (wire->sender == tile || wire->receiver == tile) {
                *TS_PUSH(frame->arena, &own) = *wire;
            }
        }
    }
    // Over several chips a haze would hide the links, which are what matters there.
    if (map->kind == &ts_die_map || wires.count <= MOST_STROKED) {
        paint_wires(frame, map, &wires, own.count > 0 ? 0.3 : 0.8);
    }
    paint_wires(frame, map, &own, 1);
    return all.count;
}
