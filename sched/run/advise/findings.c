#include "sched/run/advise/findings.h"

#include "sched/analysis/traffic.h"
#include "sim/base/sort.h"

ts_buffers ts_spare_buffers(ts_arena *arena, const ts_placement *placement,
                            const ts_capture *advised) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t *old_tile = TS_NEW_RAW(scratch, uint32_t, advised->tile_count);
    for (uint32_t tile = 0; tile < advised->tile_count; tile++) {
        old_tile[placement->new_tile[tile]] = tile;
    }
    TS_VECTOR(ts_keyed) spares = {0}; // the index is the bytes
    for (uint32_t p = 0; p < advised->phase_count; p++) {
        const ts_phase *phase = &advised->phases[p];
        for (uint32_t t = 0; t < phase->transfer_count; t++) {
            const ts_transfer *transfer = &phase->transfers[t];
            uint32_t own = placement->map->capture->phases[p].transfers[t].destination_count;
            for (uint32_t d = own; d < transfer->destination_count; d++) {
                ts_destination to = ts_destinations(phase, transfer)[d];
                *TS_PUSH(scratch, &spares) =
                    (ts_keyed){(uint64_t)old_tile[to.tile] << 32 | to.address,
                               transfer->words * TS_WORD_BYTES};
            }
        }
    }
    ts_sort_keyed(scratch, spares.items, spares.count);
    ts_buffers buffers = {0};
    for (uint32_t i = 0; i < spares.count; i++) {
        ts_keyed spare = spares.items[i];
        ts_buffer next = {.tile = (uint32_t)(spare.key >> 32),
                          .address = (uint32_t)spare.key,
                          .bytes = spare.index};
        ts_buffer *last = i ? &buffers.items[buffers.count - 1] : NULL;
        if (last && last->tile == next.tile && next.address <= last->address + last->bytes) {
            last->bytes = TS_MAX(last->bytes, next.address + next.bytes - last->address);
        } else {
            *TS_PUSH(arena, &buffers) = next;
        }
    }
    ts_arena_free(scratch);
    return buffers;
}

ts_buffers ts_moved_buffers(ts_arena *arena, const ts_placement *placement) {
    const ts_memory_map *map = placement->map;
    ts_buffers buffers = {0};
    for (uint32_t tile = 0; tile < map->capture->tile_count; tile++) {
        ts_buffer *last = NULL;
        for (uint32_t b = map->first_block[tile]; b < map->first_block[tile + 1]; b++) {
            const ts_block_place *place = &placement->layout[b];
            uint32_t start = map->blocks[b].start;
            if (place->start == start) {
                continue;
            }
            if (last && start == last->address + last->bytes && place->reason == last->reason &&
                place->start == last->new_address + last->bytes) {
                last->bytes += place->padded;
            } else {
                last = TS_PUSH(arena, &buffers);
                *last = (ts_buffer){tile, start, place->padded, place->start, place->reason};
            }
        }
    }
    return buffers;
}

// What the average tile needs at least. A pair of lanes sends two words a cycle, and a pair of
// muxes takes two, but a multicast's words may then go to both tiles.
static double even_cycles(const ts_machine *machine, const ts_phase *phase) {
    bool pairs = machine->chips.count > 0 && !phase->unpairable;
    double words_per_cycle =
        machine->fabric == TS_FABRIC_PACKET
            ? ts_flit_words(&machine->packet) * ts_plane_count(&machine->packet)
            : 1;
    double words = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        uint32_t receivers = phase->transfers[t].destination_count;
        words += (double)phase->transfers[t].words * (pairs ? (receivers + 1) / 2 : receivers);
    }
    return words / words_per_cycle / phase->tile_count;
}

ts_hot_spot ts_hot_spot_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           ts_phase_score measured) {
    ts_arena *scratch = ts_arena_child(arena);
    const ts_tile_traffic *tiles = ts_traffic_by_tile(scratch, machine, phase);
    uint32_t count = ts_real_tile_count(phase);
    ts_hot_spot spot = {.tile = TS_NONE, .even_cycles = (uint32_t)even_cycles(machine, phase)};
    uint64_t sent = 0;
    uint64_t received = 0;
    for (uint32_t tile = 0; tile < count; tile++) {
        sent += tiles[tile].sent;
        received += tiles[tile].received;
        if (TS_MAX(tiles[tile].sent, tiles[tile].received) > spot.words) {
            spot.tile = tile;
            spot.sends = tiles[tile].sent > tiles[tile].received;
            spot.words = TS_MAX(tiles[tile].sent, tiles[tile].received);
        }
    }
    for (uint32_t tile = 0; tile < count; tile++) {
        uint64_t words = spot.sends ? tiles[tile].sent : tiles[tile].received;
        spot.alike += tile != spot.tile && 10 * words >= 9 * spot.words;
    }
    ts_arena_free(scratch);
    spot.mean_words = (spot.sends ? sent : received) / TS_MAX(count, 1);
    bool stands_out =
        2 * spot.words * count >= 3 * TS_MAX(sent, received) && spot.alike < count / 4;
    bool sets_length = 2 * (uint64_t)measured.endpoint_items >= measured.cycles;
    if (!stands_out || !sets_length || spot.even_cycles > 0.75 * measured.endpoint_items) {
        spot.tile = TS_NONE;
    }
    return spot;
}
