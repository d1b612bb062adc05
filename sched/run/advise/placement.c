#include "sched/run/advise/placement.h"

#include "sim/base/search.h"
#include "sim/capture/builder.h"

// The host's streams stay where they are.
static ts_destination new_place(const ts_placement *placement, uint32_t tile, uint32_t address) {
    const ts_memory_map *map = placement->map;
    if (tile >= map->capture->tile_count) {
        return (ts_destination){tile, address};
    }
    uint32_t block = ts_block_at(map, tile, address);
    return (ts_destination){placement->new_tile[tile],
                            ts_moved_address(map, placement->layout, block, address)};
}

ts_phase ts_placement_apply(ts_arena *arena, const ts_placement *placement, uint32_t index,
                            ts_spare_rule rule) {
    const ts_phase *old = &placement->map->capture->phases[index];
    ts_transfer *transfers = TS_COPY(arena, ts_transfer, old->transfers, old->transfer_count);
    ts_destination *destinations = TS_NEW_RAW(arena, ts_destination, old->destination_count);
    uint32_t *addresses = TS_NEW(arena, uint32_t, old->address_count);
    for (uint32_t t = 0; t < old->transfer_count; t++) {
        const ts_transfer *transfer = &old->transfers[t];
        for (uint32_t i = 0; i < transfer->address_count; i++) {
            ts_destination from =
                new_place(placement, transfer->source, ts_source_address(old, transfer, i));
            transfers[t].source = from.tile;
            addresses[transfer->first_address + i] = from.address;
        }
    }
    for (uint32_t d = 0; d < old->destination_count; d++) {
        destinations[d] =
            new_place(placement, old->destinations[d].tile, old->destinations[d].address);
    }
    ts_phase phase = *old;
    phase.transfers = transfers;
    phase.destinations = destinations;
    phase.source_addresses = addresses;
    return ts_spares_add(arena, placement->map->machine, &phase, placement->spare_room, rule);
}

// Checking.

typedef struct {
    const ts_placement *placement;
    ts_byte_ranges *free; // by new tile: the memory that holds no block
} checker;

// The blocks of a tile are apart if they and the free memory add up to all of it.
static bool check_tile(ts_arena *arena, const checker *c, uint32_t tile, ts_error *error) {
    const ts_memory_map *map = c->placement->map;
    ts_byte_range memory = {ts_memory_start(map->machine), ts_memory_end(map->machine)};
    ts_byte_ranges used = {0};
    uint64_t bytes = 0;
    for (uint32_t b = map->first_block[tile]; b < map->first_block[tile + 1]; b++) {
        uint32_t start = c->placement->layout[b].start;
        *TS_PUSH(arena, &used) = (ts_byte_range){start, start + map->blocks[b].bytes};
        bytes += map->blocks[b].bytes;
    }
    ts_byte_ranges *free = &c->free[c->placement->new_tile[tile]];
    *free = ts_ranges_between(arena, memory, &used);
    for (uint32_t i = 0; i < free->count; i++) {
        bytes += free->items[i].end - free->items[i].start;
    }
    return bytes == memory.end - memory.start ||
           TS_FAIL(error, "the buffers of tile %u overlap, or leave its memory", tile);
}

static bool is_image(const ts_placement *placement, ts_destination old, ts_destination now) {
    const ts_memory_map *map = placement->map;
    if (old.tile >= map->capture->tile_count) {
        return now.tile == old.tile && now.address == old.address;
    }
    uint32_t block = ts_block_at(map, old.tile, old.address);
    return now.tile == placement->new_tile[old.tile] &&
           now.address - placement->layout[block].start == old.address - map->blocks[block].start;
}

static bool is_spare(const checker *c, ts_destination to, uint32_t words) {
    if (to.tile >= c->placement->map->capture->tile_count) {
        return false;
    }
    const ts_byte_ranges *free = &c->free[to.tile];
    ts_byte_range range = c->placement->spare_range;
    uint32_t end = to.address + words * TS_WORD_BYTES;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, free->count, free->items[at].end >= end);
    return at < free->count && free->items[at].start <= to.address && range.start <= to.address &&
           end <= range.end;
}

static bool is_same_transfer(const checker *c, const ts_phase *old, const ts_phase *now,
                             uint32_t t) {
    const ts_transfer *was = &old->transfers[t];
    const ts_transfer *is = &now->transfers[t];
    bool same = is->words == was->words && is->width == was->width &&
                is->address_count == was->address_count &&
                is->destination_count >= was->destination_count;
    for (uint32_t i = 0; i < was->address_count && same; i++) {
        same = is_image(c->placement, (ts_destination){was->source, ts_source_address(old, was, i)},
                        (ts_destination){is->source, ts_source_address(now, is, i)});
    }
    for (uint32_t d = 0; d < is->destination_count && same; d++) {
        ts_destination to = ts_destinations(now, is)[d];
        same = d < was->destination_count ? is_image(c->placement, ts_destinations(old, was)[d], to)
                                          : is_spare(c, to, is->words);
    }
    return same;
}

static bool check_phase(const checker *c, const ts_phase *old, const ts_phase *now,
                        ts_error *error) {
    if (now->number != old->number || now->iterations != old->iterations ||
        now->transfer_count != old->transfer_count) {
        return TS_FAIL(error, "phase %u has another number, runs or transfers", old->number);
    }
    for (uint32_t t = 0; t < old->transfer_count; t++) {
        if (!is_same_transfer(c, old, now, t)) {
            return TS_FAIL(error, "phase %u, transfer %u is not the original's", old->number, t);
        }
    }
    return ts_phase_validate(c->placement->map->machine, now, error);
}

bool ts_placement_check(ts_arena *arena, const ts_placement *placement, const ts_capture *changed,
                        ts_error *error) {
    const ts_capture *original = placement->map->capture;
    uint32_t tiles = original->tile_count;
    ts_arena *scratch = ts_arena_child(arena);
    checker c = {placement, TS_NEW(scratch, ts_byte_ranges, tiles)};
    bool *taken = TS_NEW(scratch, bool, tiles);
    bool right = (changed->tile_count == tiles && changed->phase_count == original->phase_count) ||
                 TS_FAIL(error, "the numbers of tiles or phases differ");
    for (uint32_t tile = 0; tile < tiles && right; tile++) {
        uint32_t place = placement->new_tile[tile];
        if (place < tiles && !taken[place]) {
            taken[place] = true;
            right = check_tile(scratch, &c, tile, error);
        } else {
            right = TS_FAIL(error, "tile %u has no number of its own", tile);
        }
    }
    for (uint32_t p = 0; p < original->phase_count && right; p++) {
        right = check_phase(&c, &original->phases[p], &changed->phases[p], error);
    }
    ts_arena_free(scratch);
    return right;
}
