#include "sched/run/advise/pair_loads.h"

#include "sim/base/random.h"
#include "sim/base/sort.h"
#include "sim/base/vector.h"

// In words.
typedef struct {
    float received[2], sent[2]; // by the width that they could have
    float element;              // read and written in the busiest element that has both
    float ordinary;             // the greatest of these with nothing paired
} tile_load;

bool ts_pairs_given_partners(const ts_phase *phase, const ts_transfer *transfer) {
    const ts_destination *to = ts_destinations(phase, transfer);
    bool pairs =
        (transfer->source | 1) < ts_real_tile_count(phase) && ts_source_can_pair(phase, transfer);
    for (uint32_t d = 0; d < transfer->destination_count && pairs; d++) {
        pairs =
            to[d].tile < ts_real_tile_count(phase) && to[d].address % ts_item_bytes(TS_PAIRED) == 0;
    }
    return pairs;
}

static void add_by_element(const ts_machine *machine, float *words, uint32_t address,
                           uint32_t count) {
    for (uint32_t end = address + count * TS_WORD_BYTES; address < end;) {
        uint32_t element = ts_element(machine, address);
        uint32_t stop = TS_MIN(end, ts_element_start(machine, element + 1));
        words[element] += (float)(stop - address) / TS_WORD_BYTES;
        address = stop;
    }
}

static const tile_load *tile_loads(ts_arena *arena, const ts_machine *machine,
                                   const ts_phase *phase, uint32_t count) {
    tile_load *tiles = TS_NEW(arena, tile_load, count);
    float *read = TS_NEW(arena, float, (size_t)count *TS_MAX_ELEMENTS);
    float *written = TS_NEW(arena, float, (size_t)count *TS_MAX_ELEMENTS);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        ts_width width = ts_pairs_given_partners(phase, transfer) ? TS_PAIRED : TS_ORDINARY;
        if (transfer->source < ts_real_tile_count(phase)) {
            tiles[transfer->source].sent[width] += (float)transfer->words;
            add_by_element(machine, &read[(size_t)transfer->source * TS_MAX_ELEMENTS],
                           ts_source_address(phase, transfer, 0), transfer->words);
        }
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            ts_destination to = ts_destinations(phase, transfer)[d];
            if (to.tile < ts_real_tile_count(phase)) {
                tiles[to.tile].received[width] += (float)transfer->words;
                add_by_element(machine, &written[(size_t)to.tile * TS_MAX_ELEMENTS], to.address,
                               transfer->words);
            }
        }
    }
    for (size_t i = 0; i < (size_t)count * TS_MAX_ELEMENTS; i++) {
        tile_load *tile = &tiles[i / TS_MAX_ELEMENTS];
        if (read[i] > 0 && written[i] > 0) {
            tile->element = TS_MAX(tile->element, read[i] + written[i]);
        }
    }
    for (tile_load *tile = tiles; tile < tiles + count; tile++) {
        tile->ordinary = TS_MAX(tile->sent[TS_ORDINARY] + tile->sent[TS_PAIRED], tile->element);
        tile->ordinary =
            TS_MAX(tile->received[TS_ORDINARY] + tile->received[TS_PAIRED], tile->ordinary);
    }
    return tiles;
}

// The words that each two tiles could receive paired from the same transfers. Transfers with the
// same receivers are added together.
static const float *words_in_common(ts_arena *arena, const ts_phase *phase, uint32_t count) {
    TS_VECTOR(ts_keyed) multicasts = {0};
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        if (transfer->destination_count > 1 && ts_pairs_given_partners(phase, transfer)) {
            uint64_t hash = 0;
            for (uint32_t d = 0; d < transfer->destination_count; d++) {
                hash += ts_random_next(&(ts_random){ts_destinations(phase, transfer)[d].tile});
            }
            *TS_PUSH(arena, &multicasts) = (ts_keyed){hash, t};
        }
    }
    ts_sort_keyed(arena, multicasts.items, multicasts.count);
    float *common = TS_NEW(arena, float, (size_t)count *count);
    float words = 0;
    for (uint32_t i = 0; i < multicasts.count; i++) {
        const ts_transfer *transfer = &phase->transfers[multicasts.items[i].index];
        words += (float)transfer->words;
        if (i + 1 < multicasts.count && multicasts.items[i + 1].key == multicasts.items[i].key) {
            continue;
        }
        const ts_destination *to = ts_destinations(phase, transfer);
        for (uint32_t a = 0; a < transfer->destination_count; a++) {
            float *row = &common[(size_t)to[a].tile * count];
            for (uint32_t b = 0; b < transfer->destination_count; b++) {
                row[to[b].tile] += words;
            }
        }
        words = 0;
    }
    return common;
}

