#include "sim/capture/phase.h"

#include "sim/base/search.h"

#include <string.h>

ts_destination ts_stream_place(const ts_phase *phase, bool output, uint32_t offset) {
    const ts_stream_tile *tiles = phase->stream_tiles;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, phase->stream_tile_count,
                   tiles[at].output == output ? tiles[at].offset + tiles[at].bytes > offset
                                              : tiles[at].output);
    if (at == phase->stream_tile_count || tiles[at].output != output || tiles[at].offset > offset) {
        return (ts_destination){TS_NONE, TS_NONE};
    }
    return (ts_destination){ts_real_tile_count(phase) + at,
                            tiles[at].address + (offset - tiles[at].offset)};
}

uint32_t ts_stream_bytes(const ts_phase *phase, bool output) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < phase->stream_tile_count; i++) {
        bytes += phase->stream_tiles[i].output == output ? phase->stream_tiles[i].bytes : 0;
    }
    return bytes;
}

bool ts_transfer_moves(const ts_phase *phase, const ts_transfer *transfer) {
    const uint32_t *addresses = &phase->source_addresses[transfer->first_address];
    for (uint32_t i = 1; i < transfer->address_count; i++) {
        if (addresses[i] != addresses[0]) {
            return true;
        }
    }
    return false;
}

ts_elements ts_source_elements(const ts_machine *machine, const ts_phase *phase,
                               const ts_transfer *transfer) {
    ts_elements elements = 0;
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        elements |= ts_element_set(machine, ts_source_address(phase, transfer, i),
                                   transfer->words * TS_WORD_BYTES);
    }
    return elements;
}

bool ts_source_can_pair(const ts_phase *phase, const ts_transfer *transfer) {
    uint32_t address_bits = 0;
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        address_bits |= ts_source_address(phase, transfer, i);
    }
    return !phase->unpairable && transfer->words % 2 == 0 &&
           address_bits % ts_item_bytes(TS_PAIRED) == 0 &&
           ts_partner(transfer->source) < phase->tile_count;
}

bool ts_transfer_can_pair(const ts_phase *phase, const ts_transfer *transfer) {
    if (transfer->destination_count % 2 || !ts_source_can_pair(phase, transfer)) {
        return false;
    }
    uint32_t address_bits = 0;
    // No tile is named twice, so a pair's bit ends clear if both tiles are named, or neither.
    uint64_t halves[TS_TILE_LIMIT / 2 / 64];
    size_t used = (phase->tile_count / 2 + 64) / 64;
    used = used < sizeof halves / sizeof *halves ? used : sizeof halves / sizeof *halves;
    memset(halves, 0, used * sizeof *halves);
    const ts_destination *destinations = ts_destinations(phase, transfer);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        uint32_t pair = destinations[i].tile / 2;
        halves[pair / 64] ^= 1ULL << pair % 64;
        address_bits |= destinations[i].address;
    }
    uint64_t unmatched = 0;
    for (size_t i = 0; i < used; i++) {
        unmatched |= halves[i];
    }
    return !unmatched && address_bits % ts_item_bytes(TS_PAIRED) == 0;
}

uint64_t ts_phase_words(const ts_phase *phase) {
    uint64_t words = 0;
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        words += (uint64_t)phase->transfers[i].words * phase->transfers[i].destination_count;
    }
    return words * phase->iterations;
}
