// Two steps. Tile by tile, each read is cut into pieces that take the words of one write. Then, in
// order of time, each piece copies the roots of the words that this write came from.
//
// Most reads come after the last write to their words. These share one piece for each of the tile's
// spans, so that a gathered buffer costs no more for being forwarded many times.
#include "sim/judge/forwarding.h"

#include "sim/base/sort.h"

// Here a word is a word's number on its tile, as in the span map.
typedef struct {
    uint32_t word;
    ts_slice root;
} fragment;

typedef struct {
    uint32_t word;
    uint32_t cycle; // all of it was written before this, and none of it is read before this
    ts_slice source;
    uint32_t first_fragment, end_fragment;
} piece;

typedef struct {
    uint32_t read;
    uint32_t first_word;
    ts_part part; // that reaches memory
    bool reads_final;
    uint32_t first_piece, end_piece; // between pieces, it takes initial memory
} forwarder;

struct ts_forwarding {
    ts_arena *arena;
    ts_memory memory;
    const ts_copies *copies;
    ts_span_map *map;
    bool moves;
    uint32_t iteration;
    uint32_t forwarder_count;
    forwarder *forwarders;  // by tile, then time
    uint32_t *forwarder_of; // for each read, or TS_NONE
    bool *shared;           // for each span: whether it is to get a shared piece
    TS_VECTOR(piece) pieces;
    TS_VECTOR(fragment) fragments;
    TS_VECTOR(ts_keyed) order;
};

// A tile's writes that the map does not hold yet. It may hold the start of the first.
typedef struct {
    uint32_t next, end;
    uint32_t words_done;
} pending_writes;

// A run's times as forwarding sees them. Interleaved runs are cut so that each can be taken to
// happen at once (see interleaving.h).
typedef struct {
    uint32_t cycle, pace;
} timing;

static timing write_timing(const ts_copies *copies, const ts_write *write) {
    return copies->interleaved
               ? (timing){ts_write_cycle(copies, write, write->words - 1), TS_AT_ONCE}
               : (timing){write->cycle, write->pace};
}

static bool meets_write(const ts_memory *memory, const ts_read *read, uint32_t address) {
    ts_part part = ts_accessible(memory->machine, address, read->words, read->pace);
    uint32_t start = address + TS_WORD_BYTES * part.first;
    uint32_t bytes = TS_WORD_BYTES * (part.end - part.first);
    if (bytes == 0 ||
        !(ts_element_set(memory->machine, start, bytes) & memory->written_elements[read->tile])) {
        return false;
    }
    uint32_t span = ts_memory_find(memory, read->tile, start);
    return span < memory->first_span[read->tile + 1] &&
           memory->spans.items[span].address < start + bytes;
}

static bool ever_meets_write(const ts_memory *memory, const ts_read *read) {
    uint32_t iterations = read->motion == TS_NONE ? 1 : memory->copies->iterations;
    for (uint32_t i = 0; i < iterations; i++) {
        if (meets_write(memory, read, ts_read_address(memory->copies, read, i))) {
            return true;
        }
    }
    return false;
}

static void advance_to(ts_forwarding *self, pending_writes *pending, uint32_t cycle) {
    for (; pending->next < pending->end; pending->next++, pending->words_done = 0) {
        const ts_write *write = &self->copies->writes.items[pending->next];
        timing when = write_timing(self->copies, write);
        if (when.cycle >= cycle) {
            return;
        }
        uint64_t possible = (uint64_t)(cycle - when.cycle) << when.pace;
        uint32_t first = write->address / TS_WORD_BYTES;
        pending->words_done = (uint32_t)TS_MIN(possible, write->words);
        if (!write->lost) {
            ts_span_map_assign(self->map, first, first + pending->words_done, pending->next);
        }
        if (pending->words_done < write->words) {
            return;
        }
    }
}

// Shortens a part of a read, so that no pending write reaches any of its words before it does. A
// long read may take words that arrive after it starts.
static uint32_t settled_end(const ts_forwarding *self, pending_writes pending, const ts_read *read,
                            uint32_t first_word, ts_part part) {
    for (; pending.next < pending.end; pending.next++, pending.words_done = 0) {
        const ts_write *write = &self->copies->writes.items[pending.next];
        if (write->cycle >= read->cycle + ((part.end - 1) >> read->pace)) {
            break;
        }
        uint32_t write_word = write->address / TS_WORD_BYTES;
        uint32_t met = TS_MAX(write_word + pending.words_done, first_word + part.first);
        if (write->lost || met >= TS_MIN(write_word + write->words, first_word + part.end)) {
            continue;
        }
        uint32_t met_cycle = write->cycle + ((met - write_word) >> write->pace);
        uint64_t read_by_then = (uint64_t)(met_cycle - read->cycle + 1) << read->pace;
        uint64_t settled = TS_MAX(met - first_word, read_by_then);
        part.end = (uint32_t)TS_MIN(part.end, settled);
    }
    return part.end;
}

