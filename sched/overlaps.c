#include "sched/overlaps.h"

#include "sim/base/sort.h"

#include <string.h>

// Words from the start of memory.
typedef struct {
    uint32_t first, end;
} span;

typedef struct {
    uint32_t *first; // by tile, with one more entry
    span *spans;
} spans_by_tile;

static span span_at(const ts_machine *machine, uint32_t address, uint32_t words) {
    uint32_t first = (address - ts_memory_start(machine)) / TS_WORD_BYTES;
    return (span){first, first + words};
}

// Turns counts, stored two entries up, into where each tile's spans start, stored one entry up.
// Filling the spans in then moves each start to its own entry.
static void make_room(ts_arena *arena, spans_by_tile *list, uint32_t tile_count) {
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        list->first[tile + 2] += list->first[tile + 1];
    }
    list->spans = TS_NEW_RAW(arena, span, list->first[tile_count + 1]);
}

static void group_spans(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        spans_by_tile *reads, spans_by_tile *writes) {
    reads->first = TS_NEW(arena, uint32_t, phase->tile_count + 2);
    writes->first = TS_NEW(arena, uint32_t, phase->tile_count + 2);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        const ts_destination *to = ts_destinations(phase, transfer);
        reads->first[transfer->source + 2] += transfer->address_count;
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            writes->first[to[i].tile + 2]++;
        }
    }
    make_room(arena, reads, phase->tile_count);
    make_room(arena, writes, phase->tile_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        const ts_destination *to = ts_destinations(phase, transfer);
        for (uint32_t i = 0; i < transfer->address_count; i++) {
            reads->spans[reads->first[transfer->source + 1]++] =
                span_at(machine, ts_source_address(phase, transfer, i), transfer->words);
        }
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            writes->spans[writes->first[to[i].tile + 1]++] =
                span_at(machine, to[i].address, transfer->words);
        }
    }
}

// Whether any word of the span has its bit set. With `mark`, all of them have afterwards.
static inline bool meets(uint64_t *bits, span words, bool mark) {
    uint32_t first = words.first / 64;
    uint32_t last = (words.end - 1) / 64;
    uint64_t head = ~0ULL << words.first % 64;
    uint64_t tail = ~0ULL >> (63 - (words.end - 1) % 64);
    if (first == last) {
        head = tail = head & tail;
    }
    uint64_t met = (bits[first] & head) | (bits[last] & tail);
    for (uint32_t i = first + 1; i < last; i++) {
        met |= bits[i];
        if (mark) {
            bits[i] = ~0ULL;
        }
    }
    if (mark) {
        bits[first] |= head;
        bits[last] |= tail;
    }
    return met != 0;
}

// `written` has a bit for each word of a tile, and is clear before and after.
static bool tile_has_overlap(uint64_t *written, const spans_by_tile *reads,
                             const spans_by_tile *writes, uint32_t tile) {
    bool found = false;
    span hull = {UINT32_MAX, 0};
    for (uint32_t i = writes->first[tile]; i < writes->first[tile + 1] && !found; i++) {
        span words = writes->spans[i];
        hull = (span){TS_MIN(hull.first, words.first), TS_MAX(hull.end, words.end)};
        found = meets(written, words, true);
    }
    for (uint32_t i = reads->first[tile]; i < reads->first[tile + 1] && !found; i++) {
        span words = reads->spans[i];
        found = words.first < hull.end && hull.first < words.end && meets(written, words, false);
    }
    if (hull.end) {
        size_t count = (hull.end - 1) / 64 - hull.first / 64 + 1;
        memset(&written[hull.first / 64], 0, count * sizeof *written);
    }
    return found;
}

// Returns whether there is any.
static bool find_tiles_with_overlap(ts_arena *arena, const ts_machine *machine,
                                    const ts_phase *phase, bool *has_overlap) {
    ts_arena *scratch = ts_arena_child(arena);
    spans_by_tile reads;
    spans_by_tile writes;
    group_spans(scratch, machine, phase, &reads, &writes);
    uint32_t words = span_at(machine, ts_memory_end(machine), 0).first;
    uint64_t *written = TS_NEW(scratch, uint64_t, words / 64 + 1);
    bool any = false;
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        has_overlap[tile] = tile_has_overlap(written, &reads, &writes, tile);
        any |= has_overlap[tile];
    }
    ts_arena_free(scratch);
    return any;
}

// The accesses come with words where their cells will be.
static void list_accesses(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                          const bool *has_overlap, ts_overlaps *overlaps) {
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t i = 0; i < transfer->address_count && has_overlap[transfer->source]; i++) {
            uint32_t address = ts_source_address(phase, transfer, i);
            if (i == 0 || address != ts_source_address(phase, transfer, i - 1)) {
                span words = span_at(machine, address, transfer->words);
                *TS_PUSH(arena, &overlaps->accesses) = (ts_access){
                    t, transfer->source, words.first, words.end, TS_NONE, false, i == 0};
            }
        }
        const ts_destination *to = ts_destinations(phase, transfer);
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            if (has_overlap[to[i].tile]) {
                span words = span_at(machine, to[i].address, transfer->words);
                *TS_PUSH(arena, &overlaps->accesses) = (ts_access){
                    t,    to[i].tile, words.first, words.end, transfer->first_destination + i,
                    true, true};
            }
        }
    }
}

static void number_cells(ts_arena *arena, const ts_machine *machine, uint32_t tile_count,
                         ts_overlaps *overlaps) {
    uint32_t *first_cell = TS_NEW(arena, uint32_t, tile_count + 1);
    ts_arena *scratch = ts_arena_child(arena);
    ts_access *accesses = overlaps->accesses.items;
    uint32_t end_count = 2 * overlaps->accesses.count;
    ts_keyed *ends = TS_NEW_RAW(scratch, ts_keyed, end_count);
    for (uint32_t i = 0; i < end_count; i++) {
        const ts_access *access = &accesses[i / 2];
        uint32_t word = i % 2 ? access->end_cell : access->first_cell;
        ends[i] = (ts_keyed){(uint64_t)access->tile << 32 | word, i};
    }
    ts_sort_keyed(scratch, ends, end_count);
    uint32_t *addresses = TS_NEW_RAW(arena, uint32_t, end_count);
    uint32_t cell = 0;
    for (uint32_t i = 0; i < end_count; i++) {
        cell += i > 0 && ends[i].key != ends[i - 1].key;
        ts_access *access = &accesses[ends[i].index / 2];
        *(ends[i].index % 2 ? &access->end_cell : &access->first_cell) = cell;
        first_cell[access->tile + 1] = cell + 1;
        addresses[cell] = ts_memory_start(machine) + (uint32_t)ends[i].key * TS_WORD_BYTES;
    }
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        first_cell[tile + 1] = TS_MAX(first_cell[tile + 1], first_cell[tile]);
    }
    overlaps->first_cell = first_cell;
    overlaps->cell_addresses = addresses;
    ts_arena_free(scratch);
}

ts_overlaps ts_overlaps_find(ts_arena *arena, const ts_machine *machine, const ts_phase *phase) {
    ts_overlaps overlaps = {0};
    bool *has_overlap = TS_NEW(arena, bool, phase->tile_count);
    if (find_tiles_with_overlap(arena, machine, phase, has_overlap)) {
        list_accesses(arena, machine, phase, has_overlap, &overlaps);
        number_cells(arena, machine, phase->tile_count, &overlaps);
    }
    return overlaps;
}
