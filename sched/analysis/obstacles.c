#include "sched/analysis/obstacles.h"

#include "sim/base/sort.h"

static const struct {
    const char *name, *text;
} obstacles[] = {
#define X(upper, name, text) {name, text},
    TS_OBSTACLES(X)
#undef X
};

const char *ts_obstacle_name(ts_pairing_obstacle obstacle) {
    return obstacles[obstacle].name;
}

const char *ts_obstacle_text(ts_pairing_obstacle obstacle) {
    return obstacles[obstacle].text;
}

uint32_t ts_obstacles_of(const ts_machine *machine, const ts_phase *phase,
                         const ts_transfer *transfer) {
    uint32_t tiles = ts_real_tile_count(phase);
    uint32_t chip_start = transfer->source - transfer->source % machine->chips.tiles;
    uint32_t chip_tiles =
        transfer->source < tiles ? TS_MIN(machine->chips.tiles, tiles - chip_start) : 0;
    uint32_t found = (transfer->words % 2) << TS_OBSTACLE_ODD_LENGTH;
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        bool unaligned = ts_source_address(phase, transfer, i) % ts_item_bytes(TS_PAIRED);
        found |= (uint32_t)unaligned << TS_OBSTACLE_SOURCE_ADDRESS;
    }
    // No tile is named twice, so a pair's bit ends clear if both tiles are named, or neither.
    uint64_t halves[TS_MAX_TILES / 2 / 64 + 1] = {0};
    for (uint32_t d = 0; d < transfer->destination_count; d++) {
        ts_destination to = ts_destinations(phase, transfer)[d];
        uint32_t on_chip = to.tile - chip_start;
        if (on_chip >= chip_tiles) {
            return 1U << TS_OBSTACLE_OFF_CHIP;
        }
        halves[on_chip / 2 / 64] ^= 1ULL << on_chip / 2 % 64;
        bool unaligned = to.address % ts_item_bytes(TS_PAIRED);
        found |= (uint32_t)unaligned << TS_OBSTACLE_DESTINATION_ADDRESS;
    }
    ts_pairing_obstacle lone =
        transfer->destination_count == 1 ? TS_OBSTACLE_ONE_RECEIVER : TS_OBSTACLE_LONE_RECEIVER;
    for (size_t i = 0; i < TS_COUNT(halves); i++) {
        found |= (uint32_t)(halves[i] != 0) << lone;
    }
    bool lone_sender = ts_partner(transfer->source - chip_start) >= chip_tiles;
    return found | (uint32_t)lone_sender << TS_OBSTACLE_LONE_SENDER;
}

void ts_obstacles_count(const ts_machine *machine, const ts_phase *phase,
                        ts_obstacle_counts *counts) {
    counts->all_words += ts_phase_words(phase);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t found = ts_obstacles_of(machine, phase, transfer); found;
             found &= found - 1) {
            counts->transfers[__builtin_ctz(found)]++;
            counts->words[__builtin_ctz(found)] +=
                (uint64_t)transfer->words * transfer->destination_count * phase->iterations;
        }
    }
}

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_traffic *traffic;
    ts_shared_buffers parts;
    TS_VECTOR(ts_keyed) order;
} part_list;

// Adds the parts of an access that lie in shared elements.
static void add_parts(part_list *list, ts_shared_buffer access) {
    const ts_tile_traffic *tile = &list->traffic->tiles[access.tile];
    ts_elements shared = tile->read_elements & tile->written_elements &
                         ts_element_set(list->machine, access.address, access.bytes);
    for (; shared; shared &= shared - 1) {
        ts_shared_buffer part = access;
        part.element = (uint32_t)__builtin_ctzll(shared);
        part.address = TS_MAX(access.address, ts_element_start(list->machine, part.element));
        part.bytes = TS_MIN(access.address + access.bytes,
                            ts_element_start(list->machine, part.element + 1)) -
                     part.address;
        uint64_t group = ((uint64_t)part.tile * TS_MAX_ELEMENTS + part.element) * 2 + part.written;
        *TS_PUSH(list->arena, &list->order) =
            (ts_keyed){group << 32 | part.address, list->parts.count};
        *TS_PUSH(list->arena, &list->parts) = part;
    }
}

ts_shared_buffers ts_shared_buffers_of(ts_arena *arena, const ts_machine *machine,
                                       const ts_phase *phase, const ts_traffic *traffic) {
    part_list list = {.arena = ts_arena_child(arena), .machine = machine, .traffic = traffic};
    for (uint32_t t = 0; t < phase->transfer_count && traffic->conflict_tiles; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        ts_shared_buffer access = {
            .tile = transfer->source, .bytes = transfer->words * TS_WORD_BYTES, .transfer = t};
        for (uint32_t i = 0; i < transfer->address_count; i++) {
            access.address = ts_source_address(phase, transfer, i);
            add_parts(&list, access);
        }
        access.written = true;
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            access.tile = ts_destinations(phase, transfer)[d].tile;
            access.address = ts_destinations(phase, transfer)[d].address;
            add_parts(&list, access);
        }
    }
    const ts_keyed *order = list.order.items;
    ts_sort_keyed(list.arena, list.order.items, list.order.count);
    ts_shared_buffers buffers = {0};
    ts_shared_buffer *last = NULL;
    for (uint32_t i = 0; i < list.order.count; i++) {
        ts_shared_buffer part = list.parts.items[order[i].index];
        if (last && order[i].key >> 32 == order[i - 1].key >> 32 &&
            part.address <= last->address + last->bytes) {
            last->bytes = TS_MAX(last->bytes, part.address + part.bytes - last->address);
        } else {
            last = TS_PUSH(arena, &buffers);
            *last = part;
        }
    }
    ts_arena_free(list.arena);
    return buffers;
}
