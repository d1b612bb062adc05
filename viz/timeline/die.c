#include "viz/timeline/die.h"

#include "sim/base/text.h"
#include "viz/draw/canvas.h"
#include "viz/draw/pixels.h"
#include "viz/timeline/frame.h"

#include <math.h>

enum {
    CAPTION_HEIGHT = 24,
    BORDER_COLOUR = 0xd5d9df,
    MOST_STROKED = 64, // wires; more are too slow for cairo, and are drawn as a haze
};

// The grid's lines count from the spine: negative above it.
typedef struct {
    int32_t column, line;
} site;

typedef struct {
    const ts_machine *machine;
    uint32_t tile_count;
    site first;
    ts_point pitch;
    ts_rect bounds;
} map;

static site site_of(const ts_machine *machine, uint32_t tile) {
    const ts_tile *place = &machine->tiles[tile];
    // Partners differ in v, and so lie side by side.
    return (site){4 * place->x + 2 * place->u + place->v, place->half ? place->y : -1 - place->y};
}

static map map_of(const ts_view *view) {
    map m = {.machine = view->panes[0]->schedule.machine, .tile_count = ts_view_tile_count(view)};
    site last = m.first = site_of(m.machine, 0);
    for (uint32_t tile = 1; tile < m.tile_count; tile++) {
        site at = site_of(m.machine, tile);
        m.first = (site){TS_MIN(m.first.column, at.column), TS_MIN(m.first.line, at.line)};
        last = (site){TS_MAX(last.column, at.column), TS_MAX(last.line, at.line)};
    }
    ts_rect room = view->layout.die;
    ts_cut_top(&room, CAPTION_HEIGHT);
    room = ts_rect_inset(room, 0, 4);
    double columns = last.column - m.first.column + 1;
    double lines = last.line - m.first.line + 1;
    m.pitch =
        (ts_point){fmin(floor(room.width / columns), 64), fmin(floor(room.height / lines), 40)};
    m.bounds = (ts_rect){0, room.y, m.pitch.x * columns, m.pitch.y * lines};
    m.bounds.x = room.x + floor((room.width - m.bounds.width) / 2);
    return m;
}

static ts_rect cell_of(const map *m, uint32_t tile) {
    site at = site_of(m->machine, tile);
    return (ts_rect){m->bounds.x + (at.column - m->first.column) * m->pitch.x,
                     m->bounds.y + (at.line - m->first.line) * m->pitch.y, m->pitch.x, m->pitch.y};
}

static ts_point centre_of(const map *m, uint32_t tile) {
    ts_rect cell = cell_of(m, tile);
    return (ts_point){cell.x + (cell.width - 1) / 2, cell.y + (cell.height - 1) / 2};
}

ts_rect ts_die_cell(const ts_view *view, uint32_t tile) {
    map m = map_of(view);
    return cell_of(&m, tile);
}

uint32_t ts_die_tile_at(const ts_view *view, ts_point point) {
    map m = map_of(view);
    for (uint32_t tile = 0; tile < m.tile_count; tile++) {
        if (ts_rect_contains(cell_of(&m, tile), point)) {
            return tile;
        }
    }
    return TS_NONE;
}

ts_wires ts_wires_in_cycle(ts_arena *arena, const ts_indexed_trace *indexed, uint32_t cycle) {
    const ts_trace *trace = indexed->trace;
    ts_wires wires = {0};
    for (uint32_t tile = 0; tile < trace->tile_count; tile++) {
        uint32_t index = ts_bar_near(&indexed->bars, TS_TRACK_SENDS, tile, cycle, 0);
        for (uint32_t i = 0; index != TS_NONE && i < trace->sends[index].link_count; i++) {
            const ts_trace_write *write =
                &trace->writes[trace->links[trace->sends[index].first_link + i]];
            if (cycle >= write->send_cycle && cycle < write->send_cycle + write->items) {
                *TS_PUSH(arena, &wires) = (ts_wire){tile, write->tile};
            }
        }
    }
    return wires;
}

// The map as one colour for each unit, with a border round it.
typedef struct {
    ts_rect box;
    ts_colour *colours;
} mosaic;

