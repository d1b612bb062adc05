// The built-in orders. All but the default sort each tile's pieces, among those that are equally
// far along a chain of dependencies and have the same start.
#include "sched/fabric/packet/parts.h"
#include "sim/base/sort.h"

#include <string.h>

// A piece of lower rank goes first. `other` is the tile at the far end from the one that issues it.
typedef uint32_t ranking(const ts_machine *machine, uint32_t issuer, uint32_t other);

// Each tile starts with the tile after itself, so that they do not all start with the same one.
static uint32_t rank_by_rotation(const ts_machine *machine, uint32_t issuer, uint32_t other) {
    return (other + machine->tile_count - issuer - 1) % machine->tile_count;
}

static uint32_t rank_by_distance(const ts_machine *machine, uint32_t issuer, uint32_t other) {
    return TS_TILE_LIMIT - ts_grid_hops(&machine->grid, issuer, other);
}

// X(name, ranking). balanced-N also cuts transfers, and sends N words of each in turn. `best`
// chooses among the others.
#define POLICIES(X)                       \
    X("automatic", NULL)                  \
    X("rotated", rank_by_rotation)        \
    X("farthest-first", rank_by_distance) \
    X("balanced-", rank_by_rotation)      \
    X("best", NULL)

#define X(name, function) name,
const char *const ts_packet_policies[] = {POLICIES(X) NULL};
#undef X

static ranking *ranking_of(const ts_policy *policy) {
#define X(name, function) function,
    static ranking *const rankings[] = {POLICIES(X) NULL};
#undef X
    uint32_t i = 0;
    while (ts_packet_policies[i] &&
           strncmp(policy->name, ts_packet_policies[i], strlen(ts_packet_policies[i])) != 0) {
        i++;
    }
    return rankings[i];
}

// Sorts by the keys in `order`, whose indices it fills in.
static void sort_pieces(ts_arena *arena, ts_piece_list *pieces, ts_keyed *order) {
    ts_arena *scratch = ts_arena_child(arena);
    const ts_piece *old = TS_COPY(scratch, ts_piece, pieces->items, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        order[i].index = i;
    }
    ts_sort_keyed(scratch, order, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        pieces->items[i] = old[order[i].index];
    }
    ts_arena_free(scratch);
}

// `depth` is by transfer, or NULL to sort by start alone.
static void sort_by_depth_and_start(ts_arena *arena, ts_piece_list *pieces, const uint32_t *depth) {
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        const ts_piece *piece = &pieces->items[i];
        order[i].key = (depth ? (uint64_t)depth[piece->transfer] << 32 : 0) | piece->start;
    }
    sort_pieces(arena, pieces, order);
}

void ts_sort_by_start(ts_arena *arena, ts_piece_list *pieces) {
    sort_by_depth_and_start(arena, pieces, NULL);
}

// A transfer stays whole if a trace or a list gave its form, or if it may overwrite its own source.
static bool may_be_cut(const ts_machine *machine, const ts_phase *phase, uint32_t index) {
    const ts_transfer *transfer = &phase->transfers[index];
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        if (ts_destinations(phase, transfer)[i].tile == transfer->source) {
            return false;
        }
    }
    return !ts_recorded(machine, phase, index) && !(phase->packets && phase->packets[index].flits);
}

// Into a piece for each receiver and wave. `receivers` counts from 0.
static void cut(ts_arena *arena, const ts_phase *phase, ts_piece whole, uint32_t wave_words,
                const uint32_t *receivers, ts_piece_list *pieces) {
    uint32_t count = phase->transfers[whole.transfer].destination_count;
    ts_piece piece = whole;
    for (; piece.offset < whole.words; piece.offset += piece.words) {
        piece.words = TS_MIN(whole.words - piece.offset, wave_words ? wave_words : whole.words);
        for (uint32_t i = 0; i < count; i++) {
            piece.receiver_count = count > 1;
            piece.receivers = count > 1 ? &receivers[i] : NULL;
            *TS_PUSH(arena, pieces) = piece;
        }
    }
}

