// The map of several chips. They stand in a ring, along the top and back along the bottom, with the
// host outside. A chip's tiles are in the order of their numbers.
#include "sim/base/text.h"
#include "viz/network/tracks.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/wires.h"

#include <math.h>

// In units.
enum {
    HOST_HEIGHT = 16,
    HOST_GAP = 20,
    NAME_HEIGHT = 14,
    LINE_GAP = 26,
    PADDING = 3,
    IDLE_COLOUR = 0xd0d5db,
};

typedef struct {
    ts_point from, to;
} arrow;

static uint32_t chip_count(const ts_map *map) {
    return TS_MAX(map->machine->chips.count, 1);
}

static uint32_t chip_lines(const ts_map *map) {
    return chip_count(map) > 2 ? 2 : 1;
}

static uint32_t chip_columns(const ts_map *map) {
    return (chip_count(map) + chip_lines(map) - 1) / chip_lines(map);
}

static double host_room(const ts_map *map) {
    return map->indexed->schedule.phase->uses_host ? HOST_HEIGHT + HOST_GAP : 0;
}

static void fit(ts_map *map, ts_rect room) {
    double columns = chip_columns(map);
    double lines = chip_lines(map);
    double gap = columns > 4 ? 10 : 30;
    ts_point inside = {(room.width + gap) / columns - gap - 2 * PADDING,
                       (room.height + LINE_GAP) / lines - host_room(map) - LINE_GAP - NAME_HEIGHT -
                           PADDING};
    inside = (ts_point){fmax(floor(inside.x), 1), fmax(floor(inside.y), 1)};
    double tiles = TS_MIN(map->machine->chips.tiles, TS_MAX(map->tile_count, 1));
    double pitch = fmin(floor(sqrt(inside.x * inside.y / tiles)), 24);
    while (pitch > 1 && floor(inside.x / pitch) * floor(inside.y / pitch) < tiles) {
        pitch--;
    }
    pitch = fmax(pitch, 1);
    double most = fmax(floor(inside.x / pitch), 1);
    double across =
        fmin(most, fmax(ceil(sqrt(tiles)), ceil(tiles / fmax(floor(inside.y / pitch), 1))));
    map->tile_columns = (uint32_t)across;
    map->pitch = (ts_point){pitch, pitch};
    map->chip_size = (ts_point){across * pitch + 2 * PADDING,
                                ceil(tiles / across) * pitch + NAME_HEIGHT + PADDING};
    map->chip_pitch = (ts_point){map->chip_size.x + gap, map->chip_size.y + LINE_GAP};
    map->bounds = (ts_rect){0, room.y, columns * map->chip_pitch.x - gap,
                            lines * (map->chip_pitch.y + host_room(map)) - LINE_GAP};
    map->bounds.x = room.x + floor((room.width - map->bounds.width) / 2);
}

static ts_rect chip_rect(const ts_map *map, uint32_t chip) {
    uint32_t columns = chip_columns(map);
    bool lower = chip >= columns;
    uint32_t column = lower ? 2 * columns - 1 - chip : chip;
    return (ts_rect){map->bounds.x + column * map->chip_pitch.x,
                     map->bounds.y + host_room(map) + lower * map->chip_pitch.y, map->chip_size.x,
                     map->chip_size.y};
}

static ts_rect cell_of(const ts_map *map, uint32_t tile) {
    ts_rect chip = chip_rect(map, tile / map->machine->chips.tiles);
    uint32_t local = tile % map->machine->chips.tiles;
    uint32_t line = local / map->tile_columns;
    return (ts_rect){chip.x + PADDING + local % map->tile_columns * map->pitch.x,
                     chip.y + NAME_HEIGHT + line * map->pitch.y, map->pitch.x, map->pitch.y};
}

static double arrow_width(const ts_map *map) {
    return chip_columns(map) > 4 ? 6 : 10;
}

// Where the line from a box's middle, going one way, leaves the box.
static ts_point edge_of(ts_rect box, ts_point way) {
    double reach = 1 / fmax(fabs(way.x) / (box.width / 2), fabs(way.y) / (box.height / 2));
    return (ts_point){box.x + box.width / 2 + way.x * reach,
                      box.y + box.height / 2 + way.y * reach};
}

