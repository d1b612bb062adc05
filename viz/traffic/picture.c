#include "viz/traffic/picture.h"

#include "sim/base/text.h"
#include "sim/base/vector.h"
#include "viz/draw/pixels.h"
#include "viz/draw/text.h"
#include "viz/draw/ticks.h"

#include <math.h>

enum {
    MATRIX_SIDE = 736,
    MOST_CELLS = 368, // along a side, so that a lone cell can be seen
    // The die lies as in the viewer: its spine runs across, with a line of tiles for each distance.
    DIE_COLUMNS = 32,
    DIE_LINES = 46,
    CELL_WIDTH = 10,
    CELL_HEIGHT = 15,
    SPINE_HEIGHT = 14,
    DIE_WIDTH = DIE_COLUMNS * CELL_WIDTH,
    DIE_HEIGHT = DIE_LINES * CELL_HEIGHT + SPINE_HEIGHT,
};

static const ts_font caption = {.size = 13, .colour = TS_INK, .bold = true};
static const ts_font small = {.size = 11, .colour = TS_MUTED};
static const ts_font small_centred = {.size = 11, .colour = TS_MUTED, .align = TS_ALIGN_CENTRE};
static const ts_font small_right = {.size = 11, .colour = TS_MUTED, .align = TS_ALIGN_RIGHT};

// The amounts that are not zero.
typedef struct {
    uint64_t least, most;
    size_t busiest;
    bool logarithmic;
} scale;

static scale scale_of(const uint64_t *amounts, size_t count) {
    scale s = {.least = UINT64_MAX};
    for (size_t i = 0; i < count; i++) {
        s.least = amounts[i] ? TS_MIN(s.least, amounts[i]) : s.least;
        if (amounts[i] > s.most) {
            s.most = amounts[i];
            s.busiest = i;
        }
    }
    s.logarithmic = s.most / 32 >= s.least;
    return s;
}

// The lightest end of the colours is left out, since a thin line of it would look like nothing.
static ts_colour shade(double amount) {
    return ts_heat_colour(0.15 + 0.85 * amount);
}

static ts_colour colour_of(scale s, uint64_t amount) {
    if (amount == 0) {
        return TS_PAPER;
    }
    if (s.logarithmic) {
        return shade(log((double)amount / (double)s.least) / log((double)s.most / (double)s.least));
    }
    if (s.least == s.most) {
        return shade(0.5);
    }
    return shade((double)(amount - s.least) / (double)(s.most - s.least));
}

// Ends at `right`.
static void draw_scale(cairo_t *cr, scale s, double right, double y) {
    enum {
        STEPS = 60,
        STEP_WIDTH = 2,
    };
    if (s.most == 0) {
        ts_draw_text(cr, small_right, right, y, "no words");
        return;
    }
    if (s.least == s.most) {
        double width = ts_draw_text(cr, small_right, right, y, TS_THOUSANDS(s.most));
        ts_fill_rect(cr, (ts_rect){floor(right - width - 26), y - 5, 20, 10}, colour_of(s, s.most));
        return;
    }
    double left = right - STEPS * STEP_WIDTH - 6 -
                  ts_draw_textf(cr, small_right, right, y, "%s%s", TS_THOUSANDS(s.most),
                                s.logarithmic ? ", log scale" : "");
    uint32_t pixels[STEPS];
    for (uint32_t i = 0; i < STEPS; i++) {
        pixels[i] = shade(i / (STEPS - 1.0));
    }
    ts_draw_pixels(cr, (ts_rect){floor(left), y - 5, STEPS * STEP_WIDTH, 10}, pixels, STEPS, 1);
    ts_draw_text(cr, small_right, left - 6, y, TS_THOUSANDS(s.least));
}

static void draw_matrix_rulers(cairo_t *cr, ts_rect box, uint32_t tile_count, double tile_size) {
    ts_ticks ticks = ts_ticks_between(0, tile_count - 1, box.width, 48);
    for (uint32_t i = 0; i < ticks.count; i++) {
        uint64_t tile = (uint64_t)(ticks.first + i * ticks.step);
        double along = ((double)tile + 0.5) * tile_size;
        double bottom = ts_rect_bottom(box);
        ts_draw_down(cr, box.x + along, bottom, bottom + 4, TS_MUTED);
        ts_draw_text(cr, small_centred, box.x + along, bottom + 13, TS_THOUSANDS(tile));
        ts_draw_across(cr, box.x - 4, box.x, box.y + along, TS_MUTED);
        ts_draw_text(cr, small_right, box.x - 7, box.y + along, TS_THOUSANDS(tile));
    }
    ts_draw_text(cr, small_centred, box.x + box.width / 2, ts_rect_bottom(box) + 32, "receiver");
    cairo_save(cr);
    cairo_translate(cr, box.x - 50, box.y + box.height / 2);
    cairo_rotate(cr, -M_PI / 2);
    ts_draw_text(cr, small_centred, 0, 0, "sender");
    cairo_restore(cr);
}