static void fill_mosaic(const mosaic *picture, ts_rect rect, ts_colour colour) {
    size_t stride = (size_t)picture->box.width;
    ts_colour *line = picture->colours + (size_t)(rect.y - picture->box.y) * stride +
                      (size_t)(rect.x - picture->box.x);
    for (int y = 0; y < (int)rect.height; y++, line += stride) {
        for (int x = 0; x < (int)rect.width; x++) {
            line[x] = colour;
        }
    }
}

// A tile that does both is split: sending on the left, receiving on the right. `colours` are by
// kind of bar.
static void add_cell(const mosaic *picture, const ts_indexed_trace *indexed, ts_rect cell,
                     uint32_t tile, uint32_t cycle, const ts_colour *colours) {
    fill_mosaic(picture, (ts_rect){cell.x - 1, cell.y - 1, cell.width + 1, cell.height + 1},
                BORDER_COLOUR);
    cell.width--;
    cell.height--;
    bool busy = false;
    for (ts_track track = TS_TRACK_SENDS; track <= TS_TRACK_WRITES; track++) {
        uint32_t index = ts_bar_near(&indexed->bars, track, tile, cycle, 0);
        if (index != TS_NONE) {
            fill_mosaic(picture, busy ? ts_cut_right(&cell, floor(cell.width / 2)) : cell,
                        colours[indexed->bars.items[track][index].kind]);
            busy = true;
        }
    }
    if (!busy) {
        fill_mosaic(picture, cell,
                    cycle < ts_indexed_trace_row_cycles(indexed, tile) ? TS_PAPER
                                                                       : TS_ENDED_COLOUR);
    }
}

static void paint_cells(const ts_frame *frame, const map *m, const ts_indexed_trace *indexed,
                        uint32_t cycle) {
    // Paler than the bars, so that the wires stand out.
    ts_colour colours[TS_BAR_KIND_COUNT];
    for (uint32_t kind = 0; kind < TS_BAR_KIND_COUNT; kind++) {
        colours[kind] =
            ts_mix_colours(ts_bar_styles[kind].colour, TS_PAPER, m->pitch.x < 16 ? 0.35 : 0.2);
    }
    mosaic picture = {
        .box = {m->bounds.x - 1, m->bounds.y - 1, m->bounds.width + 1, m->bounds.height + 1}};
    picture.colours =
        TS_NEW_RAW(frame->arena, ts_colour, (size_t)(picture.box.width * picture.box.height));
    fill_mosaic(&picture, picture.box, TS_PANEL);
    for (uint32_t tile = 0; tile < m->tile_count; tile++) {
        add_cell(&picture, indexed, cell_of(m, tile), tile, cycle, colours);
    }
    ts_draw_pixels(frame->cr, picture.box, picture.colours, (uint32_t)picture.box.width,
                   (uint32_t)picture.box.height);
}

