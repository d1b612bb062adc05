// Swaps tiles by threshold accepting: a swap is kept unless it costs more than a threshold, which
// falls to zero. It is simulated annealing without exp(), whose last digit differs between systems.
#include "sched/run/advise/nearness.h"

#include "sim/base/listener.h"
#include "sim/base/random.h"
#include "sim/base/sort.h"

#include <stdlib.h>
#include <string.h>

enum {
    STAGES = 64,            // of the threshold
    SWAPS_PER_TILE = 12000, // in one descent, unless that is more than the next allows
    MOST_FLOW_VISITS = 1 << 27,
    MOST_DESCENTS = 8,
    MOST_LINK_VISITS = 1 << 26,
    LINKS = 4, // that leave a node
};

// The words between a tile and another, in all runs of all phases.
typedef struct {
    uint32_t other;
    float to, from;
} flow;

typedef struct {
    int32_t at[2]; // by axis
} node;

// A node is a router with one tile, or a chip with many.
typedef struct {
    ts_arena *arena;
    int32_t size[2];
    bool wraps, one_way;
    uint32_t tiles_per_node, tile_count;
    const bool *fixed;
    const flow *flows; // tile t has flows[first_flow[t]] up to flows[first_flow[t + 1]]
    const uint32_t *first_flow;
    uint32_t *new_tile, *old_tile;
    node *nodes;   // by old tile
    double *loads; // words, by link
    ts_random random;
} board;

static void find_flows(board *b, const ts_capture *capture) {
    ts_arena *scratch = ts_arena_child(b->arena);
    TS_VECTOR(ts_keyed) order = {0};
    TS_VECTOR(flow) ends = {0};
    for (const ts_phase *phase = capture->phases; phase < capture->phases + capture->phase_count;
         phase++) {
        for (uint32_t t = 0; t < phase->transfer_count; t++) {
            const ts_transfer *transfer = &phase->transfers[t];
            float words = (float)transfer->words * (float)phase->iterations;
            for (uint32_t d = 0; d < transfer->destination_count; d++) {
                uint32_t from = transfer->source;
                uint32_t to = ts_destinations(phase, transfer)[d].tile;
                if (from != to && from < b->tile_count && to < b->tile_count) {
                    *TS_PUSH(scratch, &order) = (ts_keyed){(uint64_t)from << 32 | to, ends.count};
                    *TS_PUSH(scratch, &ends) = (flow){to, words, 0};
                    *TS_PUSH(scratch, &order) = (ts_keyed){(uint64_t)to << 32 | from, ends.count};
                    *TS_PUSH(scratch, &ends) = (flow){from, 0, words};
                }
            }
        }
    }
    ts_sort_keyed(scratch, order.items, order.count);
    flow *flows = TS_NEW(b->arena, flow, order.count);
    uint32_t count = 0;
    uint32_t *first_flow = TS_NEW(b->arena, uint32_t, b->tile_count + 1);
    for (uint32_t tile = 0, i = 0; tile < b->tile_count; tile++) {
        for (; i < order.count && order.items[i].key >> 32 == tile; i++) {
            flow end = ends.items[order.items[i].index];
            if (i == 0 || order.items[i].key != order.items[i - 1].key) {
                flows[count++].other = end.other;
            }
            flows[count - 1].to += end.to;
            flows[count - 1].from += end.from;
        }
        first_flow[tile + 1] = count;
    }
    b->flows = flows;
    b->first_flow = first_flow;
    ts_arena_free(scratch);
}

static void put(board *b, uint32_t tile, uint32_t place) {
    int32_t index = (int32_t)(place / b->tiles_per_node);
    b->new_tile[tile] = place;
    b->old_tile[place] = tile;
    b->nodes[tile] = (node){{index % b->size[0], index / b->size[0]}};
}

// NULL stands for the capture's own numbering.
static void put_all(board *b, const uint32_t *new_tile) {
    for (uint32_t tile = 0; tile < b->tile_count; tile++) {
        put(b, tile, new_tile ? new_tile[tile] : tile);
    }
}

static void swap(board *b, uint32_t first, uint32_t second) {
    uint32_t place = b->new_tile[first];
    put(b, first, b->new_tile[second]);
    put(b, second, place);
}

static board board_of(ts_arena *arena, const ts_machine *machine, const ts_capture *capture) {
    bool chips = machine->chips.count > 0;
    ts_grid grid = chips ? (ts_grid){machine->chips.count, 1, true} : machine->grid;
    board b = {
        .arena = arena,
        .size = {(int32_t)grid.width, (int32_t)grid.height},
        .wraps = grid.wraps,
        .one_way = machine->packet.is_wormhole,
        .tiles_per_node = chips ? machine->chips.tiles : 1,
        .tile_count = capture->tile_count,
        .new_tile = TS_NEW(arena, uint32_t, capture->tile_count),
        .old_tile = TS_NEW(arena, uint32_t, capture->tile_count),
        .nodes = TS_NEW(arena, node, capture->tile_count),
        .loads = TS_NEW(arena, double, (size_t)grid.width *grid.height *LINKS),
    };
    find_flows(&b, capture);
    put_all(&b, NULL);
    return b;
}

