#include "sched/fabric/ipu21/policies/streams.h"

#include "sim/base/random.h"
#include "sim/base/vector.h"

static uint64_t scramble(uint64_t value) {
    return ts_random_next(&(ts_random){value});
}

static bool moves(const ts_phase *phase, uint32_t t) {
    return phase->iterations > 1 && ts_transfer_moves(phase, &phase->transfers[t]);
}

// Two streams that share a hash by chance become one, which can only cost cycles. The depth is
// also compared exactly, since the order of placing rests on it.
static uint64_t stream_hash(const ts_job *job, uint32_t t) {
    const ts_transfer *transfer = &job->phase->transfers[t];
    const ts_destination *to = ts_destinations(job->phase, transfer);
    uint64_t sender = scramble((uint64_t)job->dependencies->depth[t] << 32 | transfer->source << 2 |
                               job->widths[t] << 1 | moves(job->phase, t));
    uint64_t hash = 0;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        hash += scramble(sender + to[i].tile);
    }
    return hash;
}

// On the lowest tile, because transfers may list their destinations in any order.
static uint32_t destination_address(const ts_phase *phase, uint32_t t) {
    const ts_destination *to = ts_destinations(phase, &phase->transfers[t]);
    ts_destination lowest = to[0];
    for (uint32_t i = 1; i < phase->transfers[t].destination_count; i++) {
        lowest = to[i].tile < lowest.tile ? to[i] : lowest;
    }
    return lowest.address;
}

typedef struct {
    uint64_t hash;
    uint32_t depth, count;
} tally;

// Gives each transfer the number of its stream, and returns the streams' tallies.
static tally *number_streams(ts_arena *scratch, const ts_job *job, uint32_t *stream_of,
                             uint32_t *count) {
    uint32_t transfers = job->phase->transfer_count;
    uint32_t mask = 15;
    while (mask < transfers + transfers / 2) {
        mask = 2 * mask + 1;
    }
    uint32_t *slots = TS_NEW(scratch, uint32_t, (size_t)mask + 1); // a stream's number plus one
    tally *tallies = TS_NEW_RAW(scratch, tally, transfers);
    for (uint32_t t = 0; t < transfers; t++) {
        tally own = {stream_hash(job, t), job->dependencies->depth[t], 0};
        uint32_t slot = own.hash & mask;
        while (slots[slot] && (tallies[slots[slot] - 1].hash != own.hash ||
                               tallies[slots[slot] - 1].depth != own.depth)) {
            slot = (slot + 1) & mask;
        }
        if (!slots[slot]) {
            tallies[*count] = own;
            slots[slot] = ++*count;
        }
        stream_of[t] = slots[slot] - 1;
        tallies[stream_of[t]].count++;
    }
    return tallies;
}

static void sort_by_address(ts_arena *scratch, const ts_job *job, ts_keyed *keyed, ts_piece *pieces,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t t = pieces[i].transfer;
        keyed[i] = (ts_keyed){destination_address(job->phase, t), t};
    }
    ts_sort_keyed(scratch, keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        pieces[i] = ts_whole_transfer(job, keyed[i].index);
    }
}

ts_batches ts_streams_find(ts_arena *arena, const ts_job *job) {
    const ts_phase *phase = job->phase;
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t *stream_of = TS_NEW_RAW(scratch, uint32_t, phase->transfer_count);
    ts_batches streams = {0};
    const tally *tallies = number_streams(scratch, job, stream_of, &streams.count);

    ts_piece *pieces = TS_NEW_RAW(arena, ts_piece, phase->transfer_count);
    streams.items = TS_NEW_RAW(arena, ts_stream_batch, streams.count);
    uint32_t longest = 0;
    for (uint32_t s = 0, first = 0; s < streams.count; first += tallies[s++].count) {
        streams.items[s] = (ts_stream_batch){.pieces = &pieces[first], .depth = tallies[s].depth};
        longest = TS_MAX(longest, tallies[s].count);
    }
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        ts_stream_batch *stream = &streams.items[stream_of[t]];
        ts_piece *piece = &pieces[stream->pieces - pieces + stream->count++];
        *piece = ts_whole_transfer(job, t);
        stream->items += ts_piece_items(piece);
        stream->tier = !moves(phase, t);
    }
    ts_keyed *keyed = TS_NEW_RAW(scratch, ts_keyed, longest);
    for (const ts_stream_batch *stream = streams.items; stream < streams.items + streams.count;
         stream++) {
        if (stream->count > 1) {
            sort_by_address(scratch, job, keyed, &pieces[stream->pieces - pieces], stream->count);
        }
    }
    ts_arena_free(scratch);
    return streams;
}

