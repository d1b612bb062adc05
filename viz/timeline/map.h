// The map beside the plots: where the tiles lie, and what moves between them. Each fabric has its
// kind of map, which map.c lists.
#ifndef TS_VIZ_TIMELINE_MAP_H
#define TS_VIZ_TIMELINE_MAP_H

#include "viz/timeline/frame.h"

typedef struct ts_map_kind ts_map_kind;

// The map of the view's active pane, fitted to the room that the layout gives it.
typedef struct {
    const ts_map_kind *kind;
    const ts_indexed_trace *indexed;
    const ts_machine *machine;
    uint32_t tile_count; // that have a cell
    ts_rect bounds;
    ts_point pitch; // from one cell to the next
    ts_rect key;    // a line for the meaning of the colours, if the kind has one

    // What the kinds work out for themselves.
    int32_t first_column, first_line; // of the die
    uint32_t tile_columns;            // of each chip
    ts_point chip_pitch, chip_size;
} ts_map;

// What a map shows: one cycle, and the load on the links over a stretch of them.
typedef struct {
    uint32_t cycle;
    bool chosen; // the cycle is the cursor's or the pointer's, and not just the middle of the view
    ts_interval loaded;
} ts_map_time;

typedef struct {
    const char *title, *aside;
} ts_map_caption;

struct ts_map_kind {
    bool has_key;
    // Sets the bounds, the pitch and the kind's own fields. All lie on whole units.
    void (*fit)(ts_map *map, ts_rect room);
    ts_rect (*cell)(const ts_map *map, uint32_t tile);
    ts_map_caption (*paint)(const ts_frame *frame, const ts_map *map, ts_map_time time);
    uint32_t (*carrier_at)(const ts_map *map, ts_point point); // optional; TS_NONE for none
};

extern const ts_map_kind ts_die_map, ts_grid_map, ts_chips_map;

ts_map ts_map_of(const ts_view *view);
ts_hit ts_map_hit(const ts_view *view, ts_point point);

static inline ts_point ts_map_centre(const ts_map *map, uint32_t tile) {
    ts_rect cell = map->kind->cell(map, tile);
    return (ts_point){cell.x + cell.width / 2, cell.y + cell.height / 2};
}

// A picture with one colour for each unit, for more cells than cairo can fill in a frame.
typedef struct {
    ts_rect box;
    ts_colour *colours;
} ts_mosaic;

ts_mosaic ts_mosaic_new(const ts_frame *frame, ts_rect box);
void ts_mosaic_fill(const ts_mosaic *mosaic, ts_rect rect, ts_colour colour);
void ts_mosaic_paint(const ts_frame *frame, const ts_mosaic *mosaic);

// Colours each tile by what it does in a cycle.
void ts_paint_activity(const ts_frame *frame, const ts_map *map, uint32_t cycle);

// A broad arrow in the current colour, with its tip at `to`.
void ts_paint_arrow(cairo_t *cr, ts_point from, ts_point to, double width);

// The tile that stands out: the one under the pointer, or else the selected one. May be TS_NONE.
uint32_t ts_map_focus(const ts_frame *frame, const ts_map *map);

#endif
