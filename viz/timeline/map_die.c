// The map of one IPU21: the spine runs across its middle, with one half above and one below. It
// shows only the part of the die that the phase's tiles lie in.
#include "viz/timeline/describe.h"
#include "viz/timeline/wires.h"

#include "sim/base/text.h"

#include <math.h>

// Lines count from the spine: negative above it.
typedef struct {
    int32_t column, line;
} site;

static site site_of(const ts_machine *machine, uint32_t tile) {
    const ts_tile *place = &machine->tiles[tile];
    // Partners differ in v, and so lie side by side.
    return (site){4 * place->x + 2 * place->u + place->v, place->half ? place->y : -1 - place->y};
}

static void fit(ts_map *map, ts_rect room) {
    site first = site_of(map->machine, 0);
    site last = first;
    for (uint32_t tile = 1; tile < map->tile_count; tile++) {
        site at = site_of(map->machine, tile);
        first = (site){TS_MIN(first.column, at.column), TS_MIN(first.line, at.line)};
        last = (site){TS_MAX(last.column, at.column), TS_MAX(last.line, at.line)};
    }
    double columns = last.column - first.column + 1;
    double lines = last.line - first.line + 1;
    map->first_column = first.column;
    map->first_line = first.line;
    map->pitch =
        (ts_point){fmin(floor(room.width / columns), 64), fmin(floor(room.height / lines), 40)};
    map->bounds = (ts_rect){0, room.y, map->pitch.x * columns, map->pitch.y * lines};
    map->bounds.x = room.x + floor((room.width - map->bounds.width) / 2);
}

static ts_rect cell_of(const ts_map *map, uint32_t tile) {
    site at = site_of(map->machine, tile);
    return (ts_rect){map->bounds.x + (at.column - map->first_column) * map->pitch.x,
                     map->bounds.y + (at.line - map->first_line) * map->pitch.y, map->pitch.x,
                     map->pitch.y};
}

// Each has a pale ground, since wires cross it.
static void paint_numbers(const ts_frame *frame, const ts_map *map) {
    const ts_font font = {.size = 9, .colour = TS_INK};
    for (uint32_t tile = 0; tile < map->tile_count && map->pitch.x >= 40 && map->pitch.y >= 12;
         tile++) {
        ts_rect cell = cell_of(map, tile);
        const char *text = ts_format(frame->arena, "%u", tile);
        ts_rect ground = {cell.x, cell.y, ceil(ts_text_width(frame->cr, font, text)) + 4, 11};
        ts_tint_rect(frame->cr, ground, TS_PAPER, 0.7);
        ts_draw_text(frame->cr, font, cell.x + 2, cell.y + 5, text);
    }
}

static ts_map_caption paint(const ts_frame *frame, const ts_map *map, ts_map_time time) {
    ts_paint_activity(frame, map, time.cycle);
    double spine = map->bounds.y - map->first_line * map->pitch.y - 1;
    ts_draw_across(frame->cr, map->bounds.x - 6, ts_rect_right(map->bounds) + 5, spine, TS_INK);
    uint32_t routes = ts_paint_wires(frame, map, time.cycle);
    paint_numbers(frame, map);
    return (ts_map_caption){
        ts_format(frame->arena, "The die in cycle %s", TS_THOUSANDS(time.cycle)),
        ts_counted(frame->arena, routes, "route")};
}

const ts_map_kind ts_die_map = {.fit = fit, .cell = cell_of, .paint = paint};
