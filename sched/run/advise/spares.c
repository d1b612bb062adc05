#include "sched/run/advise/spares.h"

#include "sched/analysis/traffic.h"
#include "sched/run/advise/pair_loads.h"
#include "sim/base/sort.h"

#include <string.h>

enum {
    PAIRED_BYTES = 2 * TS_WORD_BYTES,
    MOST_STRETCHES = 16, // of room on one tile
    MOST_SWEEPS = 16,
};

// Room.

// Keeps to one region, and to elements that the tile sends from or to those that it does not.
static ts_byte_range first_part(const ts_machine *machine, ts_byte_range stretch,
                                ts_elements read) {
    uint32_t first = ts_element(machine, stretch.start);
    uint32_t next = first + 1;
    while (next < machine->element_count && next != machine->regions[1].first_element &&
           (read >> next & 1) == (read >> first & 1)) {
        next++;
    }
    return (ts_byte_range){stretch.start, TS_MIN(stretch.end, ts_element_start(machine, next))};
}

// Elements that the tile never sends from come first. Then comes the region that cannot hold rows,
// and then the longest stretch.
static ts_byte_ranges best_first(ts_arena *arena, ts_arena *scratch, const ts_machine *machine,
                                 const ts_byte_ranges *free, ts_elements read) {
    ts_byte_ranges parts = {0};
    TS_VECTOR(ts_keyed) order = {0};
    for (uint32_t i = 0; i < free->count; i++) {
        ts_byte_range rest = free->items[i];
        for (rest.start += rest.start % PAIRED_BYTES; rest.start < rest.end;) {
            ts_byte_range part = first_part(machine, rest, read);
            uint64_t rank = 2 * (read >> ts_element(machine, part.start) & 1) +
                            (part.start < machine->regions[1].start);
            *TS_PUSH(scratch, &order) =
                (ts_keyed){rank << 32 | ~(part.end - part.start), parts.count};
            *TS_PUSH(scratch, &parts) = part;
            rest.start = part.end;
        }
    }
    ts_sort_keyed(scratch, order.items, order.count);
    ts_byte_ranges room = {0};
    for (uint32_t i = 0; i < TS_MIN(order.count, MOST_STRETCHES); i++) {
        *TS_PUSH(arena, &room) = parts.items[order.items[i].index];
    }
    return room;
}

const ts_byte_ranges *ts_spare_room(ts_arena *arena, const ts_memory_map *map,
                                    const ts_block_place *layout, const uint32_t *new_tile,
                                    ts_byte_range allowed) {
    ts_byte_ranges *room = TS_NEW(arena, ts_byte_ranges, map->capture->tile_count);
    for (uint32_t tile = 0; tile < map->capture->tile_count; tile++) {
        ts_arena *scratch = ts_arena_child(arena);
        ts_byte_ranges used = {0};
        for (uint32_t b = map->first_block[tile]; b < map->first_block[tile + 1]; b++) {
            const ts_block *block = &map->blocks[b];
            *TS_PUSH(scratch, &used) = (ts_byte_range){block->start, block->start + block->padded};
            *TS_PUSH(scratch, &used) =
                (ts_byte_range){layout[b].start, layout[b].start + layout[b].padded};
        }
        ts_elements read = 0;
        for (uint32_t i = map->first_access[tile]; i < map->first_access[tile + 1]; i++) {
            const ts_block_access *access = &map->accesses[i];
            uint32_t address = ts_moved_address(map, layout, access->block, access->start);
            read |= access->writes ? 0 : ts_element_set(map->machine, address, access->bytes);
        }
        ts_byte_ranges free = ts_ranges_between(scratch, allowed, &used);
        room[new_tile[tile]] = best_first(arena, scratch, map->machine, &free, read);
        ts_arena_free(scratch);
    }
    return room;
}

// Choosing the transfers.

typedef struct {
    const ts_phase *phase;
    bool *lone;             // by destination
    uint32_t *lone_counts;  // by transfer; TS_NONE if spare receivers could not make it pair
    bool *chosen;           // by transfer
    int64_t *lanes, *muxes; // by tile, in half cycles: a paired word takes one
} chooser;

