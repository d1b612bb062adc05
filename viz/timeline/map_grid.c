// The map of a mesh or a torus. Each link is an arrow in the colour of its load, which keeps to the
// right of its way. One that wraps leaves the grid at one edge and enters at the other.
#include "sim/base/text.h"
#include "viz/network/packets.h"
#include "viz/network/tracks.h"
#include "viz/timeline/describe.h"
#include "viz/timeline/map.h"

#include <math.h>
#include <string.h>

// Pitches, in units.
enum {
    WIDEST_PITCH = 88,
    LEAST_FOR_LINKS = 8, // below this, a tile takes the colour of its busiest link
    LEAST_FOR_PHITS = 12,
    LEAST_FOR_ARROWS = 26,
};

enum {
    IDLE_COLOUR = 0xdfe3e8,
    MOST_ARROWS = 640,
    MOST_ROLES = 4,
};

// A link runs from `start` to `leaves` in its first tile's square, and from `enters` to `end` in
// its second's. Unless it wraps, the two halves meet.
typedef struct {
    ts_point start, leaves, enters, end;
} link_path;

// The load on a tile's ways in and out of the network.
typedef struct {
    ts_load out, in, busiest_link;
} node_load;

static void fit(ts_map *map, ts_rect room) {
    const ts_grid *grid = &map->machine->grid;
    double pitch = fmin(fmin(room.width / grid->width, room.height / grid->height), WIDEST_PITCH);
    pitch = pitch >= LEAST_FOR_LINKS ? 2 * floor(pitch / 2) : pitch >= 1 ? floor(pitch) : pitch;
    map->pitch = (ts_point){pitch, pitch};
    map->bounds = (ts_rect){0, room.y, ceil(pitch * grid->width), ceil(pitch * grid->height)};
    map->bounds.x = room.x + floor((room.width - map->bounds.width) / 2);
}

static double node_size(const ts_map *map) {
    return map->pitch.x >= LEAST_FOR_LINKS ? 2 * round(map->pitch.x * 0.22) : fmax(map->pitch.x, 1);
}

static double link_width(const ts_map *map) {
    return fmin(fmax(round(map->pitch.x / 7.5), 1), 8);
}

static ts_rect cell_of(const ts_map *map, uint32_t tile) {
    const ts_grid *grid = &map->machine->grid;
    double size = node_size(map);
    double margin = fmax(map->pitch.x - size, 0) / 2;
    return (ts_rect){map->bounds.x + floor(ts_grid_x(grid, tile) * map->pitch.x + margin),
                     map->bounds.y + floor(ts_grid_y(grid, tile) * map->pitch.y + margin), size,
                     size};
}

static double step_between(uint32_t from, uint32_t to) {
    return from == to ? 0 : to == from + 1 || to + 1 < from ? 1 : -1;
}

static link_path path_of(const ts_map *map, const ts_carrier *link) {
    const ts_grid *grid = &map->machine->grid;
    ts_point way = {step_between(ts_grid_x(grid, link->from), ts_grid_x(grid, link->to)),
                    step_between(ts_grid_y(grid, link->from), ts_grid_y(grid, link->to))};
    double aside = link_width(map) / 2 + (map->pitch.x >= 2 * LEAST_FOR_LINKS);
    ts_point from = ts_map_centre(map, link->from);
    ts_point to = ts_map_centre(map, link->to);
    from = (ts_point){from.x - way.y * aside, from.y + way.x * aside};
    to = (ts_point){to.x - way.y * aside, to.y + way.x * aside};
    double near = node_size(map) / 2;
    double far = map->pitch.x / 2;
    return (link_path){{from.x + way.x * near, from.y + way.y * near},
                       {from.x + way.x * far, from.y + way.y * far},
                       {to.x - way.x * far, to.y - way.y * far},
                       {to.x - way.x * near, to.y - way.y * near}};
}

static ts_rect stroke_rect(ts_point a, ts_point b, double width) {
    ts_rect line = {fmin(a.x, b.x), fmin(a.y, b.y), fabs(a.x - b.x), fabs(a.y - b.y)};
    return ts_rect_inset(line, line.width == 0 ? -width / 2 : 0, line.height == 0 ? -width / 2 : 0);
}

