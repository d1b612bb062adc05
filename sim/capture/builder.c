#include "sim/capture/builder.h"

#include <assert.h>

ts_phase_builder ts_phase_begin(ts_arena *arena, uint32_t number, uint32_t tile_count) {
    return (ts_phase_builder){.arena = arena, .number = number, .tile_count = tile_count};
}

void ts_phase_add_transfer(ts_phase_builder *builder, uint32_t source, uint32_t words,
                           ts_width width) {
    *TS_PUSH(builder->arena, &builder->transfers) = (ts_transfer){
        .source = source,
        .words = words,
        .width = width,
        .first_address = builder->source_addresses.count,
        .first_destination = builder->destinations.count,
    };
}

static ts_transfer *last_transfer(const ts_phase_builder *builder) {
    assert(builder->transfers.count > 0);
    return &builder->transfers.items[builder->transfers.count - 1];
}

void ts_phase_add_source_address(ts_phase_builder *builder, uint32_t address) {
    *TS_PUSH(builder->arena, &builder->source_addresses) = address;
    last_transfer(builder)->address_count++;
}

void ts_phase_add_destination(ts_phase_builder *builder, uint32_t tile, uint32_t address) {
    *TS_PUSH(builder->arena, &builder->destinations) = (ts_destination){tile, address};
    last_transfer(builder)->destination_count++;
}

void ts_phase_add_unicast(ts_phase_builder *builder, uint32_t source, uint32_t source_address,
                          uint32_t words, uint32_t tile, uint32_t address) {
    ts_phase_add_transfer(builder, source, words, TS_ORDINARY);
    ts_phase_add_source_address(builder, source_address);
    ts_phase_add_destination(builder, tile, address);
}

ts_phase ts_phase_end(const ts_phase_builder *builder) {
    ts_phase phase = {
        .number = builder->number,
        .tile_count = builder->tile_count,
        .iterations = 1,
        .transfer_count = builder->transfers.count,
        .destination_count = builder->destinations.count,
        .address_count = builder->source_addresses.count,
        .transfers = builder->transfers.items,
        .destinations = builder->destinations.items,
        .source_addresses = builder->source_addresses.items,
    };
    for (uint32_t i = 0; i < phase.transfer_count; i++) {
        phase.iterations = TS_MAX(phase.iterations, phase.transfers[i].address_count);
    }
    return phase;
}
