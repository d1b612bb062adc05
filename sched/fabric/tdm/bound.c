// The lower bound on a TDM machine: on the period for a problem, and on the cycles for a capture.
#include "sched/fabric/tdm/load.h"
#include "sched/fabric/tdm/scheduler.h"
#include "sched/meaning/meaning.h"
#include "sim/base/limits.h"
#include "sim/base/search.h"
#include "sim/base/sort.h"

typedef struct {
    ts_arena *arena;
    const ts_phase *phase;
    ts_tdm_network network;
    TS_VECTOR(ts_tdm_flow) flows;
} finder;

// A destination that cannot be reached is the scheduler's or the simulator's to report.
static void add_flow(finder *self, uint32_t source, uint32_t tile, uint64_t phits) {
    if (ts_tdm_hops(&self->network, source, tile) != TS_NONE) {
        *TS_PUSH(self->arena, &self->flows) = (ts_tdm_flow){source, tile, phits};
    }
}

static void merge_flows(finder *self) {
    uint32_t count = self->flows.count;
    const ts_tdm_flow *all = TS_COPY(self->arena, ts_tdm_flow, self->flows.items, count);
    ts_keyed *order = TS_NEW_RAW(self->arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){ts_tdm_pair(all[i].source, all[i].tile), i};
    }
    ts_sort_keyed(self->arena, order, count);
    self->flows.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && order[i].key == order[i - 1].key) {
            self->flows.items[self->flows.count - 1].phits += all[order[i].index].phits;
        } else {
            self->flows.items[self->flows.count++] = all[order[i].index];
        }
    }
}

// The load of sending each transfer from its source to each of its receivers, as the policies do.
static ts_tdm_load load_as_written(finder *self) {
    const ts_phase *phase = self->phase;
    const ts_machine *machine = self->network.machine;
    bool is_problem = ts_is_tdm_problem(phase);
    uint32_t unit = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint32_t phits = ts_tdm_packet_phits(machine, phase, t);
        uint64_t held = is_problem ? (uint64_t)phase->channels->items[t].bandwidth * phits
                                   : transfer->words +
                                         (uint64_t)machine->tdm.header_phits *
                                             ts_tdm_packets_for(machine, phase, t, transfer->words);
        unit = ts_tdm_gcd(unit, phits);
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            add_flow(self, transfer->source, ts_destinations(phase, transfer)[i].tile, held);
        }
    }
    merge_flows(self);
    ts_tdm_traffic traffic = {&self->network, self->flows.items, self->flows.count,
                              is_problem ? TS_MAX(unit, 1) : 1, !is_problem};
    ts_tdm_load load = ts_tdm_load_of(self->arena, &traffic);
    ts_tdm_raise_load(self->arena, &traffic, &load);
    for (uint32_t t = 0; phase->earliest && t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint64_t end = phase->earliest[t] +
                       (uint64_t)transfer->words * transfer->destination_count +
                       machine->tdm.router_depth;
        if (end > load.slots) {
            load = (ts_tdm_load){end, transfer->source, "has a transfer that starts late",
                                 load.port_slots};
        }
    }
    return load;
}

// Words that must end on a tile, and lay on another before the phase.
typedef struct {
    uint32_t origin, first_word, words, tile;
} journey;

typedef TS_VECTOR(journey) journeys;