static uint32_t carrier_at(const ts_map *map, ts_point point) {
    const ts_network_trace *network = map->indexed->trace->network;
    for (uint32_t i = 0; network && map->pitch.x >= LEAST_FOR_LINKS && i < network->carrier_count;
         i++) {
        if (network->carriers[i].kind == TS_CARRIER_LINK) {
            link_path path = path_of(map, &network->carriers[i]);
            double width = link_width(map) + 2;
            if (ts_rect_contains(stroke_rect(path.start, path.leaves, width), point) ||
                ts_rect_contains(stroke_rect(path.enters, path.end, width), point)) {
                return i;
            }
        }
    }
    return TS_NONE;
}

static void keep_greater(ts_load *kept, ts_load load) {
    *kept = (ts_load){fmaxf(kept->busy, load.busy), fmaxf(kept->stalled, load.stalled)};
}

static ts_colour link_colour(ts_load load, uint32_t plane) {
    return load.busy > 0 || load.stalled > 0 ? ts_load_colour(load, plane) : IDLE_COLOUR;
}

static void paint_link(const ts_frame *frame, const ts_map *map, const ts_carrier *link,
                       ts_colour colour, double width) {
    link_path path = path_of(map, link);
    bool wraps = path.leaves.x != path.enters.x || path.leaves.y != path.enters.y;
    ts_use_colour(frame->cr, colour);
    if (wraps) {
        ts_paint_arrow(frame->cr, path.start, path.leaves, width);
    }
    ts_paint_arrow(frame->cr, wraps ? path.enters : path.start, path.end, width);
}

// Returns the carriers' loads, having added those of the ports to `nodes`.
static const ts_load *find_loads(const ts_frame *frame, const ts_map *map, ts_interval cycles,
                                 node_load *nodes) {
    const ts_loads *all = &map->indexed->loads;
    uint32_t count = all->trace ? all->trace->carrier_count : 0;
    ts_load *loads = TS_NEW(frame->arena, ts_load, count);
    for (uint32_t i = 0; i < count; i++) {
        const ts_carrier *carrier = &all->trace->carriers[i];
        loads[i] = ts_load_between(all, i, cycles.first, cycles.end);
        if (carrier->kind == TS_CARRIER_LINK) {
            keep_greater(&nodes[carrier->from].busiest_link, loads[i]);
        } else if (carrier->kind == TS_CARRIER_EJECTION) {
            keep_greater(&nodes[carrier->to != TS_NONE ? carrier->to : carrier->from].in, loads[i]);
        } else {
            keep_greater(&nodes[carrier->from].out, loads[i]);
        }
    }
    return loads;
}

static const char *role_of(const ts_map *map, uint32_t tile) {
    const ts_network_trace *network = map->indexed->trace->network;
    return network && network->tile_roles && tile < map->tile_count ? network->tile_roles[tile]
                                                                    : NULL;
}

// A tile's left half shows how busy it is sending, and its right half receiving.
static void add_node(const ts_mosaic *mosaic, const ts_map *map, uint32_t tile, node_load load) {
    ts_rect cell = cell_of(map, tile);
    if (map->pitch.x < LEAST_FOR_LINKS) {
        ts_mosaic_fill(mosaic, cell, link_colour(load.busiest_link, 0));
        return;
    }
    ts_mosaic_fill(mosaic, cell, role_of(map, tile) ? TS_INK : TS_BORDER);
    cell = ts_rect_inset(cell, 1, 1);
    if (tile >= map->tile_count) {
        ts_mosaic_fill(mosaic, cell, TS_ENDED_COLOUR);
        return;
    }
    ts_mosaic_fill(
        mosaic, ts_cut_left(&cell, cell.width / 2),
        ts_mix_colours(TS_PAPER, ts_bar_styles[TS_BAR_SEND].colour, sqrtf(load.out.busy)));
    ts_mosaic_fill(
        mosaic, cell,
        ts_mix_colours(TS_PAPER, ts_bar_styles[TS_BAR_RECEIVE].colour, sqrtf(load.in.busy)));
}

