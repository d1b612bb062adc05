#include "sched/analysis/traffic.h"

#include "sched/analysis/obstacles.h"
#include "sched/dependencies.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"

enum {
    WIDE_FAN_OUT = 16,
    FINE_WORDS = 64, // below this, a transfer is over before a route's latency has passed
};

static ts_spread spread_of(ts_arena *arena, ts_keyed *values, uint32_t count) {
    if (count == 0) {
        return (ts_spread){0};
    }
    ts_sort_keyed(arena, values, count);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += values[i].key;
    }
    return (ts_spread){.min = (uint32_t)values[0].key,
                       .median = (uint32_t)values[(count - 1) / 2].key,
                       .max = (uint32_t)values[count - 1].key,
                       .mean = (double)sum / count};
}

static void measure_spreads(ts_arena *arena, const ts_phase *phase, ts_traffic *traffic) {
    ts_keyed *values = TS_NEW(arena, ts_keyed, phase->transfer_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        values[t].key = phase->transfers[t].words;
    }
    traffic->words = spread_of(arena, values, phase->transfer_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        values[t].key = phase->transfers[t].destination_count;
    }
    traffic->fan_out = spread_of(arena, values, phase->transfer_count);
}

const ts_tile_traffic *ts_traffic_by_tile(ts_arena *arena, const ts_machine *machine,
                                          const ts_phase *phase) {
    ts_tile_traffic *tiles = TS_NEW(arena, ts_tile_traffic, phase->tile_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        tiles[transfer->source].sent += transfer->words;
        tiles[transfer->source].read_elements |= ts_source_elements(machine, phase, transfer);
        const ts_destination *destinations = ts_destinations(phase, transfer);
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            ts_tile_traffic *tile = &tiles[destinations[d].tile];
            tile->received += transfer->words;
            tile->written_elements |=
                ts_element_set(machine, destinations[d].address, transfer->words * TS_WORD_BYTES);
        }
    }
    return tiles;
}

static void count_transfer(const ts_machine *machine, const ts_phase *phase,
                           const ts_transfer *transfer, ts_traffic *traffic) {
    uint64_t delivered = (uint64_t)transfer->words * transfer->destination_count;
    traffic->words_sent += transfer->words;
    traffic->words_delivered += delivered;
    traffic->multicasts += transfer->destination_count > 1;
    traffic->moving += ts_transfer_moves(phase, transfer);
    traffic->paired += transfer->width == TS_PAIRED;
    if (machine->chips.count && !phase->unpairable && !ts_obstacles_of(machine, phase, transfer)) {
        traffic->pairable++;
        traffic->pairable_words += delivered;
    }
    ts_elements conflicts = ts_source_elements(machine, phase, transfer) &
                            traffic->tiles[transfer->source].written_elements;
    const ts_destination *destinations = ts_destinations(phase, transfer);
    for (uint32_t d = 0; d < transfer->destination_count; d++) {
        traffic->loopbacks += destinations[d].tile == transfer->source;
        conflicts |=
            ts_element_set(machine, destinations[d].address, transfer->words * TS_WORD_BYTES) &
            traffic->tiles[destinations[d].tile].read_elements;
    }
    traffic->conflict_transfers += conflicts != 0 && machine->elements_conflict;
}

static void count_tiles(const ts_machine *machine, ts_traffic *traffic) {
    uint64_t most_sent = 0;
    uint64_t most_received = 0;
    for (uint32_t t = 0; t < traffic->tile_count; t++) {
        const ts_tile_traffic *tile = &traffic->tiles[t];
        traffic->senders += tile->sent > 0;
        traffic->receivers += tile->received > 0;
        if (tile->sent > most_sent) {
            most_sent = tile->sent;
            traffic->busiest_sender = t;
        }
        if (tile->received > most_received) {
            most_received = tile->received;
            traffic->busiest_receiver = t;
        }
        ts_elements shared =
            machine->elements_conflict ? tile->read_elements & tile->written_elements : 0;
        traffic->conflict_tiles += shared != 0;
        traffic->conflict_elements += (uint32_t)__builtin_popcountll(shared);
    }
}

// The kind that delivers three quarters of the words names the phase.
static const char *label_of(const ts_phase *phase, const ts_traffic *traffic) {
    if (traffic->transfers == 0) {
        return "empty";
    }
    uint64_t multicast = 0;
    uint64_t wide = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        uint32_t fan_out = phase->transfers[t].destination_count;
        uint64_t delivered = (uint64_t)phase->transfers[t].words * fan_out;
        multicast += fan_out > 1 ? delivered : 0;
        wide += fan_out >= WIDE_FAN_OUT ? delivered : 0;
    }
    bool fine = traffic->words.median < FINE_WORDS;
    if (4 * multicast <= traffic->words_delivered) {
        return fine ? "fine-grained unicast" : "bulk unicast";
    }
    if (4 * multicast < 3 * traffic->words_delivered) {
        return fine ? "fine-grained unicast and multicast" : "unicast and multicast";
    }
    if (2 * wide >= multicast) {
        return fine ? "fine-grained wide multicast" : "wide multicast";
    }
    return fine ? "fine-grained narrow multicast" : "narrow multicast";
}

ts_traffic ts_traffic_describe(ts_arena *arena, const ts_machine *machine, const ts_phase *phase) {
    ts_traffic traffic = {
        .phase = phase->number,
        .tile_count = ts_real_tile_count(phase),
        .iterations = phase->iterations,
        .transfers = phase->transfer_count,
        .destinations = phase->destination_count,
        .tiles = ts_traffic_by_tile(arena, machine, phase),
        .busiest_sender = TS_NONE,
        .busiest_receiver = TS_NONE,
    };
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        count_transfer(machine, phase, &phase->transfers[t], &traffic);
    }
    count_tiles(machine, &traffic);
    ts_arena *scratch = ts_arena_child(arena);
    measure_spreads(scratch, phase, &traffic);
    traffic.dependency_depth = ts_dependencies_find(scratch, machine, phase).longest_chain;
    ts_arena_free(scratch);
    traffic.label = label_of(phase, &traffic);
    return traffic;
}

void ts_traffic_add_blocks(const ts_phase *phase, uint32_t block, uint64_t runs, uint64_t *words) {
    uint32_t tiles = ts_real_tile_count(phase);
    size_t side = (tiles + block - 1) / block;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        const ts_destination *to = ts_destinations(phase, transfer);
        for (uint32_t d = 0; d < transfer->destination_count && transfer->source < tiles; d++) {
            if (to[d].tile < tiles) {
                words[transfer->source / block * side + to[d].tile / block] +=
                    runs * transfer->words;
            }
        }
    }
}

void ts_traffic_add_matrix(const ts_phase *phase, uint64_t *words) {
    ts_traffic_add_blocks(phase, 1, 1, words);
}
