#include "sim/capture/cut.h"

#include "sim/capture/builder.h"

typedef struct {
    const ts_phase *phase;
    const ts_selection *tiles;
    bool within;
} cut;

static bool keeps_destination(const cut *by, const ts_transfer *transfer, uint32_t tile) {
    bool sends = ts_selection_has(by->tiles, transfer->source);
    bool receives = ts_selection_has(by->tiles, tile);
    if (by->within) {
        return sends && receives;
    }
    // A paired transfer needs both tiles of a pair.
    return sends || receives ||
           (transfer->width == TS_PAIRED && ts_selection_has(by->tiles, ts_partner(tile)));
}

static bool keeps_transfer(const cut *by, const ts_transfer *transfer) {
    const ts_destination *destinations = ts_destinations(by->phase, transfer);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        uint32_t tile = destinations[i].tile;
        if ((tile != transfer->source || transfer->destination_count == 1) &&
            keeps_destination(by, transfer, tile)) {
            return true;
        }
    }
    return false;
}

static bool keeps_iterations(const cut *by) {
    for (uint32_t i = 0; i < by->phase->transfer_count; i++) {
        const ts_transfer *transfer = &by->phase->transfers[i];
        if (transfer->address_count == by->phase->iterations && keeps_transfer(by, transfer)) {
            return true;
        }
    }
    return false;
}

static void copy_transfer(const cut *by, const ts_transfer *transfer, uint32_t address_count,
                          ts_phase_builder *builder) {
    ts_phase_add_transfer(builder, transfer->source, transfer->words, transfer->width);
    for (uint32_t i = 0; i < address_count; i++) {
        ts_phase_add_source_address(builder, ts_source_address(by->phase, transfer, i));
    }
    const ts_destination *destinations = ts_destinations(by->phase, transfer);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        if (keeps_destination(by, transfer, destinations[i].tile)) {
            ts_phase_add_destination(builder, destinations[i].tile, destinations[i].address);
        }
    }
}

ts_phase ts_phase_cut(ts_arena *arena, const ts_phase *phase, const ts_selection *tiles,
                      bool within) {
    cut by = {phase, tiles, within};
    ts_phase_builder builder = ts_phase_begin(arena, phase->number, phase->tile_count);
    // Where every list of addresses is cut away, a fixed source states the iterations, so that the
    // phase still fits its rows.
    bool stated = keeps_iterations(&by);
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        const ts_transfer *transfer = &phase->transfers[i];
        if (keeps_transfer(&by, transfer)) {
            copy_transfer(&by, transfer, stated ? transfer->address_count : phase->iterations,
                          &builder);
            stated = true;
        }
    }
    ts_phase result = ts_phase_end(&builder);
    result.tile_count_inferred = phase->tile_count_inferred;
    result.unpairable = phase->unpairable;
    return result;
}
