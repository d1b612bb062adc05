#include "sched/run/advise/hint.h"

#include "sim/base/vector.h"

enum {
    ROUTE_CYCLES = 100, // about what a phase takes on an IPU21 beyond its busiest tile's items
    NEAR_HOPS = 2,      // traffic that goes no further on average is placed well enough
};

// In words, of which a paired one counts half.
typedef struct {
    double sent, sent_if_paired;
    double received, multicast, unicast;
    double read[TS_MAX_ELEMENTS], written[TS_MAX_ELEMENTS]; // by the element of the first word
    uint32_t named; // one more than the last transfer that it was seen to receive
} tile_load;

static void add_transfer(const ts_machine *machine, const ts_phase *phase, uint32_t t,
                         tile_load *tiles) {
    const ts_transfer *transfer = &phase->transfers[t];
    const ts_destination *to = ts_destinations(phase, transfer);
    bool can_pair = ts_source_can_pair(phase, transfer);
    double whole = transfer->words;
    double least = can_pair ? whole / 2 : whole;
    double sent = 0;
    for (uint32_t d = 0; d < transfer->destination_count; d++) {
        tiles[to[d].tile].named = t + 1;
    }
    for (uint32_t d = 0; d < transfer->destination_count; d++) {
        tile_load *tile = &tiles[to[d].tile];
        double items = tiles[ts_partner(to[d].tile)].named == t + 1 ? least : whole;
        sent = TS_MAX(sent, items);
        tile->received += items;
        tile->written[ts_element(machine, to[d].address)] += items;
        *(transfer->destination_count > 1 ? &tile->multicast : &tile->unicast) += least;
    }
    tile_load *sender = &tiles[transfer->source];
    sender->sent += sent;
    sender->sent_if_paired += least;
    sender->read[ts_element(machine, ts_source_address(phase, transfer, 0))] += sent;
}

static bool pairs_may_help(ts_arena *arena, const ts_machine *machine, const ts_phase *phase) {
    tile_load *tiles = TS_NEW(arena, tile_load, phase->tile_count + 1);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        add_transfer(machine, phase, t, tiles);
    }
    double now = 0;
    double hoped = 0;
    double lanes = 0;
    double muxes = 0;
    for (const tile_load *tile = tiles; tile < tiles + phase->tile_count; tile++) {
        now = TS_MAX(now, TS_MAX(tile->sent, tile->received));
        for (uint32_t e = 0; e < machine->element_count && machine->elements_conflict; e++) {
            now = TS_MAX(now, tile->read[e] + tile->written[e]);
        }
        hoped = TS_MAX(hoped, TS_MAX(tile->sent_if_paired, tile->multicast + tile->unicast));
        // A paired send takes two lanes, and a paired unicast two muxes.
        double both = phase->unpairable ? 1 : 2;
        lanes += both * tile->sent_if_paired;
        muxes += tile->multicast + both * tile->unicast;
    }
    hoped = TS_MAX(hoped, TS_MAX(lanes, muxes) / phase->tile_count);
    return hoped + ROUTE_CYCLES < 0.9 * (now + ROUTE_CYCLES);
}

// No placement helps where most tiles talk to most others alike.
static bool nearness_may_help(ts_arena *arena, const ts_machine *machine, const ts_phase *phase) {
    double words = 0;
    double word_hops = 0;
    double squares = 0;
    double *sent = TS_NEW(arena, double, phase->tile_count);
    for (const ts_transfer *transfer = phase->transfers;
         transfer < phase->transfers + phase->transfer_count; transfer++) {
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            uint32_t tile = ts_destinations(phase, transfer)[d].tile;
            words += transfer->words;
            squares += (double)transfer->words * transfer->words;
            sent[transfer->source] += transfer->words;
            word_hops +=
                (double)transfer->words * ts_grid_hops(&machine->grid, transfer->source, tile);
        }
    }
    double sent_squares = 0;
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        sent_squares += sent[tile] * sent[tile];
    }
    // The quotient is the number of transfers among which a typical tile's words are spread.
    return word_hops > NEAR_HOPS * words && sent_squares / squares < phase->tile_count / 2.0;
}

bool ts_advice_may_help(ts_arena *arena, const ts_machine *machine, const ts_phase *phase) {
    if (ts_phase_fabric(machine, phase) == TS_FABRIC_CHIPS || phase->recording || phase->channels ||
        phase->transfer_count == 0) {
        return false;
    }
    ts_arena *scratch = ts_arena_child(arena);
    bool helps = machine->fabric == TS_FABRIC_IPU21 ? pairs_may_help(scratch, machine, phase)
                                                    : nearness_may_help(scratch, machine, phase);
    ts_arena_free(scratch);
    return helps;
}
