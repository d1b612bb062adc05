#include "sched/meaning/needs.h"

#include "sim/base/sort.h"
#include "sim/base/vector.h"

enum {
    FREE_STEPS = 1 << 22,
    STEPS_PER_DESTINATION = 16,
    FETCH_STEP = 4,
};

typedef TS_VECTOR(ts_keyed) keyed_list;

struct ts_bundles {
    ts_arena *arena;
    const ts_meaning *meaning;
    keyed_list by_origin; // runs, keyed by tile and address
    uint32_t next;
    TS_VECTOR(ts_need) needs;
    keyed_list spans; // see distinct_words
    int64_t steps_left;
};

ts_bundles *ts_bundles_open(ts_arena *arena, const ts_meaning *meaning) {
    const ts_phase *phase = meaning->phase;
    uint32_t run_count = meaning->first_run[phase->transfer_count];
    ts_bundles *b = TS_NEW(arena, ts_bundles, 1);
    b->arena = arena;
    b->meaning = meaning;
    b->steps_left = FREE_STEPS + (int64_t)STEPS_PER_DESTINATION * phase->destination_count;
    TS_RESERVE(arena, &b->by_origin, run_count);
    for (uint32_t i = 0; i < run_count; i++) {
        const ts_origin_run *run = &meaning->runs[i];
        if (run->root != TS_NONE) {
            uint64_t tile = ts_origin_tile(phase, run);
            *TS_PUSH(arena, &b->by_origin) =
                (ts_keyed){tile << 32 | ts_origin_address(phase, run, 0), i};
        }
    }
    ts_sort_keyed(arena, b->by_origin.items, b->by_origin.count);
    return b;
}

// The words that some spans cover. A span's key ends in its address, and its index is its words.
static uint32_t distinct_words(const ts_keyed *sorted, uint32_t count) {
    uint64_t bytes = 0;
    uint64_t covered = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ts_keyed *span = &sorted[i];
        uint64_t end = TS_MAX(covered, span->key + (uint64_t)span->index * TS_WORD_BYTES);
        bytes += end - TS_MAX(covered, span->key);
        covered = end;
    }
    return (uint32_t)(bytes / TS_WORD_BYTES);
}

// The receivers of a multicast all give the same span, which is listed once.
static void add_span(ts_arena *arena, keyed_list *spans, uint64_t group, const ts_need *need) {
    ts_keyed span = {group << 32 | need->origin_address, need->words};
    *TS_PUSH(arena, spans) = span;
    const ts_keyed *last = &spans->items[spans->count - 1];
    spans->count -= spans->count > 1 && last[-1].key == span.key && last[-1].index == span.index;
}

static void add_needs(ts_bundles *b, const ts_origin_run *run, uint64_t origin) {
    const ts_meaning *meaning = b->meaning;
    const ts_delivery *first = &meaning->deliveries[meaning->first_delivery[run->transfer]];
    const ts_delivery *end = &meaning->deliveries[meaning->first_delivery[run->transfer + 1]];
    b->steps_left -= end - first;
    for (const ts_delivery *delivery = first; delivery < end; delivery++) {
        uint32_t from = TS_MAX(run->offset, delivery->offset);
        uint32_t until = TS_MIN(run->offset + run->words, delivery->offset + delivery->words);
        ts_destination to = meaning->phase->destinations[delivery->destination];
        ts_need need = {to.tile, to.address + from * TS_WORD_BYTES, until - from,
                        (uint32_t)origin + (from - run->offset) * TS_WORD_BYTES, run->transfer};
        bool comes_home = need.tile == origin >> 32 && need.address == need.origin_address;
        if (from < until && !comes_home) {
            *TS_PUSH(b->arena, &b->needs) = need;
            add_span(b->arena, &b->spans, 0, &need);
        }
    }
}

// Runs in order of origin lie all over a large phase. Fetching what the next ones point to, a step
// further for each, hides the four waits for memory. Unless it is inlined, gcc drops the call as
// having no effect.
__attribute__((always_inline)) static inline void fetch_ahead(const ts_bundles *b) {
    const ts_meaning *meaning = b->meaning;
    if (b->next + 4 * FETCH_STEP >= b->by_origin.count) {
        return;
    }
    const ts_keyed *ahead = &b->by_origin.items[b->next];
    const uint32_t *first = meaning->first_delivery;
    __builtin_prefetch(&meaning->runs[ahead[4 * FETCH_STEP].index]);
    __builtin_prefetch(&first[meaning->runs[ahead[3 * FETCH_STEP].index].transfer]);
    __builtin_prefetch(
        &meaning->deliveries[first[meaning->runs[ahead[2 * FETCH_STEP].index].transfer]]);
    uint32_t t = meaning->runs[ahead[FETCH_STEP].index].transfer;
    if (first[t] < first[t + 1]) {
        __builtin_prefetch(
            &meaning->phase->destinations[meaning->deliveries[first[t]].destination]);
    }
}

bool ts_bundles_next(ts_bundles *b, ts_bundle *bundle) {
    b->needs.count = b->spans.count = 0;
    uint64_t end = 0;
    for (; b->next < b->by_origin.count && b->steps_left > 0; b->next++) {
        ts_keyed origin = b->by_origin.items[b->next];
        if (b->needs.count && origin.key >= end) {
            break;
        }
        const ts_origin_run *run = &b->meaning->runs[origin.index];
        end = TS_MAX(end, origin.key + (uint64_t)run->words * TS_WORD_BYTES);
        fetch_ahead(b);
        add_needs(b, run, origin.key);
    }
    ts_sort_keyed(b->arena, b->spans.items, b->spans.count);
    *bundle = (ts_bundle){(uint32_t)(end >> 32), distinct_words(b->spans.items, b->spans.count),
                          b->needs.count, b->needs.items};
    return b->needs.count > 0;
}

ts_crossings ts_crossings_count(ts_arena *arena, const ts_meaning *meaning,
                                const uint32_t *group_of_tile, uint32_t group_count) {
    uint64_t *leaving = TS_NEW(arena, uint64_t, group_count);
    uint64_t *arriving = TS_NEW(arena, uint64_t, group_count);
    ts_arena *scratch = ts_arena_child(arena);
    ts_bundles *bundles = ts_bundles_open(scratch, meaning);
    keyed_list spans = {0};
    for (ts_bundle bundle; ts_bundles_next(bundles, &bundle);) {
        uint32_t home = group_of_tile ? group_of_tile[bundle.origin_tile] : bundle.origin_tile;
        // A span under the origin's own group stands for words that leave it.
        spans.count = 0;
        for (uint32_t leaves = 0; leaves < 2; leaves++) {
            for (const ts_need *need = bundle.needs; need < bundle.needs + bundle.need_count;
                 need++) {
                uint32_t group = group_of_tile ? group_of_tile[need->tile] : need->tile;
                if (group != home) {
                    add_span(scratch, &spans, leaves ? home : group, need);
                }
            }
        }
        ts_sort_keyed(scratch, spans.items, spans.count);
        for (uint32_t first = 0, end = 0; first < spans.count; first = end) {
            uint64_t group = spans.items[first].key >> 32;
            while (end < spans.count && spans.items[end].key >> 32 == group) {
                end++;
            }
            (group == home ? leaving : arriving)[group] +=
                distinct_words(&spans.items[first], end - first);
        }
    }
    ts_arena_free(scratch);
    return (ts_crossings){leaving, arriving};
}
