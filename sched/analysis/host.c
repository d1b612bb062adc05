// The words that a phase takes from the host and gives back to it, found tile by tile on bitmaps
// of memory.
#include "sched/analysis/movement.h"

#include "sim/base/vector.h"

#include <string.h>

// A read by a transfer, or a write at `address`.
typedef struct {
    uint32_t transfer;
    uint32_t address; // TS_NONE for a read
} touch;

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    size_t blocks;     // of 64 words, in a bitmap
    uint64_t *written; // so far, in the transfers' order
    uint64_t *fixed;   // loaded for sources that never move
    uint64_t *loaded;  // loaded besides, in this iteration
    ts_host_movement host;
} survey;

// Words of memory, counted from its start.
typedef struct {
    uint32_t start, end;
} span;

static span span_of(const survey *s, touch item, uint32_t iteration) {
    const ts_transfer *transfer = &s->phase->transfers[item.transfer];
    uint32_t address =
        item.address == TS_NONE ? ts_source_address(s->phase, transfer, iteration) : item.address;
    uint32_t start = (address - ts_memory_start(s->machine)) / TS_WORD_BYTES;
    return (span){start, start + transfer->words};
}

static uint64_t bits_in_block(span words, uint32_t block) {
    uint64_t bits = UINT64_MAX;
    if (block == words.start / 64) {
        bits <<= words.start % 64;
    }
    if (block == words.end / 64) {
        bits &= (1ULL << words.end % 64) - 1;
    }
    return bits;
}

static void mark_written(survey *s, span words) {
    for (uint32_t block = words.start / 64; block * 64 < words.end; block++) {
        s->written[block] |= bits_in_block(words, block);
    }
}

// Marks the words that are neither written nor loaded yet, and counts them.
static uint32_t load(const survey *s, uint64_t *marks, span words) {
    uint32_t count = 0;
    for (uint32_t block = words.start / 64; block * 64 < words.end; block++) {
        uint64_t fresh =
            bits_in_block(words, block) & ~(s->written[block] | s->fixed[block] | marks[block]);
        marks[block] |= fresh;
        count += fresh == UINT64_MAX ? 64 : (uint32_t)__builtin_popcountll(fresh);
    }
    return count;
}

static void clear(uint64_t *marks, span words) {
    memset(&marks[words.start / 64], 0, ((words.end + 63) / 64 - words.start / 64) * sizeof *marks);
}

// Counts the written words run by run, and clears them.
static void read_back(survey *s) {
    uint64_t words = 0;
    uint64_t cost = 0;
    uint32_t start = 0;
    uint64_t previous = 0; // whether the word before this block is written
    for (uint32_t block = 0; block < s->blocks; block++) {
        uint64_t bits = s->written[block];
        for (uint64_t edges = bits ^ (bits << 1 | previous); edges; edges &= edges - 1) {
            uint32_t bit = (uint32_t)__builtin_ctzll(edges);
            uint32_t word = block * 64 + bit;
            if (bits >> bit & 1) {
                start = word;
            } else {
                words += word - start;
                cost += ts_read_cost(
                    s->machine, ts_memory_start(s->machine) + start * TS_WORD_BYTES, word - start);
            }
        }
        previous = bits >> 63;
        s->written[block] = 0;
    }
    s->host.words_out += (double)words * s->phase->iterations;
    s->host.read_cost += (double)cost * s->phase->iterations;
}

static bool is_moving_read(const survey *s, touch item) {
    return item.address == TS_NONE && s->phase->transfers[item.transfer].address_count > 1;
}

// Keeps the moving reads, and the writes that might come before one of them.
static uint32_t keep_moving(const survey *s, touch *items, uint32_t count) {
    span reach = {UINT32_MAX, 0};
    for (uint32_t k = 0; k < count; k++) {
        for (uint32_t i = 0; is_moving_read(s, items[k]) && i < s->phase->iterations; i++) {
            span words = span_of(s, items[k], i);
            reach = (span){TS_MIN(reach.start, words.start), TS_MAX(reach.end, words.end)};
        }
    }
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        span words = span_of(s, items[k], 0);
        bool near = words.start < reach.end && words.end > reach.start;
        if (items[k].address == TS_NONE ? is_moving_read(s, items[k]) : near) {
            items[kept++] = items[k];
        }
    }
    return kept;
}

static void survey_iteration(survey *s, const touch *items, uint32_t count, uint32_t iteration) {
    for (uint32_t k = 0; k < count; k++) {
        span words = span_of(s, items[k], iteration);
        if (items[k].address == TS_NONE) {
            s->host.words_in += load(s, s->loaded, words);
        } else {
            mark_written(s, words);
        }
    }
    for (uint32_t k = 0; k < count; k++) {
        clear(items[k].address == TS_NONE ? s->loaded : s->written,
              span_of(s, items[k], iteration));
    }
}

static void survey_tile(survey *s, touch *items, uint32_t count) {
    for (uint32_t k = 0; k < count; k++) {
        if (items[k].address != TS_NONE) {
            mark_written(s, span_of(s, items[k], 0));
        } else if (!is_moving_read(s, items[k])) {
            s->host.words_in +=
                (double)load(s, s->fixed, span_of(s, items[k], 0)) * s->phase->iterations;
        }
    }
    read_back(s);
    count = keep_moving(s, items, count);
    for (uint32_t i = 0; count && i < s->phase->iterations; i++) {
        survey_iteration(s, items, count, i);
    }
    memset(s->fixed, 0, s->blocks * sizeof *s->fixed);
}

// Lists the accesses tile after tile, each tile's in the transfers' order. ends[tile] is left at
// the end of that tile's.
static touch *list_accesses(ts_arena *arena, const ts_phase *phase, uint32_t *ends) {
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        ends[phase->transfers[t].source + 1]++;
    }
    for (uint32_t d = 0; d < phase->destination_count; d++) {
        ends[phase->destinations[d].tile + 1]++;
    }
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        ends[tile + 1] += ends[tile];
    }
    touch *items = TS_NEW(arena, touch, ends[phase->tile_count]);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        items[ends[transfer->source]++] = (touch){t, TS_NONE};
        const ts_destination *destinations = ts_destinations(phase, transfer);
        for (uint32_t d = 0; d < transfer->destination_count; d++) {
            items[ends[destinations[d].tile]++] = (touch){t, destinations[d].address};
        }
    }
    return items;
}

ts_host_movement ts_host_movement_of(ts_arena *arena, const ts_machine *machine,
                                     const ts_phase *phase) {
    ts_arena *scratch = ts_arena_child(arena);
    // The last block lies past memory, so that a run which reaches the end has an edge there.
    size_t blocks = (ts_memory_end(machine) - ts_memory_start(machine)) / TS_WORD_BYTES / 64 + 1;
    survey s = {.machine = machine,
                .phase = phase,
                .blocks = blocks,
                .written = TS_NEW(scratch, uint64_t, blocks),
                .fixed = TS_NEW(scratch, uint64_t, blocks),
                .loaded = TS_NEW(scratch, uint64_t, blocks)};
    uint32_t *ends = TS_NEW(scratch, uint32_t, phase->tile_count + 1);
    touch *items = list_accesses(scratch, phase, ends);
    for (uint32_t tile = 0, start = 0; tile < ts_real_tile_count(phase); start = ends[tile++]) {
        if (ends[tile] > start) {
            survey_tile(&s, &items[start], ends[tile] - start);
        }
    }
    ts_arena_free(scratch);
    return s.host;
}
