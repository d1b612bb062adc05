#include "sched/fabric/ipu21/search/offers.h"

#include "sched/fabric/ipu21/policies/policies.h"
#include "sim/base/random.h"

typedef struct {
    ts_arena *arena;
    const ts_job *job;
    ts_offers offers;
    ts_ends ends;
    uint32_t *want_of; // by tile: one more than its latest want
} finder;

static uint32_t sender_of(const ts_phase *phase, const ts_stream_batch *batch) {
    return phase->transfers[batch->pieces->transfer].source;
}

static uint64_t receivers_hash(const ts_phase *phase, const ts_stream_batch *batch, bool partners) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < ts_piece_receiver_count(phase, batch->pieces); i++) {
        uint32_t tile = ts_piece_destination(phase, batch->pieces, i).tile;
        hash += ts_random_next(&(ts_random){partners ? ts_partner(tile) : tile});
    }
    return hash;
}

static bool are_alike(const ts_phase *phase, const ts_stream_batch *a, const ts_stream_batch *b) {
    return sender_of(phase, a) != sender_of(phase, b) &&
           TS_MIN(a->items, b->items) >= TS_MAX(a->items, b->items) / 2;
}

// Gives each batch's twin, or TS_NONE. Twins have one key but for its last bit, and the n-th batch
// of one side goes with the n-th of the other.
static const uint32_t *find_twins(ts_arena *arena, const ts_phase *phase, ts_batches batches) {
    uint32_t *twins = TS_NEW_RAW(arena, uint32_t, batches.count);
    ts_keyed *keyed = TS_NEW_RAW(arena, ts_keyed, batches.count);
    uint32_t count = 0;
    for (uint32_t b = 0; b < batches.count; b++) {
        twins[b] = TS_NONE;
        if (batches.items[b].pieces->width == TS_ORDINARY) {
            uint64_t own = receivers_hash(phase, &batches.items[b], false);
            uint64_t mirrored = receivers_hash(phase, &batches.items[b], true);
            keyed[count++] = (ts_keyed){TS_MIN(own, mirrored) << 1 | (own < mirrored), b};
        }
    }
    bool pairs_anything = count < batches.count;
    ts_sort_keyed(arena, keyed, count);
    for (uint32_t first = 0, end = 0; first < count && pairs_anything; first = end) {
        while (end < count && keyed[end].key == keyed[first].key) {
            end++;
        }
        for (uint32_t i = first, j = end;
             i < end && j < count && keyed[j].key == (keyed[i].key ^ 1); i++, j++) {
            if (are_alike(phase, &batches.items[keyed[i].index], &batches.items[keyed[j].index])) {
                twins[keyed[i].index] = keyed[j].index;
                twins[keyed[j].index] = keyed[i].index;
            }
        }
    }
    return twins;
}

// Whether all pieces go to the same tiles as the first, and can go more than once. A loopback needs
// company, and a patch costs time before every barrier.
static bool can_split(const finder *f, const ts_offer *offer, const ts_stream_batch *batch) {
    const ts_phase *phase = f->job->phase;
    uint64_t receivers = receivers_hash(phase, batch, false);
    bool can = true;
    for (uint32_t p = 0; p < batch->count && can; p++) {
        ts_stream_batch rest = {.pieces = &batch->pieces[p]};
        can = !ts_job_patches(f->job, rest.pieces->transfer) &&
              (p == 0 || receivers_hash(phase, &rest, false) == receivers);
    }
    for (const ts_end *end = f->ends.items; end < f->ends.items + f->ends.count; end++) {
        can &= ts_is_lane_side(end->side) || ts_end_tile(*end) != sender_of(phase, batch) ||
               offer->batches[0]->pieces->width == TS_PAIRED;
    }
    return can;
}

static void add_batch(finder *f, ts_offer *offer, const ts_stream_batch *batch) {
    bool by_pairs = batch->pieces->width == TS_PAIRED || batch == offer->batches[1];
    f->ends.count = 0;
    ts_ends_add(f->arena, &f->ends, f->job, batch->pieces);
    for (const ts_end *end = f->ends.items; end < f->ends.items + f->ends.count; end++) {
        uint32_t tile = ts_end_tile(*end);
        if (ts_is_lane_side(end->side)) {
            offer->lanes[1] = tile;
        } else if (by_pairs && f->want_of[ts_partner(tile)] > offer->first_want) {
            f->offers.wants.items[f->want_of[ts_partner(tile)] - 1].ends[1] = *end;
        } else {
            *TS_PUSH(f->arena, &f->offers.wants) =
                (ts_want){.offer = f->offers.all.count, .ends = {*end, *end}};
            f->want_of[tile] = f->offers.wants.count;
        }
    }
    offer->items = TS_MAX(offer->items, batch->items);
    offer->splits &= can_split(f, offer, batch);
}

// A pair of which both tiles want the first batch cannot have a twin's words beside them.
static bool splits_pairs(const finder *f, const ts_offer *offer) {
    for (uint32_t w = offer->first_want; w < f->offers.wants.count; w++) {
        if (f->want_of[ts_partner(ts_end_tile(f->offers.wants.items[w].ends[0]))] >
            offer->first_want) {
            return false;
        }
    }
    return true;
}

ts_offers ts_offers_find(ts_arena *arena, const ts_job *job, ts_batches batches) {
    finder f = {
        .arena = arena, .job = job, .want_of = TS_NEW(arena, uint32_t, job->phase->tile_count + 1)};
    const uint32_t *twins = find_twins(arena, job->phase, batches);
    bool *offered = TS_NEW(arena, bool, batches.count);
    for (uint32_t b = 0; b < batches.count; b++) {
        if (offered[b]) {
            continue;
        }
        ts_offer offer = {.batches = {&batches.items[b]},
                          .lanes = {sender_of(job->phase, &batches.items[b])},
                          .first_want = f.offers.wants.count,
                          .splits = true};
        add_batch(&f, &offer, offer.batches[0]);
        if (twins[b] != TS_NONE && twins[b] > b && splits_pairs(&f, &offer)) {
            offered[twins[b]] = true;
            offer.batches[1] = &batches.items[twins[b]];
            add_batch(&f, &offer, offer.batches[1]);
        }
        offer.end_want = f.offers.wants.count;
        offer.wants_left = offer.end_want - offer.first_want;
        *TS_PUSH(arena, &f.offers.all) = offer;
    }
    return f.offers;
}