// Each keeps to the right of its way, so that the two directions lie side by side.
static arrow arrow_of(const ts_map *map, const ts_carrier *carrier) {
    ts_rect boxes[2];
    const uint32_t ends[2] = {carrier->from, carrier->to};
    for (int i = 0; i < 2; i++) {
        uint32_t chip = ends[i] != TS_NONE ? ends[i] : ends[1 - i];
        boxes[i] = chip_rect(map, chip);
        if (ends[i] == TS_NONE) {
            bool lower = chip >= chip_columns(map);
            boxes[i].y = lower ? ts_rect_bottom(map->bounds) - HOST_HEIGHT : map->bounds.y;
            boxes[i].height = HOST_HEIGHT;
        }
    }
    ts_point way = {boxes[1].x - boxes[0].x, boxes[1].y - boxes[0].y};
    double length = fmax(hypot(way.x, way.y), 1);
    way = way.x == 0 && way.y == 0 ? (ts_point){1, 0} : (ts_point){way.x / length, way.y / length};
    double aside = arrow_width(map) / 2 + 2;
    ts_point from = edge_of(boxes[0], way);
    ts_point to = edge_of(boxes[1], (ts_point){-way.x, -way.y});
    return (arrow){{from.x - way.y * aside, from.y + way.x * aside},
                   {to.x - way.y * aside, to.y + way.x * aside}};
}

static bool is_drawn(const ts_map *map, const ts_carrier *carrier) {
    return carrier->kind == TS_CARRIER_CHIP_LINK ||
           (carrier->kind == TS_CARRIER_HOST && host_room(map) > 0);
}

static uint32_t carrier_at(const ts_map *map, ts_point point) {
    const ts_network_trace *network = map->indexed->trace->network;
    for (uint32_t i = 0; network && i < network->carrier_count; i++) {
        if (is_drawn(map, &network->carriers[i])) {
            arrow a = arrow_of(map, &network->carriers[i]);
            ts_rect box = {fmin(a.from.x, a.to.x), fmin(a.from.y, a.to.y), fabs(a.to.x - a.from.x),
                           fabs(a.to.y - a.from.y)};
            double half = -arrow_width(map) / 2;
            if (ts_rect_contains(
                    ts_rect_inset(box, box.width < 1 ? half : 0, box.height < 1 ? half : 0),
                    point)) {
                return i;
            }
        }
    }
    return TS_NONE;
}

static void paint_boxes(const ts_frame *frame, const ts_map *map) {
    ts_font font = {.size = 10, .colour = TS_INK, .align = TS_ALIGN_CENTRE};
    for (uint32_t chip = 0; chip < chip_count(map); chip++) {
        ts_rect box = chip_rect(map, chip);
        ts_outline_rect(frame->cr, box, TS_MUTED, 1);
        ts_draw_textf(frame->cr, font, box.x + box.width / 2, box.y + NAME_HEIGHT / 2.0, "%s%u",
                      box.width >= 44 ? "chip " : "", chip);
    }
    for (uint32_t line = 0; line < chip_lines(map) && host_room(map) > 0; line++) {
        ts_rect bounds = map->bounds;
        ts_rect host = (line == 0 ? ts_cut_top : ts_cut_bottom)(&bounds, HOST_HEIGHT);
        ts_draw_card(frame->cr, host, TS_PAPER, TS_MUTED);
        ts_draw_text(frame->cr, font, host.x + host.width / 2, host.y + host.height / 2, "host");
    }
}

static ts_map_caption paint(const ts_frame *frame, const ts_map *map, ts_map_time time) {
    const ts_loads *loads = &map->indexed->loads;
    ts_paint_activity(frame, map, time.cycle);
    paint_boxes(frame, map);
    ts_paint_wires(frame, map, time.cycle);
    for (uint32_t i = 0; loads->trace && i < loads->trace->carrier_count; i++) {
        if (is_drawn(map, &loads->trace->carriers[i])) {
            ts_load load = ts_load_between(loads, i, time.loaded.first, time.loaded.end);
            arrow a = arrow_of(map, &loads->trace->carriers[i]);
            ts_use_colour(frame->cr, load.busy > 0 ? ts_load_colour(load, 0) : IDLE_COLOUR);
            ts_paint_arrow(frame->cr, a.from, a.to, arrow_width(map));
        }
    }
    ts_rect key = map->key;
    ts_paint_load_key(frame, loads, ts_cut_top(&key, 18));
    ts_draw_textf(frame->cr, (ts_font){.size = 10, .colour = TS_MUTED, .max_width = key.width},
                  key.x, key.y + 8, "The modelled load is that of %s.",
                  ts_cycles_text(frame->arena, time.loaded));
    const ts_trace_step *step = ts_step_at(map->indexed, time.cycle);
    return (ts_map_caption){ts_format(frame->arena, "The chip%s in cycle %s",
                                      ts_plural(chip_count(map)), TS_THOUSANDS(time.cycle)),
                            step ? ts_format(frame->arena, "%s step", step->name) : ""};
}

const ts_map_kind ts_chips_map = {
    .has_key = true, .fit = fit, .cell = cell_of, .paint = paint, .carrier_at = carrier_at};
