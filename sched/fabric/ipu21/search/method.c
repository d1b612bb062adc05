#include "sched/fabric/ipu21/search/method.h"

#include "sched/fabric/ipu21/policies/policies.h"
#include "sim/base/vector.h"

static uint8_t tier_of(const ts_method *method, const ts_stream_batch *stream) {
    switch (method->first) {
    case TS_MOVING_FIRST:
        return stream->tier;
    case TS_ORDINARY_FIRST:
        return stream->pieces->width != TS_ORDINARY;
    case TS_PAIRED_FIRST:
        return stream->pieces->width != TS_PAIRED;
    case TS_NOTHING_FIRST:
    case TS_FIRSTS:
        break;
    }
    return 0;
}

static uint32_t rank_of(const ts_phase *phase, const ts_method *method,
                        const ts_stream_batch *stream) {
    const ts_piece *first = stream->pieces;
    switch (method->order) {
    case TS_BY_DESTINATION:
        return ts_piece_destination(phase, first, 0).address;
    case TS_BY_SOURCE:
        return ts_source_address(phase, &phase->transfers[first->transfer], 0);
    case TS_DISPATCHED:
    case TS_SERVED:
    case TS_IN_ROUNDS:
    case TS_BY_SIZE:
    case TS_ORDERS:
        break;
    }
    return ~stream->items;
}

static ts_batches in_order(ts_arena *arena, const ts_phase *phase, const ts_method *method,
                           ts_batches streams) {
    ts_keyed *keyed = TS_NEW_RAW(arena, ts_keyed, streams.count);
    for (uint32_t s = 0; s < streams.count; s++) {
        const ts_stream_batch *stream = &streams.items[s];
        uint64_t stage = (uint64_t)stream->depth * 2 + stream->tier;
        keyed[s] = (ts_keyed){stage << 32 | rank_of(phase, method, stream), s};
    }
    return ts_batches_by(arena, streams.items, keyed, streams.count);
}

// Cuts each piece into equal ones of about `items`. Those that end up back to back join again.
// A patched source stays whole, since each patch costs time before every barrier.
static void cut_pieces(ts_arena *arena, const ts_job *job, ts_stream_batch *stream,
                       uint32_t items) {
    TS_VECTOR(ts_piece) cut = {0};
    for (uint32_t p = 0; p < stream->count; p++) {
        ts_piece rest = stream->pieces[p];
        uint32_t parts = TS_MAX((ts_piece_items(&rest) + items / 2) / items, 1);
        for (uint32_t left = ts_job_patches(job, rest.transfer) ? 1 : parts; left; left--) {
            ts_piece *piece = TS_PUSH(arena, &cut);
            *piece = rest;
            piece->words = ts_piece_items(&rest) / left * ts_item_words(rest.width);
            rest.offset += piece->words;
            rest.words -= piece->words;
        }
    }
    stream->pieces = cut.items;
    stream->count = cut.count;
}

ts_batches ts_method_batches(ts_arena *arena, const ts_job *job, const ts_method *method,
                             const ts_stream_forms *streams, uint32_t count) {
    ts_batches chosen = {count, NULL};
    if (method->lane_weight) {
        chosen = ts_pairing_choose(arena, job, streams, count, method->lane_weight);
    } else {
        chosen.items = TS_NEW_RAW(arena, ts_stream_batch, count);
        for (uint32_t s = 0; s < count; s++) {
            chosen.items[s] = streams[s].whole;
        }
    }
    uint32_t longest = 0;
    for (uint32_t s = 0; s < chosen.count; s++) {
        chosen.items[s].tier = tier_of(method, &chosen.items[s]);
        longest = TS_MAX(longest, chosen.items[s].items);
    }
    uint32_t items = (longest + method->cuts - 1) / method->cuts;
    TS_VECTOR(ts_stream_batch) batches = {0};
    ts_batches ordered = in_order(arena, job->phase, method, chosen);
    for (ts_stream_batch *stream = ordered.items; stream < ordered.items + ordered.count;
         stream++) {
        if (stream->items > items) {
            cut_pieces(arena, job, stream, items);
        }
        for (uint32_t p = 0; p < stream->count; p++) {
            uint32_t more = ts_piece_items(&stream->pieces[p]);
            if (p == 0 || batches.items[batches.count - 1].items + more / 2 > items) {
                *TS_PUSH(arena, &batches) = (ts_stream_batch){
                    .pieces = &stream->pieces[p], .depth = stream->depth, .tier = stream->tier};
            }
            batches.items[batches.count - 1].count++;
            batches.items[batches.count - 1].items += more;
        }
    }
    return (ts_batches){batches.count, batches.items};
}