static void add_pieces(ts_forwarding *self, uint32_t first_word, ts_part part, uint32_t cycle) {
    uint32_t last = first_word + part.end;
    for (uint32_t word = first_word + part.first, end = 0; word < last; word = end) {
        uint32_t owner = ts_span_map_owner(self->map, word);
        end = ts_span_map_end(self->map, word);
        end = TS_MIN(end, last);
        if (owner != TS_NONE) {
            const ts_write *write = &self->copies->writes.items[owner];
            *TS_PUSH(self->arena, &self->pieces) = (piece){
                .word = word,
                .cycle = cycle,
                .source = ts_write_slice(write, TS_WORD_BYTES * word, end - word),
            };
        }
    }
}

static void cut_read(ts_forwarding *self, pending_writes *pending, forwarder *entry) {
    const ts_read *read = &self->copies->reads.items[entry->read];
    entry->first_piece = self->pieces.count;
    for (ts_part left = entry->part; left.first < left.end;) {
        bool at_once = self->copies->interleaved;
        uint32_t cycle = read->cycle + (at_once ? 0 : left.first >> read->pace);
        advance_to(self, pending, cycle);
        ts_part part = left;
        if (!at_once) {
            part.end = settled_end(self, *pending, read, entry->first_word, left);
        }
        add_pieces(self, entry->first_word, part, cycle);
        left.first = part.end;
    }
    entry->end_piece = self->pieces.count;
}

static uint32_t cycle_after(const ts_forwarding *self, const ts_write *write) {
    return ts_write_cycle(self->copies, write, write->words - 1) + 1;
}

// Finds the read's address in this iteration. If it comes after the last write to all of its words,
// it marks their spans as needing shared pieces.
static void place_read(ts_forwarding *self, forwarder *entry) {
    const ts_memory *memory = &self->memory;
    const ts_read *read = &self->copies->reads.items[entry->read];
    uint32_t address = ts_read_address(self->copies, read, self->iteration);
    entry->first_word = address / TS_WORD_BYTES;
    entry->part = ts_accessible(memory->machine, address, read->words, read->pace);
    entry->reads_final = entry->part.end - entry->part.first == read->words;
    uint32_t end = ts_word_address(address, read->words);
    for (uint32_t i = ts_memory_find(memory, read->tile, address);
         entry->reads_final && i < memory->first_span[read->tile + 1] &&
         memory->spans.items[i].address < end;
         i++) {
        const ts_write *write = &self->copies->writes.items[memory->spans.items[i].write];
        entry->reads_final = cycle_after(self, write) <= read->cycle;
        self->shared[i] |= entry->reads_final;
    }
}

static void add_shared_pieces(ts_forwarding *self, uint32_t tile) {
    const ts_memory *memory = &self->memory;
    for (uint32_t i = memory->first_span[tile]; i < memory->first_span[tile + 1]; i++) {
        if (self->shared[i]) {
            const ts_span *span = &memory->spans.items[i];
            const ts_write *write = &self->copies->writes.items[span->write];
            *TS_PUSH(self->arena, &self->pieces) = (piece){
                .word = span->address / TS_WORD_BYTES,
                .cycle = cycle_after(self, write),
                .source = ts_write_slice(write, span->address, span->words),
            };
            self->shared[i] = false;
        }
    }
}

// Cuts the reads of one tile from the first on, and returns the next tile's first.
static uint32_t cut_reads(ts_forwarding *self, uint32_t first) {
    const ts_copies *copies = self->copies;
    forwarder *all = self->forwarders;
    uint32_t tile = copies->reads.items[all[first].read].tile;
    uint32_t end = first;
    for (; end < self->forwarder_count && copies->reads.items[all[end].read].tile == tile; end++) {
        place_read(self, &all[end]);
    }
    uint32_t first_shared = self->pieces.count;
    add_shared_pieces(self, tile);
    uint32_t end_shared = self->pieces.count;
    pending_writes pending = {copies->first_write[tile], copies->first_write[tile + 1], 0};
    ts_span_map_clear(self->map);
    for (uint32_t i = first; i < end; i++) {
        if (all[i].reads_final) {
            all[i].first_piece = first_shared;
            all[i].end_piece = end_shared;
        } else {
            cut_read(self, &pending, &all[i]);
        }
    }
    return end;
}

// Roots that follow on are joined, so that a buffer does not crumble along a chain of splits.
static void add_fragment(ts_forwarding *self, const piece *to, fragment added) {
    if (self->fragments.count > to->first_fragment) {
        ts_slice *last = &self->fragments.items[self->fragments.count - 1].root;
        if (last->read == added.root.read && last->offset + last->words == added.root.offset) {
            last->words += added.root.words;
            return;
        }
    }
    *TS_PUSH(self->arena, &self->fragments) = added;
}