// The hops along an axis, negative if they go down.
static inline int32_t steps(const board *b, node from, node to, int axis) {
    int32_t size = b->size[axis];
    int32_t straight = to.at[axis] - from.at[axis];
    if (!b->wraps) {
        return straight;
    }
    int32_t up = straight < 0 ? straight + size : straight;
    return b->one_way || 2 * up <= size ? up : up - size;
}

static inline float length(const board *b, node from, node to, bool squared) {
    int32_t x = steps(b, from, to, 0);
    int32_t y = steps(b, from, to, 1);
    return (float)(squared ? x * x + y * y : abs(x) + abs(y));
}

// Words times length, over a tile's flows.
static double pull_on(const board *b, uint32_t tile, bool squared) {
    double sum = 0;
    node here = b->nodes[tile];
    for (uint32_t i = b->first_flow[tile]; i < b->first_flow[tile + 1]; i++) {
        const flow *f = &b->flows[i];
        node there = b->nodes[f->other];
        float out = length(b, here, there, squared);
        sum += f->to * out + f->from * (b->one_way ? length(b, there, here, squared) : out);
    }
    return sum;
}

static double word_hops(const board *b) {
    double sum = 0;
    for (uint32_t tile = 0; tile < b->tile_count; tile++) {
        sum += pull_on(b, tile, false) / 2;
    }
    return sum;
}

// Picks a tile, and another at or beside one that it talks to. False if they cannot swap.
static bool pick(board *b, uint32_t *first, uint32_t *second) {
    *first = ts_random_below(&b->random, b->tile_count);
    uint32_t count = b->first_flow[*first + 1] - b->first_flow[*first];
    uint32_t choice = ts_random_below(&b->random, count + 1);
    node near = b->nodes[choice < count ? b->flows[b->first_flow[*first] + choice].other : *first];
    for (int axis = 0; axis < 2; axis++) {
        int32_t size = b->size[axis];
        near.at[axis] = (near.at[axis] + size - 1 + (int32_t)ts_random_below(&b->random, 3)) % size;
    }
    uint32_t place = (uint32_t)(near.at[0] + b->size[0] * near.at[1]) * b->tiles_per_node +
                     ts_random_below(&b->random, b->tiles_per_node);
    *second = place < b->tile_count ? b->old_tile[place] : *first;
    return !b->fixed[*first] && !b->fixed[*second] &&
           b->new_tile[*first] / b->tiles_per_node != b->new_tile[*second] / b->tiles_per_node;
}

// Squared lengths pull the whole layout into shape, where plain ones would leave it folded.
static void descend(board *b, uint64_t swaps, double threshold, double cooling, bool squared) {
    for (uint32_t stage = 1; stage <= STAGES; stage++) {
        ts_report_progress(b->arena, "placing tiles", -1);
        for (uint64_t i = 0; i < swaps / STAGES; i++) {
            uint32_t first = 0;
            uint32_t second = 0;
            if (!pick(b, &first, &second)) {
                continue;
            }
            double before = pull_on(b, first, squared) + pull_on(b, second, squared);
            swap(b, first, second);
            double rise = pull_on(b, first, squared) + pull_on(b, second, squared) - before;
            if (rise > 0 && rise > threshold * ts_random_below(&b->random, 1024) / 1024) {
                swap(b, first, second);
            }
        }
        threshold *= stage + 2 < STAGES ? cooling : 0;
    }
}

static double total_words(const board *b) {
    double words = 0;
    for (uint32_t i = 0; i < b->first_flow[b->tile_count]; i++) {
        words += b->flows[i].to;
    }
    return words;
}

// Gives the numbering with the fewest hops that it meets, or NULL if that is the capture's own.
static const uint32_t *shorten_routes(ts_arena *arena, board *b) {
    double words_per_tile = total_words(b) / b->tile_count;
    uint64_t visits_per_swap = 4 + 4 * (uint64_t)b->first_flow[b->tile_count] / b->tile_count;
    uint64_t affordable = MOST_FLOW_VISITS / visits_per_swap;
    uint64_t swaps = TS_MIN((uint64_t)SWAPS_PER_TILE * b->tile_count, affordable);
    double span = TS_MAX(b->size[0], b->size[1]);
    const uint32_t *shortest = NULL;
    double fewest = 0.99 * word_hops(b);
    for (uint64_t descent = 0; descent < TS_MIN(affordable / swaps, MOST_DESCENTS); descent++) {
        descend(b, swaps / 2, words_per_tile * span * span / 4, 0.9, true);
        descend(b, swaps / 2, words_per_tile * (descent % 2 ? 4 : 2), 0.95, false);
        if (word_hops(b) < fewest) {
            fewest = word_hops(b);
            shortest = TS_COPY(arena, uint32_t, b->new_tile, b->tile_count);
        }
    }
    return shortest;
}

