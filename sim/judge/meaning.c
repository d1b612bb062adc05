#include "sim/judge/copies.h"

static ts_read read_of(ts_arena *arena, ts_copies *copies, const ts_phase *phase, uint32_t index) {
    const ts_transfer *transfer = &phase->transfers[index];
    const uint32_t *addresses = &phase->source_addresses[transfer->first_address];
    uint32_t motion = TS_NONE;
    if (transfer->address_count > 1 && ts_transfer_moves(phase, transfer)) {
        motion = copies->motions.count;
        *TS_PUSH(arena, &copies->motions) = (ts_motion){.bases = addresses};
    }
    return (ts_read){
        .cycle = index,
        .words = transfer->words,
        .address = addresses[0],
        .motion = motion,
        .tile = (uint16_t)transfer->source,
        .pace = TS_AT_ONCE,
    };
}

// Entry t + 1 starts where tile t's writes do. Once they are filled in through it, it is where
// those of tile t + 1 start.
static uint32_t *room_by_tile(ts_arena *arena, const ts_phase *phase, uint32_t tile_count) {
    uint32_t *first = TS_NEW(arena, uint32_t, tile_count + 2);
    for (uint32_t i = 0; i < phase->destination_count; i++) {
        first[phase->destinations[i].tile + 2]++;
    }
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        first[tile + 2] += first[tile + 1];
    }
    return first;
}

ts_copies ts_copies_meant(ts_arena *arena, const ts_phase *phase, uint32_t tile_count) {
    ts_copies copies = {
        .tile_count = tile_count,
        .iterations = phase->iterations,
        .reads.items = TS_NEW_RAW(arena, ts_read, phase->transfer_count),
        .reads.count = phase->transfer_count,
        .writes.items = TS_NEW_RAW(arena, ts_write, phase->destination_count),
        .writes.count = phase->destination_count,
        .first_write = room_by_tile(arena, phase, tile_count),
    };
    for (uint32_t index = 0; index < phase->transfer_count; index++) {
        const ts_transfer *transfer = &phase->transfers[index];
        const ts_destination *destinations = ts_destinations(phase, transfer);
        copies.reads.items[index] = read_of(arena, &copies, phase, index);
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            copies.writes.items[copies.first_write[destinations[i].tile + 1]++] = (ts_write){
                .cycle = index,
                .words = transfer->words,
                .address = destinations[i].address,
                .read = index,
                .pace = TS_AT_ONCE,
            };
        }
    }
    return copies;
}