static void find_roots(ts_forwarding *self, piece *of) {
    of->first_fragment = self->fragments.count;
    for (uint32_t done = 0; done < of->source.words;) {
        ts_slice rest = {of->source.read, of->source.offset + done, of->source.words - done};
        ts_slice root = ts_forwarded_root(self, rest);
        add_fragment(self, of, (fragment){of->word + done, root});
        done += root.words;
    }
    of->end_fragment = self->fragments.count;
}

void ts_forwarding_follow(ts_forwarding *forwarding, uint32_t iteration) {
    if (forwarding->iteration == iteration) {
        return;
    }
    forwarding->iteration = iteration;
    forwarding->pieces.count = 0;
    for (uint32_t next = 0; next < forwarding->forwarder_count;) {
        next = cut_reads(forwarding, next);
    }
    uint32_t count = forwarding->pieces.count;
    TS_RESERVE(forwarding->arena, &forwarding->order, count);
    ts_keyed *order = forwarding->order.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){forwarding->pieces.items[i].cycle, i};
    }
    ts_sort_keyed(forwarding->arena, order, count);
    forwarding->fragments.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        find_roots(forwarding, &forwarding->pieces.items[order[i].index]);
    }
}

ts_forwarding *ts_forwarding_find(ts_arena *arena, const ts_memory *memory, ts_span_map *map) {
    const ts_copies *copies = memory->copies;
    TS_VECTOR(ts_keyed) found = {0};
    for (uint32_t i = 0; i < copies->reads.count; i++) {
        const ts_read *read = &copies->reads.items[i];
        if (memory->written_elements[read->tile] && ever_meets_write(memory, read)) {
            *TS_PUSH(arena, &found) = (ts_keyed){(uint64_t)read->tile << 32 | read->cycle, i};
        }
    }
    if (found.count == 0) {
        return NULL;
    }
    ts_sort_keyed(arena, found.items, found.count);
    ts_forwarding *self = TS_NEW(arena, ts_forwarding, 1);
    *self = (ts_forwarding){
        .arena = arena,
        .memory = *memory,
        .copies = copies,
        .map = map,
        .iteration = TS_NONE,
        .forwarder_count = found.count,
        .forwarders = TS_NEW(arena, forwarder, found.count),
        .shared = TS_NEW(arena, bool, memory->spans.count),
        .forwarder_of = TS_NEW_RAW(arena, uint32_t, copies->reads.count),
    };
    for (uint32_t i = 0; i < copies->reads.count; i++) {
        self->forwarder_of[i] = TS_NONE;
    }
    for (uint32_t i = 0; i < found.count; i++) {
        uint32_t read = found.items[i].index;
        self->forwarders[i].read = read;
        self->forwarder_of[read] = i;
        self->moves |= copies->reads.items[read].motion != TS_NONE;
    }
    ts_forwarding_follow(self, 0);
    return self;
}

bool ts_roots_move(const ts_forwarding *forwarding) {
    return forwarding && forwarding->moves;
}

bool ts_forwards(const ts_forwarding *forwarding, uint32_t read) {
    return forwarding && forwarding->forwarder_of[read] != TS_NONE;
}

bool ts_reads_final(const ts_forwarding *forwarding, uint32_t read) {
    return ts_forwards(forwarding, read) &&
           forwarding->forwarders[forwarding->forwarder_of[read]].reads_final;
}

ts_slice ts_forwarded_root(const ts_forwarding *forwarding, ts_slice slice) {
    if (!ts_forwards(forwarding, slice.read)) {
        return slice;
    }
    const forwarder *entry = &forwarding->forwarders[forwarding->forwarder_of[slice.read]];
    const piece *pieces = forwarding->pieces.items;
    uint64_t word = (uint64_t)entry->first_word + slice.offset;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, entry->first_piece, entry->end_piece,
                   pieces[at].word + pieces[at].source.words > word);
    if (at == entry->end_piece) {
        return slice;
    }
    const piece *met = &pieces[at];
    if (met->word > word) {
        slice.words = TS_MIN(slice.words, met->word - (uint32_t)word);
        return slice;
    }
    const fragment *fragments = forwarding->fragments.items;
    TS_FIRST_WHERE(at, met->first_fragment, met->end_fragment,
                   fragments[at].word + fragments[at].root.words > word);
    ts_slice root = fragments[at].root;
    uint32_t skipped = (uint32_t)word - fragments[at].word;
    return (ts_slice){root.read, root.offset + skipped, TS_MIN(slice.words, root.words - skipped)};
}
