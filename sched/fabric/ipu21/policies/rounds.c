// Rounds are an edge colouring of the graph of lanes and muxes. Two rounds together are a set of
// chains and rings, and exchanging the rounds along any one of those gives rounds again. That both
// makes room for a new batch (Konig's proof) and is the move of the local search.
#include "sched/fabric/ipu21/policies/rounds.h"

#include "sched/fabric/ipu21/policies/ends.h"
#include "sim/base/sort.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROUNDS = 256,
    SPARE_ROUNDS = 1,
    PATIENCE = 32, // a move is kept unless it is worse than the state of this many moves ago
};

typedef struct {
    uint16_t nodes[2]; // its lane and its mux
    int16_t delay;
    uint16_t round;
    int32_t items;
} edge;

struct ts_rounds {
    ts_batches batches;
    edge *edges;
    uint32_t node_count, lane_count, round_count; // the lanes are the first nodes
    uint32_t *table;                              // [round * node_count + node]: an edge or TS_NONE
    int32_t *tails;                               // by mux: from its last item to its row's end
    int32_t *free_from;                           // by node
    uint32_t *chain, chain_length;                // the last exchange
    uint16_t *best;                               // by edge: its round in the shortest so far
    int32_t best_cycles;
};

static uint32_t *slot(const ts_rounds *r, uint32_t round, uint32_t node) {
    return &r->table[round * r->node_count + node];
}

static void seat(ts_rounds *r, uint32_t e, uint32_t occupant) {
    const edge *it = &r->edges[e];
    *slot(r, it->round, it->nodes[0]) = *slot(r, it->round, it->nodes[1]) = occupant;
}

// Walks from a node, by edges of the two rounds in turn. Returns whether it came back.
static bool extend_chain(ts_rounds *r, uint32_t node, uint32_t first, uint32_t second) {
    uint32_t start = node;
    for (uint32_t round = first, e = 0; (e = *slot(r, round, node)) != TS_NONE;) {
        r->chain[r->chain_length++] = e;
        node ^= (uint32_t)(r->edges[e].nodes[0] ^ r->edges[e].nodes[1]);
        round ^= first ^ second;
        if (node == start) {
            return true;
        }
    }
    return false;
}

static void flip_chain(ts_rounds *r, uint32_t first, uint32_t second) {
    for (uint32_t i = 0; i < r->chain_length; i++) {
        seat(r, r->chain[i], TS_NONE);
    }
    for (uint32_t i = 0; i < r->chain_length; i++) {
        r->edges[r->chain[i]].round ^= first ^ second;
        seat(r, r->chain[i], r->chain[i]);
    }
}

static void exchange_at(ts_rounds *r, uint32_t node, uint32_t first, uint32_t second) {
    r->chain_length = 0;
    if (!extend_chain(r, node, first, second)) {
        extend_chain(r, node, second, first);
    }
    flip_chain(r, first, second);
}

static uint32_t first_free_round(const ts_rounds *r, uint32_t node) {
    uint32_t round = 0;
    while (*slot(r, round, node) != TS_NONE) {
        round++;
    }
    return round;
}

// `used` is the number of rounds so far.
static void insert(ts_rounds *r, uint32_t e, uint32_t *used) {
    edge *it = &r->edges[e];
    uint32_t at_lane = first_free_round(r, it->nodes[0]);
    uint32_t at_mux = first_free_round(r, it->nodes[1]);
    uint32_t round = TS_MAX(at_lane, at_mux);
    *used = TS_MAX(*used, round + 1);
    while (round < *used &&
           (*slot(r, round, it->nodes[0]) & *slot(r, round, it->nodes[1])) != TS_NONE) {
        round++;
    }
    if (round == *used) {
        exchange_at(r, it->nodes[1], at_lane, at_mux);
        round = at_lane;
    }
    it->round = (uint16_t)round;
    seat(r, e, e);
}

typedef struct {
    int32_t cycles;
    uint64_t lateness; // of all muxes, so that a move shows even if it leaves the latest alone
} outcome;

static outcome run(const ts_rounds *r, int32_t goal) {
    int32_t *free_from = r->free_from;
    for (uint32_t node = 0; node < r->node_count; node++) {
        free_from[node] = node >= r->lane_count;
    }
    bool by_lanes = 2 * r->lane_count < r->node_count;
    uint32_t first = by_lanes ? 0 : r->lane_count;
    uint32_t end = by_lanes ? r->lane_count : r->node_count;
    for (uint32_t round = 0; round < r->round_count; round++) {
        for (const uint32_t *e = slot(r, round, first); e < slot(r, round, end); e++) {
            if (*e != TS_NONE) {
                const edge *it = &r->edges[*e];
                int32_t start =
                    TS_MAX(free_from[it->nodes[0]], free_from[it->nodes[1]] - it->delay);
                free_from[it->nodes[0]] = start + it->items;
                free_from[it->nodes[1]] = start + it->items + it->delay;
            }
        }
    }
    outcome result = {0};
    for (uint32_t mux = r->lane_count; mux < r->node_count; mux++) {
        int32_t cycles = free_from[mux] + r->tails[mux];
        uint64_t late = (uint64_t)TS_MAX(cycles - goal, 0);
        result = (outcome){TS_MAX(result.cycles, cycles), result.lateness + late * late};
    }
    return result;
}