static void paint_loads(const ts_frame *frame, const ts_map *map, ts_interval cycles) {
    const ts_network_trace *network = map->indexed->trace->network;
    uint32_t tiles = map->machine->grid.width * map->machine->grid.height;
    node_load *nodes = TS_NEW(frame->arena, node_load, tiles);
    const ts_load *loads = find_loads(frame, map, cycles, nodes);
    uint32_t count = network && map->pitch.x >= LEAST_FOR_LINKS ? network->carrier_count : 0;
    bool arrows = map->pitch.x >= LEAST_FOR_ARROWS && 4 * tiles <= MOST_ARROWS;
    ts_mosaic mosaic = ts_mosaic_new(frame, map->bounds);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        add_node(&mosaic, map, tile, nodes[tile]);
    }
    for (uint32_t i = 0; i < count && !arrows; i++) {
        if (network->carriers[i].kind == TS_CARRIER_LINK) {
            link_path path = path_of(map, &network->carriers[i]);
            ts_colour colour = link_colour(loads[i], network->carriers[i].plane);
            ts_mosaic_fill(&mosaic, stroke_rect(path.start, path.leaves, link_width(map)), colour);
            ts_mosaic_fill(&mosaic, stroke_rect(path.enters, path.end, link_width(map)), colour);
        }
    }
    ts_mosaic_paint(frame, &mosaic);
    for (uint32_t i = 0; i < count && arrows; i++) {
        const ts_carrier *link = &network->carriers[i];
        if (link->kind == TS_CARRIER_LINK) {
            paint_link(frame, map, link, link_colour(loads[i], link->plane), link_width(map));
        }
    }
}

// Where something on a carrier is drawn: along a link, or on the tile of a port.
static ts_point point_on(const ts_map *map, const ts_carrier *carrier) {
    if (carrier->kind == TS_CARRIER_LINK) {
        link_path path = path_of(map, carrier);
        return (ts_point){(path.start.x + 3 * path.leaves.x) / 4,
                          (path.start.y + 3 * path.leaves.y) / 4};
    }
    bool in = carrier->kind == TS_CARRIER_EJECTION;
    ts_point centre =
        ts_map_centre(map, in && carrier->to != TS_NONE ? carrier->to : carrier->from);
    double corner = node_size(map) / 2 - 1;
    return (ts_point){centre.x + (in ? corner : -corner), centre.y - corner};
}

// A dot on each link and port that holds a phit. Returns how many do.
static uint32_t paint_phits(const ts_frame *frame, const ts_map *map, uint32_t cycle) {
    const ts_loads *loads = &map->indexed->loads;
    double size = fmax(link_width(map) - 1, 2);
    ts_rects dots = {0};
    for (uint32_t track = 0; track < loads->track_count; track++) {
        ts_use_walk walk = ts_uses_between(loads, loads->tracks[track], cycle, cycle + 1.0);
        if (ts_next_use(&walk)) {
            ts_point at = point_on(map, &loads->trace->carriers[walk.carrier]);
            *TS_PUSH(frame->arena, &dots) =
                (ts_rect){round(at.x - size / 2), round(at.y - size / 2), size, size};
        }
    }
    bool large = map->pitch.x >= LEAST_FOR_ARROWS;
    ts_fill_rects(frame->cr, &dots, large, TS_INK);
    if (large) {
        ts_fill_rects(frame->cr, &dots, 0, TS_YELLOW);
    }
    return dots.count;
}

static void paint_names(const ts_frame *frame, const ts_map *map) {
    double size = node_size(map);
    bool numbered = size >= (map->tile_count > 100 ? 20 : 16);
    for (uint32_t tile = 0; tile < map->tile_count && size >= 10; tile++) {
        const char *role = role_of(map, tile);
        ts_font font = {.size = size >= 26 ? 11 : 9, .colour = TS_INK, .align = TS_ALIGN_CENTRE};
        ts_point at = ts_map_centre(map, tile);
        if (role) {
            font.bold = true;
            ts_draw_textf(frame->cr, font, at.x, at.y, "%c", role[0]);
        } else if (numbered) {
            ts_draw_textf(frame->cr, font, at.x, at.y, "%u", tile);
        }
    }
}

