#include "sim/capture/traffic/buffers.h"

#include "sim/capture/builder.h"

typedef struct {
    uint32_t sent_bytes, received_bytes;
    uint32_t next_source, next_destination; // 0 until the tile's buffers are placed
} tile_buffers;

struct ts_buffer_layout {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_flows *traffic;
    tile_buffers *tiles; // all zero between phases
};

static uint32_t lowest_address(const ts_machine *machine) {
    return TS_MAX(ts_memory_start(machine), machine->aperture_end);
}

uint32_t ts_buffer_words(const ts_machine *machine) {
    return (machine->loadable_end - lowest_address(machine)) / TS_WORD_BYTES;
}

uint32_t ts_spaced_buffer_words(const ts_machine *machine) {
    uint32_t shift = TS_MAX(machine->regions[0].element_shift, machine->regions[1].element_shift);
    uint32_t gap = machine->elements_conflict ? (1U << shift) / TS_WORD_BYTES : 0;
    // With huge elements, the gap would cost more phases than it saves in conflicts.
    return ts_buffer_words(machine) - TS_MIN(gap, ts_buffer_words(machine) / 2);
}

ts_buffer_layout *ts_buffer_layout_new(ts_arena *arena, const ts_machine *machine,
                                       const ts_flows *traffic) {
    ts_buffer_layout *layout = TS_NEW(arena, ts_buffer_layout, 1);
    *layout = (ts_buffer_layout){arena, machine, traffic,
                                 TS_NEW(arena, tile_buffers, traffic->tile_count)};
    return layout;
}

// Puts two blocks one after the other from `start` on, the second in elements of its own if
// `spaced`. Returns whether they fit.
static bool place_blocks(const ts_machine *machine, uint32_t start, bool spaced,
                         uint32_t first_bytes, uint32_t second_bytes, uint32_t *first,
                         uint32_t *second) {
    *first = start;
    *second = start + first_bytes;
    if (spaced && first_bytes && second_bytes && *second < machine->loadable_end) {
        *second = ts_element_start(machine, ts_element(machine, *second - 1) + 1);
    }
    return *second + second_bytes <= machine->loadable_end;
}

// Region 1 comes first, which leaves region 0 to the rows. Sends and receives share an element only
// if nothing else fits.
static void place_tile(const ts_machine *machine, tile_buffers *tile) {
    if (tile->next_source) {
        return;
    }
    uint32_t low = lowest_address(machine);
    uint32_t sent = tile->sent_bytes;
    uint32_t received = tile->received_bytes;
    uint32_t *source = &tile->next_source;
    uint32_t *destination = &tile->next_destination;
    bool spaced = machine->elements_conflict;
    if (!place_blocks(machine, machine->regions[1].start, spaced, sent, received, source,
                      destination) &&
        !place_blocks(machine, low, spaced, sent, received, source, destination) &&
        !place_blocks(machine, low, spaced, received, sent, destination, source)) {
        place_blocks(machine, low, false, sent, received, source, destination);
    }
}

static void add_hints(const ts_buffer_layout *layout, const ts_flow *flows, ts_phase *phase) {
    if (layout->traffic->has_starts) {
        uint32_t *earliest = TS_NEW_RAW(layout->arena, uint32_t, phase->transfer_count);
        for (uint32_t i = 0; i < phase->transfer_count; i++) {
            earliest[i] = flows[i].start;
        }
        phase->earliest = earliest;
    }
    if (layout->traffic->has_packets) {
        ts_packet_hint *packets = TS_NEW_RAW(layout->arena, ts_packet_hint, phase->transfer_count);
        for (uint32_t i = 0; i < phase->transfer_count; i++) {
            packets[i] = flows[i].packet;
        }
        phase->packets = packets;
    }
}

ts_phase ts_buffer_layout_phase(ts_buffer_layout *layout, uint32_t number, const ts_flow *flows,
                                uint32_t count) {
    tile_buffers *tiles = layout->tiles;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bytes = (uint32_t)flows[i].words * TS_WORD_BYTES;
        tiles[flows[i].source].sent_bytes += bytes;
        tiles[flows[i].destination].received_bytes += bytes;
    }
    ts_phase_builder builder = ts_phase_begin(layout->arena, number, layout->traffic->tile_count);
    TS_RESERVE(layout->arena, &builder.transfers, count);
    TS_RESERVE(layout->arena, &builder.destinations, count);
    TS_RESERVE(layout->arena, &builder.source_addresses, count);
    for (uint32_t i = 0; i < count; i++) {
        tile_buffers *from = &tiles[flows[i].source];
        tile_buffers *to = &tiles[flows[i].destination];
        place_tile(layout->machine, from);
        place_tile(layout->machine, to);
        uint32_t words = (uint32_t)flows[i].words;
        ts_phase_add_unicast(&builder, flows[i].source, from->next_source, words,
                             flows[i].destination, to->next_destination);
        from->next_source += words * TS_WORD_BYTES;
        to->next_destination += words * TS_WORD_BYTES;
    }
    for (uint32_t i = 0; i < count; i++) {
        tiles[flows[i].source] = tiles[flows[i].destination] = (tile_buffers){0};
    }
    ts_phase phase = ts_phase_end(&builder);
    phase.tile_count_inferred = layout->traffic->tile_count_inferred;
    add_hints(layout, flows, &phase);
    return phase;
}