// Adds words to the links of a route, and gives the rise in the sum of the loads' fourth powers.
static double load_route(board *b, node at, node to, double words) {
    double rise = 0;
    for (int axis = 0; axis < 2 && words != 0; axis++) {
        int32_t hops = steps(b, at, to, axis);
        int32_t size = b->size[axis];
        for (int32_t left = abs(hops); left > 0; left--) {
            double *load =
                &b->loads[(at.at[0] + b->size[0] * at.at[1]) * LINKS + 2 * axis + (hops < 0)];
            double was = *load * *load;
            *load += words;
            rise += *load * *load * *load * *load - was * was;
            at.at[axis] += hops < 0 ? -1 : 1;
            at.at[axis] += at.at[axis] < 0 ? size : at.at[axis] == size ? -size : 0;
        }
    }
    return rise;
}

// Adds or takes away the flows of two tiles.
static double load_flows(board *b, uint32_t first, uint32_t second, double sign) {
    double rise = 0;
    for (int which = 0; which < 2; which++) {
        uint32_t tile = which ? second : first;
        for (uint32_t i = b->first_flow[tile]; i < b->first_flow[tile + 1]; i++) {
            const flow *f = &b->flows[i];
            if (f->other != first) {
                rise += load_route(b, b->nodes[tile], b->nodes[f->other], sign * f->to);
                rise += load_route(b, b->nodes[f->other], b->nodes[tile], sign * f->from);
            }
        }
    }
    return rise;
}

// Gives the load of the busiest link.
static double load_all(board *b) {
    size_t count = (size_t)b->size[0] * (size_t)b->size[1] * LINKS;
    memset(b->loads, 0, count * sizeof *b->loads);
    for (uint32_t tile = 0; tile < b->tile_count; tile++) {
        for (uint32_t i = b->first_flow[tile]; i < b->first_flow[tile + 1]; i++) {
            load_route(b, b->nodes[tile], b->nodes[b->flows[i].other], b->flows[i].to);
        }
    }
    double busiest = 0;
    for (size_t link = 0; link < count; link++) {
        busiest = TS_MAX(busiest, b->loads[link]);
    }
    return busiest;
}

// Returns whether the busiest link has less to carry.
static bool relieve_links(board *b) {
    double busiest = load_all(b);
    double flows_per_tile = (double)b->first_flow[b->tile_count] / b->tile_count;
    double visits_per_swap = 16 * (1 + flows_per_tile) * (1 + word_hops(b) / total_words(b));
    uint64_t swaps = TS_MIN((uint64_t)(4.0 * MOST_LINK_VISITS / visits_per_swap),
                            (uint64_t)SWAPS_PER_TILE * b->tile_count / 4);
    double threshold = busiest * busiest * busiest * busiest / 2;
    for (uint32_t stage = 1; stage <= STAGES; stage++) {
        ts_report_progress(b->arena, "relieving links", (double)stage / STAGES);
        for (uint64_t i = 0; i < swaps / STAGES; i++) {
            uint32_t first = 0;
            uint32_t second = 0;
            if (!pick(b, &first, &second)) {
                continue;
            }
            double rise = load_flows(b, first, second, -1);
            swap(b, first, second);
            if (rise + load_flows(b, first, second, 1) >= threshold) {
                load_flows(b, first, second, -1);
                swap(b, first, second);
                load_flows(b, first, second, 1);
            }
        }
        threshold *= 0.9;
    }
    return load_all(b) < 0.99 * busiest;
}

ts_numberings ts_nearness_choose(ts_arena *arena, const ts_machine *machine,
                                 const ts_capture *capture, const bool *fixed) {
    board b = board_of(ts_arena_child(arena), machine, capture);
    b.fixed = fixed;
    ts_numberings numberings = {0};
    if (total_words(&b) > 0) {
        const uint32_t *shortest = shorten_routes(arena, &b);
        if (shortest) {
            numberings.new_tiles[numberings.count++] = shortest;
        }
        put_all(&b, shortest);
        if (relieve_links(&b)) {
            numberings.new_tiles[numberings.count++] =
                TS_COPY(arena, uint32_t, b.new_tile, b.tile_count);
        }
    }
    ts_arena_free(b.arena);
    return numberings;
}

ts_route_summary ts_route_summary_of(ts_arena *arena, const ts_machine *machine,
                                     const ts_capture *capture, const uint32_t *new_tile) {
    board b = board_of(ts_arena_child(arena), machine, capture);
    put_all(&b, new_tile);
    ts_route_summary summary = {word_hops(&b) / TS_MAX(total_words(&b), 1), load_all(&b)};
    ts_arena_free(b.arena);
    return summary;
}