static void draw_matrix(ts_arena *arena, cairo_t *cr, const ts_traffic_picture *traffic,
                        ts_rect box) {
    uint32_t tiles = traffic->tile_count;
    uint32_t block = traffic->block;
    uint32_t side = traffic->side;
    size_t count = (size_t)side * side;
    const uint64_t *cells = traffic->cells;
    scale s = scale_of(cells, count);
    uint32_t *pixels = TS_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        pixels[i] = colour_of(s, cells[i]);
    }
    ts_draw_pixels(cr, box, pixels, side, side);
    ts_outline_rect(cr, ts_rect_inset(box, -1, -1), TS_BORDER, 1);
    draw_matrix_rulers(cr, box, tiles, box.width / (side * block));
    double x = box.x + ts_draw_text(cr, caption, box.x, box.y - 16, "Words delivered");
    if (block > 1) {
        ts_draw_textf(cr, small, x + 8, box.y - 16, "summed in blocks of %u × %u tiles", block,
                      block);
    }
    draw_scale(cr, s, ts_rect_right(box), box.y - 16);
}

// Where the tiles lie in the picture: on a grid, or on dies that are scaled to fit side by side.
typedef struct {
    const ts_machine *machine;
    ts_rect box;
    double zoom; // on a grid, the side of a tile
    uint32_t dies_across;
} floor_plan;

static floor_plan plan_at(const ts_machine *machine, ts_point origin) {
    floor_plan plan = {machine, {origin.x, origin.y, DIE_WIDTH, DIE_HEIGHT}, 1, 1};
    const ts_grid *grid = &machine->grid;
    if (grid->width) {
        plan.zoom = TS_MIN((double)DIE_WIDTH / grid->width, (double)DIE_HEIGHT / grid->height);
        plan.zoom = plan.zoom >= 4 ? floor(plan.zoom) : plan.zoom;
        plan.box.height = plan.zoom * grid->height;
    } else if (machine->chips.count > 1) {
        plan.dies_across = (uint32_t)ceil(sqrt(machine->chips.count));
        plan.zoom = 0.94 / plan.dies_across;
        plan.box.height *= ceil((double)machine->chips.count / plan.dies_across) / plan.dies_across;
    }
    return plan;
}

static ts_rect die_of(const floor_plan *plan, uint32_t chip) {
    uint32_t line = chip / plan->dies_across;
    return (ts_rect){plan->box.x +
                         (double)DIE_WIDTH * (chip % plan->dies_across) / plan->dies_across,
                     plan->box.y + (double)DIE_HEIGHT * line / plan->dies_across,
                     DIE_WIDTH * plan->zoom, DIE_HEIGHT * plan->zoom};
}

static ts_rect cell_of(const floor_plan *plan, uint32_t number) {
    const ts_machine *machine = plan->machine;
    double zoom = plan->zoom;
    if (machine->grid.width) {
        double side = zoom >= 4 ? zoom - 1 : zoom;
        return (ts_rect){plan->box.x + zoom * ts_grid_x(&machine->grid, number),
                         plan->box.y + zoom * ts_grid_y(&machine->grid, number), side, side};
    }
    ts_rect die = die_of(plan, number / machine->chips.tiles);
    const ts_tile *tile = &machine->tiles[number % machine->chips.tiles];
    int line = tile->half ? DIE_LINES / 2 + tile->y : DIE_LINES / 2 - 1 - tile->y;
    return (ts_rect){die.x + zoom * (4 * tile->x + 2 * tile->u + tile->v) * CELL_WIDTH,
                     die.y + zoom * (line * CELL_HEIGHT + (tile->half ? SPINE_HEIGHT : 0)),
                     zoom * (CELL_WIDTH - 1), zoom * (CELL_HEIGHT - 1)};
}

