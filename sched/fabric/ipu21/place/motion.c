#include "sched/fabric/ipu21/place/motion.h"

#include "sim/base/sort.h"
#include "sim/base/vector.h"

enum {
    TILE_SHIFT = 48
};

static uint32_t shift_in(const ts_phase *phase, const ts_transfer *transfer, uint32_t iteration) {
    return ts_source_address(phase, transfer, iteration) - ts_source_address(phase, transfer, 0);
}

static bool move_together(const ts_phase *phase, uint32_t a, uint32_t b) {
    for (uint32_t i = 1; i < phase->iterations; i++) {
        if (shift_in(phase, &phase->transfers[a], i) != shift_in(phase, &phase->transfers[b], i)) {
            return false;
        }
    }
    return true;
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
    ts_base base = {t, 0};
    for (uint32_t i = 1; i < phase->iterations; i++) {
        if (ts_source_address(phase, transfer, i) <
            ts_source_address(phase, transfer, base.iteration)) {
            base.iteration = i;
        }
    }
    return base;
}

ts_motions ts_motions_find(ts_arena *arena, const ts_phase *phase) {
    uint8_t *motions = TS_NEW(arena, uint8_t, phase->transfer_count);
    ts_base *bases = TS_NEW_RAW(arena, ts_base, phase->tile_count);
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        bases[tile] = (ts_base){TS_NONE, 0};
    }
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
    for (uint32_t i = 0; i < moving.count; i++) {
        uint32_t t = moving.items[i].index;
        bool rides = move_together(phase, t, bases[phase->transfers[t].source].transfer);
        motions[t] = rides ? TS_RIDING : TS_PATCHED;
    }
    ts_arena_free(scratch);
    return (ts_motions){motions, bases};
}
