#include "sched/run/advise/memory_map.h"

#include "sim/base/search.h"
#include "sim/base/sort.h"

enum {
    LONGEST_GAP = 4096 // in one buffer, such as the part of an array that its own tile supplies
};

typedef struct {
    ts_arena *arena;
    TS_VECTOR(ts_block_access) accesses;
    TS_VECTOR(ts_keyed) order;
} access_list;

static void add_access(access_list *list, uint32_t tile, ts_block_access access) {
    *TS_PUSH(list->arena, &list->order) =
        (ts_keyed){(uint64_t)tile << 32 | access.start, list->accesses.count};
    *TS_PUSH(list->arena, &list->accesses) = access;
}

static void add_phase(access_list *list, const ts_phase *phase, uint32_t index) {
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        ts_block_access access = {
            .bytes = transfer->words * TS_WORD_BYTES, .phase = index, .transfer = t};
        uint32_t places = ts_transfer_moves(phase, transfer) ? transfer->address_count : 1;
        for (uint32_t i = 0; i < places && transfer->source < ts_real_tile_count(phase); i++) {
            access.start = ts_source_address(phase, transfer, i);
            add_access(list, transfer->source, access);
        }
        access.writes = true;
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            ts_destination to = ts_destinations(phase, transfer)[d];
            access.start = to.address;
            if (to.tile < ts_real_tile_count(phase)) {
                add_access(list, to.tile, access);
            }
        }
    }
}

static uint32_t first_of_buffer(ts_block *blocks, uint32_t block) {
    while (blocks[block].buffer != block) {
        block = blocks[block].buffer = blocks[blocks[block].buffer].buffer;
    }
    return block;
}

static void join(ts_block *blocks, uint32_t a, uint32_t b) {
    a = first_of_buffer(blocks, a);
    b = first_of_buffer(blocks, b);
    blocks[TS_MAX(a, b)].buffer = TS_MIN(a, b);
}

// The phases that read and that write a block, a bit for each. Phases 64 apart share a bit, which
// can only change where one buffer is taken to end.
typedef struct {
    uint64_t reads, writes;
} block_use;

static void join_neighbours(const ts_memory_map *map, ts_block *blocks, const block_use *uses) {
    for (uint32_t tile = 0; tile < map->capture->tile_count; tile++) {
        for (uint32_t b = map->first_block[tile]; b + 1 < map->first_block[tile + 1]; b++) {
            block_use here = uses[b];
            block_use next = uses[b + 1];
            bool alike = (here.reads & next.reads) || (here.writes & next.writes);
            bool opposed = (here.reads & next.writes) || (here.writes & next.reads);
            uint32_t distance = blocks[b + 1].start - blocks[b].start;
            blocks[b].padded = blocks[b].bytes;
            if (alike && !opposed && distance - blocks[b].bytes <= LONGEST_GAP) {
                blocks[b].padded = distance;
                join(blocks, b, b + 1);
            }
        }
    }
}

static void join_repeat_sources(const ts_memory_map *map, ts_block *blocks) {
    for (uint32_t tile = 0; tile < map->capture->tile_count; tile++) {
        for (uint32_t i = map->first_access[tile]; i < map->first_access[tile + 1]; i++) {
            const ts_block_access *access = &map->accesses[i];
            const ts_phase *phase = &map->capture->phases[access->phase];
            if (!access->writes && phase->iterations > 1) {
                uint32_t first = ts_source_address(phase, &phase->transfers[access->transfer], 0);
                join(blocks, access->block, ts_block_at(map, tile, first));
            }
        }
    }
}

ts_memory_map ts_memory_map_of(ts_arena *arena, const ts_machine *machine,
                               const ts_capture *capture) {
    access_list list = {.arena = ts_arena_child(arena)};
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        add_phase(&list, &capture->phases[p], p);
    }
    uint32_t count = list.order.count;
    ts_sort_keyed(list.arena, list.order.items, count);
    ts_block_access *accesses = TS_NEW_RAW(arena, ts_block_access, count);
    ts_block *blocks = TS_NEW_RAW(arena, ts_block, count);
    block_use *uses = TS_NEW(list.arena, block_use, count);
    uint32_t *first_block = TS_NEW(arena, uint32_t, capture->tile_count + 1);
    uint32_t *first_access = TS_NEW(arena, uint32_t, capture->tile_count + 1);
    uint32_t block_count = 0;
    for (uint32_t tile = 0, i = 0; tile < capture->tile_count; tile++) {
        for (uint32_t end = 0; i < count && list.order.items[i].key >> 32 == tile; i++) {
            ts_block_access *access = &accesses[i];
            *access = list.accesses.items[list.order.items[i].index];
            if (access->start >= end) {
                blocks[block_count] = (ts_block){.start = access->start, .buffer = block_count};
                block_count++;
            }
            end = TS_MAX(end, access->start + access->bytes);
            access->block = block_count - 1;
            ts_block *block = &blocks[access->block];
            block->bytes = block->padded = end - block->start;
            block_use *use = &uses[access->block];
            *(access->writes ? &use->writes : &use->reads) |= 1ULL << access->phase % 64;
        }
        first_block[tile + 1] = block_count;
        first_access[tile + 1] = i;
    }
    ts_memory_map map = {machine, capture, blocks, accesses, first_block, first_access};
    join_neighbours(&map, blocks, uses);
    join_repeat_sources(&map, blocks);
    for (uint32_t b = 0; b < block_count; b++) {
        blocks[b].buffer = first_of_buffer(blocks, b);
    }
    ts_arena_free(list.arena);
    return map;
}

ts_block_place *ts_layout_as_captured(ts_arena *arena, const ts_memory_map *map) {
    uint32_t count = map->first_block[map->capture->tile_count];
    ts_block_place *layout = TS_NEW(arena, ts_block_place, count);
    for (uint32_t b = 0; b < count; b++) {
        layout[b].start = map->blocks[b].start;
        layout[b].padded = map->blocks[b].padded;
    }
    return layout;
}

uint32_t ts_block_at(const ts_memory_map *map, uint32_t tile, uint32_t address) {
    uint32_t after = 0;
    TS_FIRST_WHERE(after, map->first_block[tile], map->first_block[tile + 1],
                   map->blocks[after].start > address);
    return after - 1;
}

ts_byte_range ts_usable_memory(const ts_machine *machine) {
    uint32_t end = ts_memory_end(machine);
    return (ts_byte_range){TS_MAX(ts_memory_start(machine), machine->aperture_end),
                           machine->loadable_end ? TS_MIN(machine->loadable_end, end) : end};
}

ts_byte_ranges ts_ranges_between(ts_arena *arena, ts_byte_range within,
                                 const ts_byte_ranges *used) {
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, used->count);
    for (uint32_t i = 0; i < used->count; i++) {
        order[i] = (ts_keyed){used->items[i].start, i};
    }
    ts_sort_keyed(arena, order, used->count);
    ts_byte_ranges between = {0};
    for (uint32_t i = 0, start = within.start; i <= used->count; i++) {
        ts_byte_range next =
            i < used->count ? used->items[order[i].index] : (ts_byte_range){within.end, within.end};
        if (start < TS_MIN(next.start, within.end)) {
            *TS_PUSH(arena, &between) = (ts_byte_range){start, TS_MIN(next.start, within.end)};
        }
        start = TS_MAX(start, next.end);
    }
    return between;
}