static void add_journeys(finder *self, const ts_meaning *meaning, uint32_t transfer,
                         const ts_delivery *delivery, journeys *list) {
    const ts_phase *phase = self->phase;
    const ts_origin_run *runs = meaning->runs;
    uint32_t tile = phase->destinations[delivery->destination].tile;
    uint32_t end = delivery->offset + delivery->words;
    uint32_t i = 0;
    TS_FIRST_WHERE(i, meaning->first_run[transfer], meaning->first_run[transfer + 1],
                   runs[i].offset + runs[i].words > delivery->offset);
    for (; i < meaning->first_run[transfer + 1] && runs[i].offset < end; i++) {
        if (runs[i].root != TS_NONE && ts_origin_tile(phase, &runs[i]) != tile) {
            uint32_t first = TS_MAX(runs[i].offset, delivery->offset);
            *TS_PUSH(self->arena, list) = (journey){
                ts_origin_tile(phase, &runs[i]),
                ts_origin_address(phase, &runs[i], 0) / TS_WORD_BYTES + (first - runs[i].offset),
                TS_MIN(runs[i].offset + runs[i].words, end) - first, tile};
        }
    }
}

// Rows may relay a word from one receiver to the next, so each word counts on its way to only one
// of them. Every copy still passes an ejection port.
static ts_tdm_load load_as_meant(finder *self) {
    const ts_machine *machine = self->network.machine;
    uint32_t phits = machine->tdm.packet_phits;
    uint32_t packet_words = phits - machine->tdm.header_phits;
    ts_meaning meaning = ts_meaning_find(self->arena, machine, self->phase);
    journeys all = {0};
    for (uint32_t t = 0; t < self->phase->transfer_count; t++) {
        for (uint32_t i = meaning.first_delivery[t]; i < meaning.first_delivery[t + 1]; i++) {
            add_journeys(self, &meaning, t, &meaning.deliveries[i], &all);
        }
    }
    ts_keyed *order = TS_NEW_RAW(self->arena, ts_keyed, all.count);
    for (uint32_t i = 0; i < all.count; i++) {
        order[i] = (ts_keyed){(uint64_t)all.items[i].origin << 32 | all.items[i].first_word, i};
    }
    ts_sort_keyed(self->arena, order, all.count);
    uint64_t *received = TS_NEW(self->arena, uint64_t, machine->tile_count);
    uint64_t counted = 0;
    self->flows.count = 0;
    for (uint32_t i = 0; i < all.count; i++) {
        const journey *words = &all.items[order[i].index];
        uint64_t end = order[i].key + words->words;
        received[words->tile] += words->words;
        if (end > counted) {
            add_flow(self, words->origin, words->tile, end - TS_MAX(counted, order[i].key));
            counted = end;
        }
    }
    merge_flows(self);
    for (uint32_t i = 0; i < self->flows.count; i++) {
        self->flows.items[i].phits = self->flows.items[i].phits * phits / packet_words;
    }
    ts_tdm_traffic traffic = {&self->network, self->flows.items, self->flows.count, 1, true};
    ts_tdm_load load = ts_tdm_load_of(self->arena, &traffic);
    for (uint32_t tile = 0; tile < machine->tile_count; tile++) {
        uint64_t held = received[tile] * phits / packet_words;
        load.port_slots = TS_MAX(load.port_slots, held);
        if (held && held + machine->tdm.router_depth > load.slots) {
            load = (ts_tdm_load){held + machine->tdm.router_depth, tile, "has the most to receive",
                                 load.port_slots};
        }
    }
    return load;
}

ts_bound ts_tdm_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      ts_widths widths) {
    (void)widths;
    ts_arena *scratch = ts_arena_child(arena);
    finder self = {
        .arena = scratch, .phase = phase, .network = ts_tdm_network_new(scratch, machine)};
    ts_tdm_load written = load_as_written(&self);
    ts_tdm_load meant = ts_is_tdm_problem(phase) ? written : load_as_meant(&self);
    ts_arena_free(scratch);
    return (ts_bound){
        .cycles = (uint32_t)TS_MIN(meant.slots, TS_MAX_CYCLES),
        .tile = meant.tile,
        .reason = meant.reason,
        .endpoint_items = (uint32_t)TS_MIN(meant.port_slots, TS_MAX_CYCLES),
        .without_waste = {(uint32_t)TS_MIN(written.slots, TS_MAX_CYCLES), written.tile,
                          written.reason},
    };
}