ts_batches ts_batches_by(ts_arena *arena, const ts_stream_batch *batches, ts_keyed *keyed,
                         uint32_t count) {
    ts_sort_keyed(arena, keyed, count);
    ts_batches sorted = {count, TS_NEW_RAW(arena, ts_stream_batch, count)};
    for (uint32_t b = 0; b < count; b++) {
        sorted.items[b] = batches[keyed[b].index];
    }
    return sorted;
}

ts_batches ts_streams_waves(ts_arena *arena, ts_batches streams, uint32_t wave_words) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_keyed *keyed = TS_NEW_RAW(scratch, ts_keyed, streams.count);
    for (uint32_t s = 0; s < streams.count; s++) {
        const ts_stream_batch *stream = &streams.items[s];
        keyed[s] = (ts_keyed){~(stream->items * ts_item_words(stream->pieces->width)), s};
    }
    ts_sort_keyed(scratch, keyed, streams.count);

    TS_VECTOR(ts_stream_batch) cut = {0};
    TS_RESERVE(scratch, &cut, streams.count);
    for (uint32_t s = 0; s < streams.count; s++) {
        const ts_stream_batch *stream = &streams.items[keyed[s].index];
        uint32_t before = 0;
        for (uint32_t i = 0; i < stream->count; i++) {
            const ts_piece *piece = &stream->pieces[i];
            uint32_t wave = before / wave_words;
            if (i == 0 || wave != cut.items[cut.count - 1].wave) {
                *TS_PUSH(scratch, &cut) = (ts_stream_batch){.pieces = piece,
                                                            .depth = stream->depth,
                                                            .wave = wave,
                                                            .stream_words = ~(uint32_t)keyed[s].key,
                                                            .tier = stream->tier};
            }
            cut.items[cut.count - 1].count++;
            cut.items[cut.count - 1].items += ts_piece_items(piece);
            before += piece->words;
        }
    }
    keyed = ts_grow(scratch, keyed, streams.count, cut.count, sizeof *keyed);
    for (uint32_t b = 0; b < cut.count; b++) {
        const ts_stream_batch *batch = &cut.items[b];
        keyed[b] = (ts_keyed){((uint64_t)batch->depth * 2 + batch->tier) << 32 | batch->wave, b};
    }
    ts_batches waves = ts_batches_by(arena, cut.items, keyed, cut.count);
    ts_arena_free(scratch);
    return waves;
}

// The batches lie all over a large phase. Fetching a piece, its transfer and its addresses some
// batches ahead hides the three waits for memory.
void ts_batches_place(ts_job *job, ts_batches batches) {
    const ts_phase *phase = job->phase;
    for (uint32_t b = 0; b < batches.count; b++) {
        if (b + 3 < batches.count) {
            __builtin_prefetch(batches.items[b + 3].pieces);
            __builtin_prefetch(&phase->transfers[batches.items[b + 2].pieces->transfer]);
            const ts_transfer *next = &phase->transfers[batches.items[b + 1].pieces->transfer];
            __builtin_prefetch(ts_destinations(phase, next));
            __builtin_prefetch(&phase->source_addresses[next->first_address]);
        }
        ts_batch_place(job, &batches.items[b]);
    }
}