// The packet's route in bold, and a ring where its head is.
static void paint_route(const ts_frame *frame, const ts_map *map, uint32_t index, uint32_t cycle) {
    const ts_network_trace *network = map->indexed->trace->network;
    const ts_trace_packet *packet = &network->packets[index];
    const ts_hop *hops = &network->hops[packet->first_hop];
    cycle -= ts_packet_shift(network, packet, cycle);
    ts_point head = ts_map_centre(map, packet->source);
    ts_tint_rect(frame->cr, map->bounds, TS_PANEL, 0.55);
    for (uint32_t i = 0; i < packet->hop_count; i++) {
        const ts_carrier *carrier = &network->carriers[hops[i].carrier];
        if (carrier->kind == TS_CARRIER_LINK) {
            paint_link(frame, map, carrier, TS_INK, link_width(map) + 2);
        }
        head = hops[i].cycle <= cycle ? point_on(map, carrier) : head;
    }
    ts_outline_rect(frame->cr, ts_rect_inset(cell_of(map, packet->source), -2, -2), TS_BLUE, 3);
    ts_outline_rect(frame->cr, ts_rect_inset(cell_of(map, packet->tile), -2, -2), TS_ORANGE, 3);
    if (cycle >= packet->created && cycle <= packet->arrived) {
        cairo_arc(frame->cr, head.x, head.y, fmax(link_width(map), 4) + 1, 0, 2 * M_PI);
        ts_use_colour(frame->cr, TS_YELLOW);
        cairo_fill_preserve(frame->cr);
        ts_use_colour(frame->cr, TS_INK);
        cairo_set_line_width(frame->cr, 1.5);
        cairo_stroke(frame->cr);
    }
}

// "D DRAM, E Ethernet", or what a tile's halves mean.
static const char *describe_tiles(ts_arena *arena, const ts_map *map) {
    const char *roles[MOST_ROLES];
    uint32_t count = 0;
    const char *text = map->pitch.x < LEAST_FOR_LINKS
                           ? "Each tile shows its busiest link"
                           : "A tile's left half shows it sending, and its right half receiving";
    for (uint32_t tile = 0; tile < map->tile_count && count < MOST_ROLES; tile++) {
        const char *role = role_of(map, tile);
        for (uint32_t i = 0; role && i < count; i++) {
            role = roles[i][0] == role[0] ? NULL : role;
        }
        if (role) {
            roles[count++] = role;
            text = ts_format(arena, "%s  %c %s,", count == 1 ? "Workers are plain;" : text, role[0],
                             role);
        }
    }
    return count > 0 ? ts_format(arena, "%.*s", (int)strlen(text) - 1, text) : text;
}

static ts_map_caption paint(const ts_frame *frame, const ts_map *map, ts_map_time time) {
    const ts_network_trace *network = map->indexed->trace->network;
    const ts_hit *selection = &frame->view->selection;
    const char *range = ts_cycles_text(frame->arena, time.loaded);
    ts_map_caption caption = {ts_format(frame->arena, "Load in %s", range), ""};
    const char *tiles = describe_tiles(frame->arena, map);
    paint_loads(frame, map, time.loaded);
    if (network && network->period > 0 && time.chosen && map->pitch.x >= LEAST_FOR_PHITS) {
        uint32_t phits = paint_phits(frame, map, time.cycle);
        caption = (ts_map_caption){ts_format(frame->arena, "Slot %u of %u, in cycle %s",
                                             time.cycle % network->period, network->period,
                                             TS_THOUSANDS(time.cycle)),
                                   ts_counted(frame->arena, phits, "phit")};
        tiles = ts_format(frame->arena, "Dots are phits. The load is that of %s.", range);
    }
    paint_names(frame, map);
    if (network && selection->packet != TS_NONE) {
        paint_route(frame, map, selection->packet, time.cycle);
    }
    uint32_t marked =
        frame->hover.pane == ts_view_active_pane(frame->view) && frame->hover.carrier != TS_NONE
            ? frame->hover.carrier
        : selection->packet == TS_NONE ? selection->carrier
                                       : TS_NONE;
    if (network && marked != TS_NONE && network->carriers[marked].kind == TS_CARRIER_LINK) {
        paint_link(frame, map, &network->carriers[marked], TS_INK, link_width(map) + 3);
    }
    ts_rect key = map->key;
    ts_paint_load_key(frame, &map->indexed->loads, ts_cut_top(&key, 18));
    ts_draw_text(frame->cr, (ts_font){.size = 10, .colour = TS_MUTED, .max_width = key.width},
                 key.x, key.y + 8, tiles);
    return caption;
}

const ts_map_kind ts_grid_map = {
    .has_key = true, .fit = fit, .cell = cell_of, .paint = paint, .carrier_at = carrier_at};
