#include "sched/fabric/ipu21/place/motion.h"

#include "sim/base/sort.h"
#include "sim/base/vector.h"

enum {
    TILE_SHIFT = 48
};

static uint32_t shift_in(const ts_phase *phase, const ts_transfer *transfer, uint32_t iteration) {
    return ts_source_address(phase, transfer, iteration) - ts_source_address(phase, transfer, 0);
}

static bool rides_on(ts_base base, const ts_phase *phase, const ts_transfer *transfer) {
    for (uint32_t i = 1; i < phase->iterations && base.addresses; i++) {
        if (shift_in(phase, transfer, i) != base.addresses[i] - base.addresses[0]) {
            return false;
        }
    }
    return base.addresses != NULL;
}

// Equal for sources of one tile that move together.
static uint64_t motion_key(const ts_phase *phase, const ts_transfer *transfer) {
    uint64_t hash = 0;
    for (uint32_t i = 1; i < phase->iterations; i++) {
        hash = (hash ^ hash >> 29 ^ shift_in(phase, transfer, i)) * 0x9e3779b97f4a7c15U;
    }
    return (uint64_t)transfer->source << TILE_SHIFT | hash >> (64 - TILE_SHIFT);
}

// A base cannot be negative, so it is zero where the source is lowest.
static ts_base base_under(const ts_phase *phase, uint32_t t) {
    const ts_transfer *transfer = &phase->transfers[t];
    ts_base base = {&phase->source_addresses[transfer->first_address], 0};
    for (uint32_t i = 1; i < phase->iterations; i++) {
        if (ts_source_address(phase, transfer, i) <
            ts_source_address(phase, transfer, base.iteration)) {
            base.iteration = i;
        }
    }
    return base;
}

// Each tile's base follows the largest group of its sources that move together.
static const ts_base *choose_bases(ts_arena *arena, const ts_phase *phase) {
    ts_base *bases = TS_NEW(arena, ts_base, phase->tile_count);
    ts_arena *scratch = ts_arena_child(arena);
    TS_VECTOR(ts_keyed) moving = {0};
    for (uint32_t t = 0; t < phase->transfer_count && phase->iterations > 1; t++) {
        if (ts_transfer_moves(phase, &phase->transfers[t])) {
            *TS_PUSH(scratch, &moving) = (ts_keyed){motion_key(phase, &phase->transfers[t]), t};
        }
    }
    ts_sort_keyed(scratch, moving.items, moving.count);

    uint32_t *riders = TS_NEW(scratch, uint32_t, phase->tile_count);
    for (uint32_t first = 0, end = 0; first < moving.count; first = end) {
        while (end < moving.count && moving.items[end].key == moving.items[first].key) {
            end++;
        }
        uint32_t tile = (uint32_t)(moving.items[first].key >> TILE_SHIFT);
        if (end - first > riders[tile]) {
            riders[tile] = end - first;
            bases[tile] = base_under(phase, moving.items[first].index);
        }
    }
    ts_arena_free(scratch);
    return bases;
}

ts_motions ts_motions_find(ts_arena *arena, const ts_form *form) {
    const ts_phase *phase = &form->phase;
    uint8_t *of_transfer = TS_NEW(arena, uint8_t, phase->transfer_count);
    ts_motions motions = {of_transfer, choose_bases(arena, form->original), false};
    for (uint32_t t = 0; t < phase->transfer_count && phase->iterations > 1; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        if (ts_transfer_moves(phase, transfer)) {
            bool rides = rides_on(motions.bases[transfer->source], phase, transfer);
            of_transfer[t] = rides ? TS_RIDING : TS_PATCHED;
            motions.any_patched |= !rides;
        }
    }
    return motions;
}
