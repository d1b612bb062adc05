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

// Appends words to the builder's last stream tile, or starts another, and gives their place. The
// stretch keeps clear of the aperture and of what the loader cannot fill, unless it is too long.
static ts_destination hold_in_stream_tile(const ts_machine *machine, ts_phase_builder *builder,
                                          bool output, uint32_t offset, uint32_t words) {
    uint32_t bytes = words * TS_WORD_BYTES;
    uint32_t count = builder->stream_tiles.count;
    ts_stream_tile *last = count ? &builder->stream_tiles.items[count - 1] : NULL;
    if (!last || last->output != output ||
        last->address + last->bytes + bytes > machine->loadable_end) {
        bool roomy = machine->aperture_end + bytes <= machine->loadable_end;
        last = TS_PUSH(builder->arena, &builder->stream_tiles);
        *last = (ts_stream_tile){output, offset, 0,
                                 roomy ? machine->aperture_end : ts_memory_start(machine)};
        builder->tile_count++;
    }
    last->bytes += bytes;
    return (ts_destination){builder->tile_count - 1, last->address + last->bytes - bytes};
}

static void take_input(const ts_machine *machine, ts_phase_builder *builder) {
    for (uint32_t t = 0; t < builder->transfers.count; t++) {
        ts_transfer *transfer = &builder->transfers.items[t];
        if (transfer->source == TS_HOST) {
            uint32_t *addresses = &builder->source_addresses.items[transfer->first_address];
            ts_destination place =
                hold_in_stream_tile(machine, builder, false, addresses[0], transfer->words);
            transfer->source = place.tile;
            for (uint32_t i = 0; i < transfer->address_count; i++) {
                addresses[i] = place.address;
            }
        }
    }
}

static void take_output(const ts_machine *machine, ts_phase_builder *builder) {
    for (uint32_t t = 0; t < builder->transfers.count; t++) {
        const ts_transfer *transfer = &builder->transfers.items[t];
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            ts_destination *to = &builder->destinations.items[transfer->first_destination + i];
            if (to->tile == TS_HOST) {
                *to = hold_in_stream_tile(machine, builder, true, to->address, transfer->words);
            }
        }
    }
}

static bool names_host(const ts_phase_builder *builder) {
    bool found = false;
    for (uint32_t i = 0; i < builder->transfers.count; i++) {
        found |= builder->transfers.items[i].source == TS_HOST;
    }
    for (uint32_t i = 0; i < builder->destinations.count; i++) {
        found |= builder->destinations.items[i].tile == TS_HOST;
    }
    return found;
}

bool ts_phase_take_host(const ts_machine *machine, ts_phase_builder *builder, uint32_t *failed,
                        ts_error *error) {
    if (!names_host(builder)) {
        return true;
    }
    ts_phase named = ts_phase_end(builder);
    if (!ts_streams_validate(machine, &named, failed, error)) {
        return false;
    }
    take_input(machine, builder);
    take_output(machine, builder);
    return true;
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
        .uses_host = builder->stream_tiles.count > 0,
        .stream_tile_count = builder->stream_tiles.count,
        .stream_tiles = builder->stream_tiles.items,
    };
    for (uint32_t i = 0; i < phase.transfer_count; i++) {
        phase.iterations = TS_MAX(phase.iterations, phase.transfers[i].address_count);
    }
    return phase;
}