// Each has a pale ground, since wires cross it.
static void paint_numbers(const ts_frame *frame, const map *m) {
    const ts_font font = {.size = 9, .colour = TS_INK};
    for (uint32_t tile = 0; tile < m->tile_count && m->pitch.x >= 40 && m->pitch.y >= 12; tile++) {
        ts_rect cell = cell_of(m, tile);
        const char *text = ts_format(frame->arena, "%u", tile);
        ts_rect ground = {cell.x, cell.y, ceil(ts_text_width(frame->cr, font, text)) + 4, 11};
        ts_tint_rect(frame->cr, ground, TS_PAPER, 0.7);
        ts_draw_text(frame->cr, font, cell.x + 2, cell.y + 5, text);
    }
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

static void paint_haze(const ts_frame *frame, const map *m, const ts_wires *wires, double opacity) {
    double scale = ts_is_vector(frame->cr) ? 2 : frame->scale;
    int width = (int)(m->bounds.width * scale) + 2;
    int height = (int)(m->bounds.height * scale) + 2;
    uint8_t *mask = TS_NEW(frame->arena, uint8_t, (size_t)width * height);
    uint32_t strength = (uint32_t)fmin(fmax(2400 * scale / sqrt(wires->count), 24), 255);
    for (uint32_t i = 0; i < wires->count; i++) {
        ts_point ends[2] = {centre_of(m, wires->items[i].sender),
                            centre_of(m, wires->items[i].receiver)};
        for (int end = 0; end < 2; end++) {
            ends[end] = (ts_point){(ends[end].x - m->bounds.x) * scale,
                                   (ends[end].y - m->bounds.y) * scale};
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
    cairo_translate(frame->cr, m->bounds.x, m->bounds.y);
    cairo_scale(frame->cr, 1 / scale, 1 / scale);
    cairo_set_source_surface(frame->cr, surface, 0, 0);
    cairo_paint(frame->cr);
    cairo_restore(frame->cr);
    cairo_surface_finish(surface); // a page takes its own copy now, before the frame's memory goes
    cairo_surface_destroy(surface);
}

static void paint_wires(const ts_frame *frame, const map *m, const ts_wires *wires,
                        double opacity) {
    if (wires->count > MOST_STROKED) {
        paint_haze(frame, m, wires, opacity);
        return;
    }
    ts_use_tint(frame->cr, TS_INK, opacity);
    cairo_set_line_width(frame->cr, opacity < 1 ? 1 : 1.6);
    for (uint32_t i = 0; i < wires->count; i++) {
        if (wires->items[i].sender != wires->items[i].receiver) {
            stroke_arrow(frame->cr, centre_of(m, wires->items[i].sender),
                         centre_of(m, wires->items[i].receiver));
        }
    }
}

// The wires of the tile under the pointer, or else of the selected one, stand out from the rest.
static void paint_traffic(const ts_frame *frame, const map *m, const ts_wires *wires) {
    bool pointed = frame->hover.tile != TS_NONE && frame->hover.cycle == TS_NONE;
    uint32_t tile = pointed ? frame->hover.tile : frame->view->selection.tile;
    ts_wires own = {0};
    for (uint32_t i = 0; i < wires->count; i++) {
        if (wires->items[i].sender == tile || wires->items[i].receiver == tile) {
            *TS_PUSH(frame->arena, &own) = wires->items[i];
        }
    }
    paint_wires(frame, m, wires, own.count > 0 ? 0.3 : 0.8);
    paint_wires(frame, m, &own, 1);
    if (tile != TS_NONE) {
        ts_rect cell = cell_of(m, tile);
        ts_outline_rect(frame->cr,
                        (ts_rect){cell.x - 2, cell.y - 2, cell.width + 3, cell.height + 3}, TS_INK,
                        2);
    }
}

// Until a cursor is set, the map follows the pointer, and otherwise shows the middle of the view.
static uint32_t cycle_to_show(const ts_frame *frame) {
    const ts_view *view = frame->view;
    if (view->has_cursor) {
        return (uint32_t)view->cursor;
    }
    return frame->hover.cycle != TS_NONE
               ? frame->hover.cycle
               : (uint32_t)((view->cycles.start +
                             fmin(ts_axis_end(&view->cycles), ts_view_end(view))) /
                            2);
}

void ts_paint_die(const ts_frame *frame) {
    const ts_view *view = frame->view;
    const ts_indexed_trace *indexed = view->panes[ts_view_active_pane(view)];
    ts_rect room = view->layout.die;
    if (room.height == 0) {
        return;
    }
    map m = map_of(view);
    uint32_t cycle = cycle_to_show(frame);
    paint_cells(frame, &m, indexed, cycle);
    double spine = m.bounds.y - m.first.line * m.pitch.y - 1;
    ts_draw_across(frame->cr, m.bounds.x - 6, ts_rect_right(m.bounds) + 5, spine, TS_INK);
    ts_wires wires = ts_wires_in_cycle(frame->arena, indexed, cycle);
    paint_traffic(frame, &m, &wires);
    paint_numbers(frame, &m);

    ts_font font = {.size = 12, .colour = TS_INK, .bold = true};
    double y = room.y + CAPTION_HEIGHT / 2.0;
    double used =
        ts_draw_textf(frame->cr, font, room.x, y, "The die in cycle %s", TS_THOUSANDS(cycle));
    font = (ts_font){.size = 11,
                     .colour = TS_MUTED,
                     .align = TS_ALIGN_RIGHT,
                     .max_width = room.width - used - 8};
    ts_draw_textf(frame->cr, font, ts_rect_right(room), y, "%s route%s%s%s",
                  TS_THOUSANDS(wires.count), ts_plural(wires.count),
                  view->pane_count > 1 ? " in " : "",
                  view->pane_count > 1 ? indexed->schedule.name : "");
}