static void keep_as_best(ts_rounds *r, int32_t cycles) {
    r->best_cycles = cycles;
    for (uint32_t e = 0; e < r->batches.count; e++) {
        r->best[e] = r->edges[e].round;
    }
}

// Numbers the lanes, then the muxes, and returns the most batches that any has.
static uint32_t number_nodes(ts_rounds *r, const ts_job *job) {
    uint32_t most = 0;
    for (uint32_t end = 0; end < 2; end++) {
        uint16_t nodes[TS_MAX_TILES] = {0};
        uint32_t degrees[TS_MAX_TILES] = {0};
        r->lane_count = r->node_count;
        for (uint32_t e = 0; e < r->batches.count; e++) {
            const ts_piece *piece = r->batches.items[e].pieces;
            uint32_t sender = job->phase->transfers[piece->transfer].source;
            uint32_t receiver = ts_piece_destination(job->phase, piece, 0).tile;
            uint32_t tile = end ? receiver : sender;
            ts_route route = ts_route_between(job->machine, sender, receiver);
            if (degrees[tile]++ == 0) {
                r->tails[r->node_count] =
                    route.write_delay + (int32_t)job->machine->ipu21.write_guard;
                nodes[tile] = (uint16_t)r->node_count++;
            }
            most = TS_MAX(most, degrees[tile]);
            r->edges[e].nodes[end] = nodes[tile];
            r->edges[e].delay = (int16_t)route.mux_delay;
            r->edges[e].items = (int32_t)r->batches.items[e].items;
        }
    }
    return most;
}

static bool are_independent_unicasts(const ts_job *job, ts_batches batches) {
    for (const ts_stream_batch *batch = batches.items; batch < batches.items + batches.count;
         batch++) {
        if (batch->depth || ts_piece_receiver_count(job->phase, batch->pieces) > 1 ||
            batch->items > INT32_MAX / 4 / MOST_ROUNDS) {
            return false;
        }
    }
    return batches.count > 0;
}

ts_rounds *ts_rounds_new(ts_arena *arena, const ts_job *job, ts_batches batches) {
    if (!are_independent_unicasts(job, batches)) {
        return NULL;
    }
    ts_rounds *r = TS_NEW(arena, ts_rounds, 1);
    r->batches = batches;
    r->edges = TS_NEW_RAW(arena, edge, batches.count);
    r->tails = TS_NEW_RAW(arena, int32_t, TS_SIDES * TS_MIN(batches.count, job->phase->tile_count));
    r->round_count = number_nodes(r, job) + SPARE_ROUNDS;
    if (r->round_count > MOST_ROUNDS) {
        return NULL;
    }
    r->table = TS_NEW_RAW(arena, uint32_t, r->round_count * r->node_count);
    memset(r->table, 0xff, sizeof *r->table * r->round_count * r->node_count);
    r->free_from = TS_NEW_RAW(arena, int32_t, r->node_count);
    r->chain = TS_NEW_RAW(arena, uint32_t, r->node_count);
    r->best = TS_NEW_RAW(arena, uint16_t, batches.count);

    ts_keyed *by_size = TS_NEW_RAW(arena, ts_keyed, batches.count);
    for (uint32_t e = 0; e < batches.count; e++) {
        by_size[e] = (ts_keyed){~batches.items[e].items, e};
    }
    ts_sort_keyed(arena, by_size, batches.count);
    uint32_t used = 0;
    for (uint32_t i = 0; i < batches.count; i++) {
        insert(r, by_size[i].index, &used);
    }
    keep_as_best(r, run(r, 0).cycles);
    return r;
}

int32_t ts_rounds_cycles(const ts_rounds *r) {
    return r->best_cycles;
}

uint64_t ts_rounds_improve(ts_rounds *r, int32_t goal, uint64_t work, ts_random *random) {
    uint64_t current = run(r, goal).lateness;
    uint64_t history[PATIENCE];
    for (uint32_t i = 0; i < PATIENCE; i++) {
        history[i] = current;
    }
    uint64_t move = 0;
    for (; move < work / r->batches.count && r->best_cycles > goal; move++) {
        const edge *it = &r->edges[ts_random_below(random, r->batches.count)];
        uint32_t first = it->round;
        uint32_t second =
            (first + 1 + ts_random_below(random, r->round_count - 1)) % r->round_count;
        exchange_at(r, it->nodes[0], first, second);
        outcome tried = run(r, goal);
        if (tried.cycles < r->best_cycles) {
            keep_as_best(r, tried.cycles);
        }
        if (tried.lateness <= TS_MAX(current, history[move % PATIENCE])) {
            current = tried.lateness;
        } else {
            flip_chain(r, first, second);
        }
        history[move % PATIENCE] = current;
    }
    return move * r->batches.count;
}

void ts_rounds_place(const ts_rounds *r, ts_job *job) {
    for (uint32_t round = 0; round < r->round_count; round++) {
        for (uint32_t e = 0; e < r->batches.count; e++) {
            if (r->best[e] == round) {
                ts_batch_place(job, &r->batches.items[e]);
            }
        }
    }
}