static void find_lone(ts_arena *arena, chooser *c) {
    const ts_phase *phase = c->phase;
    uint32_t *named = TS_NEW(arena, uint32_t, ts_real_tile_count(phase));
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        const ts_destination *to = ts_destinations(phase, transfer);
        bool pairs = ts_pairs_given_partners(phase, transfer);
        for (uint32_t d = 0; d < transfer->destination_count && pairs; d++) {
            named[to[d].tile] = t + 1;
            pairs = ts_partner(to[d].tile) < ts_real_tile_count(phase);
        }
        c->lone_counts[t] = pairs ? 0 : TS_NONE;
        for (uint32_t d = 0; d < transfer->destination_count && pairs; d++) {
            c->lone[transfer->first_destination + d] = named[ts_partner(to[d].tile)] != t + 1;
            c->lone_counts[t] += c->lone[transfer->first_destination + d];
        }
    }
}

static bool can_gain(const chooser *c, uint32_t t) {
    return c->lone_counts[t] != 0 && c->lone_counts[t] != TS_NONE;
}

// Without spares, a transfer goes paired to its whole pairs and once more to its lone receivers.
static void add_load(chooser *c, uint32_t t, int64_t sign) {
    const ts_phase *phase = c->phase;
    const ts_transfer *transfer = &phase->transfers[t];
    int64_t words = sign * transfer->words;
    bool pairs = c->lone_counts[t] != TS_NONE;
    if (pairs && (c->chosen[t] || c->lone_counts[t] < transfer->destination_count)) {
        c->lanes[transfer->source] += words;
        c->lanes[ts_partner(transfer->source)] += words;
    }
    if (c->lone_counts[t] && !c->chosen[t] && transfer->source < ts_real_tile_count(phase)) {
        c->lanes[transfer->source] += 2 * words;
    }
    for (uint32_t d = 0; d < transfer->destination_count; d++) {
        uint32_t tile = ts_destinations(phase, transfer)[d].tile;
        if (tile >= ts_real_tile_count(phase)) {
            continue;
        }
        c->muxes[tile] += words;
        if (!pairs || c->lone[transfer->first_destination + d]) {
            c->muxes[c->chosen[t] ? ts_partner(tile) : tile] += words;
        }
    }
}

// Chooses the transfers with at most that share of lone receivers, and gives the greatest load.
static int64_t choose_by_share(chooser *c, double share) {
    const ts_phase *phase = c->phase;
    memset(c->lanes, 0, ts_real_tile_count(phase) * sizeof *c->lanes);
    memset(c->muxes, 0, ts_real_tile_count(phase) * sizeof *c->muxes);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        c->chosen[t] =
            can_gain(c, t) && c->lone_counts[t] <= share * phase->transfers[t].destination_count;
        add_load(c, t, 1);
    }
    int64_t greatest = 0;
    for (uint32_t tile = 0; tile < ts_real_tile_count(phase); tile++) {
        greatest = TS_MAX(greatest, TS_MAX(c->lanes[tile], c->muxes[tile]));
    }
    return greatest;
}

static bool burdens_a_busy_tile(const chooser *c, uint32_t t, int64_t target) {
    const ts_transfer *transfer = &c->phase->transfers[t];
    bool busy = c->lanes[transfer->source] > target;
    for (uint32_t d = 0; d < transfer->destination_count && !busy; d++) {
        busy = c->lone[transfer->first_destination + d] &&
               c->muxes[ts_destinations(c->phase, transfer)[d].tile] > target;
    }
    return busy;
}

// Relieving one tile loads its partner, which may need relief in turn.
static void choose_down_to(chooser *c, int64_t target) {
    for (uint32_t sweep = 0, added = 1; sweep < MOST_SWEEPS && added; sweep++) {
        added = 0;
        for (uint32_t t = 0; t < c->phase->transfer_count; t++) {
            if (can_gain(c, t) && !c->chosen[t] && burdens_a_busy_tile(c, t, target)) {
                add_load(c, t, -1);
                c->chosen[t] = true;
                add_load(c, t, 1);
                added++;
            }
        }
    }
}