static void draw_ground(cairo_t *cr, const floor_plan *plan) {
    const ts_machine *machine = plan->machine;
    if (machine->grid.width) {
        ts_rect grid = {plan->box.x, plan->box.y, plan->zoom * machine->grid.width,
                        plan->box.height};
        ts_fill_rect(cr, (ts_rect){grid.x - 2, grid.y - 2, grid.width + 3, grid.height + 3},
                     TS_GRID);
    }
    for (uint32_t chip = 0; chip < machine->chips.count; chip++) {
        ts_rect die = die_of(plan, chip);
        die = (ts_rect){die.x - 2, die.y - 2, die.width + 3, die.height + 3};
        double spine = die.y + die.height / 2;
        double thickness = (SPINE_HEIGHT - 1) * plan->zoom;
        ts_fill_rect(cr, die, TS_GRID);
        ts_fill_rect(cr, (ts_rect){die.x, floor(spine - thickness / 2), die.width, thickness},
                     TS_BORDER);
        ts_font font = {.size = 10, .colour = TS_INK, .align = TS_ALIGN_CENTRE};
        if (machine->chips.count == 1) {
            ts_draw_text(cr, font, die.x + die.width / 2, spine, "spine");
        }
    }
}

static void draw_loads(cairo_t *cr, const ts_traffic_picture *traffic, const uint64_t *load,
                       const char *name, ts_point origin) {
    const ts_machine *machine = traffic->machine;
    floor_plan plan = plan_at(machine, origin);
    ts_rect box = ts_rect_inset(plan.box, -2, -2);
    scale s = scale_of(load, traffic->tile_count);
    draw_ground(cr, &plan);
    for (uint32_t tile = 0; tile < traffic->tile_count; tile++) {
        ts_fill_rect(cr, cell_of(&plan, tile), colour_of(s, load[tile]));
    }
    ts_draw_textf(cr, caption, box.x, box.y - 15, "%s, %s", name,
                  machine->grid.width        ? "on the grid"
                  : machine->chips.count > 1 ? "chip by chip"
                                             : "on the die");
    double y = ts_rect_bottom(box) + 18;
    draw_scale(cr, s, ts_rect_right(box), y);
    if (s.most) {
        ts_outline_rect(cr, ts_rect_inset(cell_of(&plan, (uint32_t)s.busiest), -2, -2), TS_ORANGE,
                        2);
        ts_outline_rect(cr, (ts_rect){box.x, y + 14, 10, 12}, TS_ORANGE, 2);
        ts_draw_textf(cr, small, box.x + 16, y + 20, "busiest: tile %zu", s.busiest);
    }
    bool unused = traffic->tile_count < machine->tile_count ||
                  (machine->chips.count && machine->chips.tiles < TS_MAX_TILES);
    ts_draw_text(cr, small_right, ts_rect_right(box), y + 20,
                 unused ? "white: none; grey: unused" : "white: none");
}

ts_traffic_picture ts_traffic_picture_new(ts_arena *arena, const ts_machine *machine,
                                          uint32_t tile_count) {
    uint32_t block = (tile_count + MOST_CELLS - 1) / MOST_CELLS;
    uint32_t side = (tile_count + block - 1) / block;
    return (ts_traffic_picture){
        .machine = machine,
        .tile_count = tile_count,
        .block = block,
        .side = side,
        .cells = TS_NEW(arena, uint64_t, (size_t)side * side),
        .sent = TS_NEW(arena, uint64_t, tile_count),
        .received = TS_NEW(arena, uint64_t, tile_count),
    };
}

void ts_draw_traffic(ts_arena *arena, cairo_t *cr, const ts_traffic_picture *traffic) {
    double width = TS_TRAFFIC_PICTURE_SIZE.width - 40;
    ts_draw_text(cr, (ts_font){.size = 18, .colour = TS_INK, .bold = true, .max_width = width}, 20,
                 28, traffic->title);
    ts_draw_text(cr, (ts_font){.size = 12, .colour = TS_MUTED, .max_width = width}, 20, 52,
                 traffic->note);
    ts_arena *scratch = ts_arena_child(arena);
    draw_matrix(scratch, cr, traffic, (ts_rect){70, 108, MATRIX_SIDE, MATRIX_SIDE});
    ts_arena_free(scratch);
    draw_loads(cr, traffic, traffic->sent, "Words sent", (ts_point){826, 109});
    draw_loads(cr, traffic, traffic->received, "Words received", (ts_point){1162, 109});
}