// In a trace, the cores keep their times of issue on each NoC, and fill them in the new order.
static void deal_out_times(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           ts_piece_list *pieces) {
    ts_keyed *turns = TS_NEW_RAW(arena, ts_keyed, pieces->count);
    ts_keyed *times = TS_NEW_RAW(arena, ts_keyed, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        uint32_t transfer = pieces->items[i].transfer;
        uint64_t queue =
            2 * ts_issuer(machine, phase, transfer) + phase->recording->transfers[transfer].plane;
        turns[i] = (ts_keyed){queue, i};
        times[i] = (ts_keyed){queue << 32 | pieces->items[i].start, i};
    }
    ts_sort_keyed(arena, turns, pieces->count);
    ts_sort_keyed(arena, times, pieces->count);
    for (uint32_t i = 0; i < pieces->count; i++) {
        pieces->items[turns[i].index].start = (uint32_t)times[i].key;
    }
}

static ts_piece_list order_by(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                              ranking *rank, uint32_t wave_words) {
    uint32_t *receivers = TS_NEW_RAW(arena, uint32_t, phase->tile_count);
    for (uint32_t i = 0; i < phase->tile_count; i++) {
        receivers[i] = i;
    }
    ts_piece_list pieces = {0};
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        ts_piece whole = {.transfer = i,
                          .words = phase->transfers[i].words,
                          .start = phase->earliest ? phase->earliest[i] : 0};
        if (rank && may_be_cut(machine, phase, i)) {
            cut(arena, phase, whole, wave_words, receivers, &pieces);
        } else {
            *TS_PUSH(arena, &pieces) = whole;
        }
    }
    if (!rank) {
        return pieces;
    }
    ts_arena *scratch = ts_arena_child(arena);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++) {
        const ts_piece *piece = &pieces.items[i];
        uint32_t issuer = ts_issuer(machine, phase, piece->transfer);
        uint32_t source = ts_piece_source(phase, piece);
        uint32_t other = source == issuer ? ts_piece_destination(phase, piece, 0).tile : source;
        order[i].key = (uint64_t)piece->offset << 32 | rank(machine, issuer, other);
    }
    sort_pieces(scratch, &pieces, order);
    if (phase->recording && machine->packet.is_wormhole) {
        deal_out_times(scratch, machine, phase, &pieces);
    }
    sort_by_depth_and_start(scratch, &pieces, ts_dependencies_find(scratch, machine, phase).depth);
    ts_arena_free(scratch);
    return pieces;
}

// The estimate is rough, so the phase's own order stays unless another looks clearly shorter.
static ts_piece_list best_order(ts_arena *arena, const ts_machine *machine, const ts_phase *phase) {
    uint32_t wave = 4 * machine->packet.packet_flits * ts_flit_words(&machine->packet);
    const struct {
        ranking *rank;
        uint32_t wave_words;
    } orders[] = {
        {NULL, 0}, {rank_by_rotation, 0}, {rank_by_distance, 0}, {rank_by_rotation, wave}};
    size_t best = 0;
    uint64_t to_beat = UINT64_MAX;
    for (size_t i = 0; i < TS_COUNT(orders); i++) {
        ts_arena *scratch = ts_arena_child(arena);
        ts_piece_list pieces =
            order_by(scratch, machine, phase, orders[i].rank, orders[i].wave_words);
        uint64_t length = ts_estimate_order(scratch, machine, phase, &pieces);
        if (length < to_beat) {
            best = i;
            to_beat = length - length / 50;
        }
        ts_arena_free(scratch);
    }
    return order_by(arena, machine, phase, orders[best].rank, orders[best].wave_words);
}

ts_piece_list ts_order_for_packets(ts_arena *arena, const ts_machine *machine,
                                   const ts_phase *phase, const ts_policy *policy) {
    return strcmp(policy->name, "best") == 0
               ? best_order(arena, machine, phase)
               : order_by(arena, machine, phase, ranking_of(policy), policy->wave_words);
}