static void choose(chooser *c, ts_spare_rule rule) {
    const double wide = 1.0 / 3;
    int64_t least = choose_by_share(c, 1);
    switch (rule) {
    case TS_SPARE_NONE:
        choose_by_share(c, 0);
        break;
    case TS_SPARE_NEEDED:
        choose_by_share(c, wide);
        choose_down_to(c, least + least / 32);
        break;
    case TS_SPARE_WIDE:
        choose_by_share(c, wide);
        break;
    case TS_SPARE_ALL:
        break;
    }
}

// Giving them addresses.

typedef struct {
    const ts_machine *machine;
    const ts_byte_ranges *room;
    const ts_tile_traffic *tiles;
    uint32_t *used; // bytes, at [tile * MOST_STRETCHES + stretch]
} allocator;

// The stretch that can take the bytes, or TS_NONE. It keeps out of elements that the tile sends
// from in this phase, where the spare words would hold up its sends.
static uint32_t stretch_for(const allocator *a, uint32_t tile, uint32_t bytes) {
    for (uint32_t i = 0; i < a->room[tile].count; i++) {
        ts_byte_range stretch = a->room[tile].items[i];
        uint32_t start = stretch.start + a->used[tile * MOST_STRETCHES + i];
        if (bytes <= stretch.end - start &&
            !(ts_element_set(a->machine, start, bytes) & a->tiles[tile].read_elements)) {
            return i;
        }
    }
    return TS_NONE;
}

// Writes the transfer's spare destinations, if there is room for all of them, and counts them.
static uint32_t allocate(allocator *a, const chooser *c, const ts_transfer *transfer,
                         ts_destination *spares) {
    uint32_t bytes = transfer->words * TS_WORD_BYTES;
    uint32_t count = 0;
    for (uint32_t d = 0; d < transfer->destination_count; d++) {
        uint32_t tile = ts_partner(ts_destinations(c->phase, transfer)[d].tile);
        if (c->lone[transfer->first_destination + d]) {
            if (stretch_for(a, tile, bytes) == TS_NONE) {
                return 0;
            }
            spares[count++].tile = tile;
        }
    }
    for (ts_destination *spare = spares; spare < spares + count; spare++) {
        uint32_t stretch = stretch_for(a, spare->tile, bytes);
        uint32_t *used = &a->used[spare->tile * MOST_STRETCHES + stretch];
        spare->address = a->room[spare->tile].items[stretch].start + *used;
        *used += bytes;
    }
    return count;
}

ts_phase ts_spares_add(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                       const ts_byte_ranges *room, ts_spare_rule rule) {
    if (rule == TS_SPARE_NONE) {
        return *phase;
    }
    ts_arena *scratch = ts_arena_child(arena);
    chooser c = {.phase = phase,
                 .lone = TS_NEW(scratch, bool, phase->destination_count),
                 .lone_counts = TS_NEW(scratch, uint32_t, phase->transfer_count),
                 .chosen = TS_NEW(scratch, bool, phase->transfer_count),
                 .lanes = TS_NEW(scratch, int64_t, ts_real_tile_count(phase)),
                 .muxes = TS_NEW(scratch, int64_t, ts_real_tile_count(phase))};
    find_lone(scratch, &c);
    choose(&c, rule);
    size_t most = phase->destination_count;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        most += c.chosen[t] ? c.lone_counts[t] : 0;
    }
    allocator a = {machine, room, ts_traffic_by_tile(scratch, machine, phase),
                   TS_NEW(scratch, uint32_t, (size_t)ts_real_tile_count(phase) * MOST_STRETCHES)};
    ts_transfer *transfers = TS_COPY(arena, ts_transfer, phase->transfers, phase->transfer_count);
    ts_destination *destinations = TS_NEW_RAW(arena, ts_destination, most);
    uint32_t count = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint32_t own = transfer->destination_count;
        memcpy(&destinations[count], ts_destinations(phase, transfer), own * sizeof *destinations);
        transfers[t].first_destination = count;
        if (c.chosen[t]) {
            transfers[t].destination_count +=
                allocate(&a, &c, transfer, &destinations[count + own]);
        }
        count += transfers[t].destination_count;
    }
    ts_arena_free(scratch);
    ts_phase spared = *phase;
    spared.transfers = transfers;
    spared.destinations = destinations;
    spared.destination_count = count;
    return spared;
}
