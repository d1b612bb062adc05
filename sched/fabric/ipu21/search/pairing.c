#include "sched/fabric/ipu21/search/pairing.h"

#include "sched/fabric/ipu21/policies/ends.h"
#include "sched/fabric/ipu21/policies/policies.h"

enum {
    SWEEPS = 3
};

// Lists the receivers that go paired, and after them the rest. Returns how many the first are.
static uint32_t sort_receivers(const ts_phase *phase, const ts_transfer *transfer,
                               uint32_t *order) {
    const ts_destination *to = ts_destinations(phase, transfer);
    uint32_t count = transfer->destination_count;
    bool aligned[TS_MAX_TILES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        aligned[to[i].tile] = to[i].address % ts_item_bytes(TS_PAIRED) == 0;
    }
    for (;;) {
        uint32_t paired = 0;
        uint32_t rest = count;
        for (uint32_t i = 0; i < count; i++) {
            bool pairs = aligned[to[i].tile] && aligned[ts_partner(to[i].tile)];
            order[pairs ? paired++ : --rest] = i;
        }
        if (paired + 1 != count || to[order[paired]].tile != transfer->source) {
            return paired;
        }
        aligned[to[order[0]].tile] = false; // a loopback needs company
    }
}

static void append(ts_stream_batch *batch, ts_piece *pieces, ts_piece piece) {
    pieces[batch->count++] = piece;
    batch->items += ts_piece_items(&piece);
    batch->pieces = pieces;
}

void ts_pairing_split(ts_arena *arena, const ts_job *job, ts_stream_forms *stream) {
    const ts_phase *phase = job->phase;
    const ts_stream_batch *whole = &stream->whole;
    if (ts_piece_receiver_count(phase, whole->pieces) == 1) {
        return;
    }
    stream->paired = stream->rest = (ts_stream_batch){.depth = whole->depth, .tier = whole->tier};
    ts_piece *paired_pieces = TS_NEW_RAW(arena, ts_piece, whole->count);
    ts_piece *other_pieces = TS_NEW_RAW(arena, ts_piece, whole->count);
    for (uint32_t p = 0; p < whole->count; p++) {
        ts_piece rest = whole->pieces[p];
        const ts_transfer *transfer = &phase->transfers[rest.transfer];
        uint32_t *order = TS_NEW_RAW(arena, uint32_t, transfer->destination_count);
        uint32_t paired =
            ts_source_can_pair(phase, transfer) ? sort_receivers(phase, transfer, order) : 0;
        if (paired < transfer->destination_count && ts_job_patches(job, rest.transfer)) {
            paired = 0;
        }
        if (paired) {
            ts_piece piece = {.transfer = rest.transfer, .words = rest.words, .width = TS_PAIRED};
            if (paired < transfer->destination_count) {
                piece.receiver_count = paired;
                piece.receivers = order;
                rest.receiver_count = transfer->destination_count - paired;
                rest.receivers = order + paired;
            }
            append(&stream->paired, paired_pieces, piece);
        }
        if (paired < transfer->destination_count) {
            append(&stream->rest, other_pieces, rest);
        }
    }
}

typedef struct {
    ts_arena *arena;
    const ts_job *job;
    uint32_t lane_weight;
    double *loads; // by side
    ts_ends ends;
} balance;

// A high power, so that the busiest sides decide, yet ties among them still show.
static double strain(double load) {
    double fourth = load * load * load * load;
    return fourth * fourth;
}

// Returns what that does to the sum of strains.
static double add_batch(balance *b, const ts_stream_batch *batch, double sign) {
    double change = 0;
    b->ends.count = 0;
    if (batch->count) {
        ts_ends_add(b->arena, &b->ends, b->job, batch->pieces);
    }
    for (const ts_end *end = b->ends.items; end < b->ends.items + b->ends.count; end++) {
        double *load = &b->loads[end->side];
        change -= strain(*load);
        *load += sign * batch->items * (ts_is_lane_side(end->side) ? b->lane_weight : 16);
        change += strain(*load);
    }
    return change;
}

static double add_form(balance *b, const ts_stream_forms *stream, bool paired, double sign) {
    if (!paired) {
        return add_batch(b, &stream->whole, sign);
    }
    double change = add_batch(b, &stream->paired, sign);
    return change + add_batch(b, &stream->rest, sign);
}

static double change_form(balance *b, const ts_stream_forms *stream, bool *paired) {
    double change = add_form(b, stream, *paired, -1);
    *paired = !*paired;
    return change + add_form(b, stream, *paired, 1);
}

ts_batches ts_pairing_choose(ts_arena *arena, const ts_job *job, const ts_stream_forms *streams,
                             uint32_t count, uint32_t lane_weight) {
    balance b = {
        arena, job, lane_weight, TS_NEW(arena, double, job->phase->tile_count *TS_SIDES), {0}};
    bool *paired = TS_NEW(arena, bool, count);
    for (uint32_t s = 0; s < count; s++) {
        paired[s] = streams[s].paired.count > 0;
        add_form(&b, &streams[s], paired[s], 1);
    }
    for (uint32_t sweep = 0, changed = 1; sweep < SWEEPS && changed; sweep++) {
        changed = 0;
        for (uint32_t s = 0; s < count; s++) {
            if (streams[s].paired.count && change_form(&b, &streams[s], &paired[s]) >= 0) {
                change_form(&b, &streams[s], &paired[s]);
            } else {
                changed += streams[s].paired.count > 0;
            }
        }
    }
    ts_batches chosen = {.items = TS_NEW_RAW(arena, ts_stream_batch, 2 * (size_t)count)};
    for (uint32_t s = 0; s < count; s++) {
        chosen.items[chosen.count++] = paired[s] ? streams[s].paired : streams[s].whole;
        if (paired[s] && streams[s].rest.count) {
            chosen.items[chosen.count++] = streams[s].rest;
        }
    }
    return chosen;
}