static float load_as_partners(const tile_load *a, const tile_load *b, float common) {
    float received = (a->received[TS_PAIRED] + b->received[TS_PAIRED] - common) / 2 +
                     TS_MAX(a->received[TS_ORDINARY], b->received[TS_ORDINARY]);
    float sent = (a->sent[TS_PAIRED] + b->sent[TS_PAIRED]) / 2 +
                 TS_MAX(a->sent[TS_ORDINARY], b->sent[TS_ORDINARY]);
    float element = TS_MAX(a->element, b->element) / 2;
    float paired = TS_MAX(received, sent);
    paired = TS_MAX(paired, element);
    float ordinary = TS_MAX(a->ordinary, b->ordinary);
    return TS_MIN(paired, ordinary);
}

ts_pair_loads ts_pair_loads_of(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                               uint32_t count) {
    uint8_t *levels = TS_NEW_RAW(arena, uint8_t, (size_t)count * count);
    ts_arena *scratch = ts_arena_child(arena);
    const tile_load *tiles = tile_loads(scratch, machine, phase, count);
    const float *common = words_in_common(scratch, phase, count);
    float top = 1;
    for (uint32_t tile = 0; tile < count; tile++) {
        top = TS_MAX(top, tiles[tile].ordinary);
    }
    float scale = TS_TOP_LEVEL / top;
    for (size_t a = 0; a < count; a++) {
        for (size_t b = 0; b < count; b++) {
            float load = load_as_partners(&tiles[a], &tiles[b], common[a * count + b]);
            levels[a * count + b] = (uint8_t)(load * scale);
        }
    }
    // The last of an odd number of tiles has no partner, so its receivers cannot pair either.
    for (size_t a = 0, none = ts_real_tile_count(phase); a < none && none < count; a++) {
        uint8_t level =
            tiles[a].sent[TS_PAIRED] > 0 ? TS_TOP_LEVEL : (uint8_t)(tiles[a].ordinary * scale);
        levels[a * count + none] = levels[none * count + a] = level;
    }
    ts_arena_free(scratch);
    return (ts_pair_loads){levels, (double)phase->iterations * top / TS_TOP_LEVEL};
}

ts_pair_summary ts_pair_summary_of(ts_arena *arena, const ts_phase *phase) {
    ts_arena *scratch = ts_arena_child(arena);
    struct pair {
        uint64_t received, sent;
        uint32_t named; // one more than the last transfer that it was seen to receive
    } *pairs = TS_NEW(scratch, struct pair, ts_real_tile_count(phase) / 2 + 1);
    ts_pair_summary summary = {0};
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        if (transfer->source < ts_real_tile_count(phase)) {
            pairs[transfer->source / 2].sent += transfer->words;
            summary.most_sent = TS_MAX(summary.most_sent, pairs[transfer->source / 2].sent);
        }
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            uint32_t tile = ts_destinations(phase, transfer)[d].tile;
            if (tile >= ts_real_tile_count(phase)) {
                continue;
            }
            struct pair *pair = &pairs[tile / 2];
            summary.delivered += transfer->words;
            summary.shared += pair->named == t + 1 ? 2 * (uint64_t)transfer->words : 0;
            pair->received += pair->named == t + 1 ? 0 : transfer->words;
            pair->named = t + 1;
            summary.most_received = TS_MAX(summary.most_received, pair->received);
        }
    }
    ts_arena_free(scratch);
    return summary;
}
