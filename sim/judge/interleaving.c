#include "sim/judge/interleaving.h"

#include "sim/base/search.h"
#include "sim/base/sort.h"

// A write, or a read at the address that it has in some iteration.
typedef struct {
    uint32_t index; // of the read or the write
    bool writes;
    uint32_t first_word, end_word; // in the tile's memory
    uint32_t first_cycle, last_cycle;
} access;

// Places at which runs are to be cut. The key is the run's index, and then the word in the run.
typedef TS_VECTOR(ts_keyed) cuts;

typedef struct {
    ts_arena *arena; // of the copies
    ts_arena *scratch;
    ts_copies *copies;
    cuts read_cuts, write_cuts;
    TS_VECTOR(access) accesses; // of one tile
    TS_VECTOR(ts_keyed) order;
    ts_indices running;
} cutter;

static uint32_t cycle_at(const ts_copies *copies, const access *run, uint32_t word) {
    word -= run->first_word;
    return run->writes ? ts_write_cycle(copies, &copies->writes.items[run->index], word)
                       : ts_read_cycle(copies, &copies->reads.items[run->index], word);
}

static void add_cut(cutter *self, const access *run, uint32_t word) {
    if (word > run->first_word && word < run->end_word) {
        cuts *list = run->writes ? &self->write_cuts : &self->read_cuts;
        *TS_PUSH(self->scratch, list) =
            (ts_keyed){(uint64_t)run->index << 32 | (word - run->first_word), 0};
    }
}

// Cuts the words that two runs share into parts, in each of which one run is wholly before the
// other. A read in the cycle of a write comes first.
static void separate(cutter *self, const access *write, const access *other) {
    const ts_copies *copies = self->copies;
    uint32_t end = TS_MIN(write->end_word, other->end_word);
    for (uint32_t word = TS_MAX(write->first_word, other->first_word); word < end;) {
        add_cut(self, write, word);
        add_cut(self, other, word);
        uint32_t written = cycle_at(copies, write, word);
        uint32_t met = cycle_at(copies, other, word);
        uint32_t next = 0;
        if (written < met) {
            TS_FIRST_WHERE(next, word + 1, end, cycle_at(copies, write, next) >= met);
        } else {
            // Of two writes, the earlier must end before the later starts.
            uint32_t limit = written + (!other->writes || met == written);
            TS_FIRST_WHERE(next, word + 1, end, cycle_at(copies, other, next) >= limit);
        }
        word = next;
    }
    add_cut(self, write, end);
    add_cut(self, other, end);
}

static bool share_words(const access *a, const access *b) {
    return a->first_word < b->end_word && b->first_word < a->end_word;
}

// Takes accesses whose addresses form one unbroken span, and separates those that meet in time too.
static void separate_group(cutter *self, ts_keyed *group, uint32_t count) {
    const access *all = self->accesses.items;
    for (uint32_t i = 0; i < count; i++) {
        group[i].key = all[group[i].index].first_cycle;
    }
    ts_sort_keyed(self->scratch, group, count);
    ts_indices *running = &self->running;
    running->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const access *next = &all[group[i].index];
        uint32_t kept = 0;
        for (uint32_t k = 0; k < running->count; k++) {
            const access *earlier = &all[running->items[k]];
            if (earlier->last_cycle < next->first_cycle) {
                continue;
            }
            running->items[kept++] = running->items[k];
            if ((earlier->writes || next->writes) && share_words(earlier, next)) {
                separate(self, next->writes ? next : earlier, next->writes ? earlier : next);
            }
        }
        running->count = kept;
        *TS_PUSH(self->scratch, running) = group[i].index;
    }
}

static void separate_tile(cutter *self) {
    const access *all = self->accesses.items;
    uint32_t count = self->accesses.count;
    TS_RESERVE(self->scratch, &self->order, count);
    ts_keyed *order = self->order.items;
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){all[i].first_word, i};
    }
    ts_sort_keyed(self->scratch, order, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t reach = all[order[first].index].end_word;
        bool written = false;
        for (end = first; end < count && order[end].key < reach; end++) {
            reach = TS_MAX(reach, all[order[end].index].end_word);
            written |= all[order[end].index].writes;
        }
        if (written && end - first > 1) {
            separate_group(self, &order[first], end - first);
        }
    }
}

static void add_access(cutter *self, uint32_t index, bool writes, uint32_t address,
                       uint32_t words) {
    access run = {index, writes, address / TS_WORD_BYTES, address / TS_WORD_BYTES + words, 0, 0};
    run.first_cycle = cycle_at(self->copies, &run, run.first_word);
    run.last_cycle = cycle_at(self->copies, &run, run.end_word - 1);
    *TS_PUSH(self->scratch, &self->accesses) = run;
}

static void add_read(cutter *self, uint32_t index) {
    const ts_copies *copies = self->copies;
    const ts_read *read = &copies->reads.items[index];
    uint32_t last = TS_NONE;
    for (uint32_t i = 0; i < (read->motion == TS_NONE ? 1 : copies->iterations); i++) {
        uint32_t address = ts_read_address(copies, read, i);
        if (address != last) {
            add_access(self, index, false, address, read->words);
        }
        last = address;
    }
}

static void find_cuts(cutter *self) {
    const ts_copies *copies = self->copies;
    uint32_t count = copies->reads.count;
    ts_keyed *reads = TS_NEW_RAW(self->scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        reads[i] = (ts_keyed){copies->reads.items[i].tile, i};
    }
    ts_sort_keyed(self->scratch, reads, count);
    for (uint32_t tile = 0, next = 0; tile < copies->tile_count; tile++) {
        self->accesses.count = 0;
        for (uint32_t i = copies->first_write[tile]; i < copies->first_write[tile + 1]; i++) {
            const ts_write *write = &copies->writes.items[i];
            if (!write->lost) {
                add_access(self, i, true, write->address, write->words);
            }
        }
        bool written = self->accesses.count > 0;
        for (; next < count && reads[next].key == tile; next++) {
            if (written) {
                add_read(self, reads[next].index);
            }
        }
        separate_tile(self);
    }
    ts_sort_keyed(self->scratch, self->read_cuts.items, self->read_cuts.count);
    ts_sort_keyed(self->scratch, self->write_cuts.items, self->write_cuts.count);
}

// Where the part of a run that starts at `word` ends. Runs and their parts are asked for in order.
static uint32_t part_end(const cuts *list, uint32_t *next, uint32_t run, uint32_t word,
                         uint32_t words) {
    while (*next < list->count && list->items[*next].key <= ((uint64_t)run << 32 | word)) {
        ++*next;
    }
    return *next < list->count && list->items[*next].key >> 32 == run
               ? (uint32_t)list->items[*next].key
               : words;
}

// The rhythm of a run from one of its words on. A part may start within an item, so it gets a
// rhythm in place of a pace.
static uint32_t rhythm_from(cutter *self, uint32_t rhythm, uint8_t *pace, uint32_t word) {
    if (word == 0 || (rhythm == 0 && *pace == 0)) {
        return rhythm;
    }
    ts_rhythm later = rhythm ? self->copies->rhythms.items[rhythm - 1]
                             : (ts_rhythm){.beat_words = 1U << *pace, .beat_count = 1, .stride = 1};
    later.first_word += word;
    *pace = 0;
    return ts_copies_add_rhythm(self->arena, self->copies, later);
}

static ts_read part_of_read(cutter *self, ts_read read, uint32_t word, uint32_t end) {
    ts_copies *copies = self->copies;
    read.cycle = ts_read_cycle(copies, &read, word);
    read.rhythm = rhythm_from(self, read.rhythm, &read.pace, word);
    read.words = end - word;
    read.address = ts_word_address(read.address, word);
    if (word && read.motion != TS_NONE) {
        ts_motion motion = copies->motions.items[read.motion];
        motion.offset += (uint64_t)TS_WORD_BYTES * word;
        read.motion = copies->motions.count;
        *TS_PUSH(self->arena, &copies->motions) = motion;
    }
    return read;
}

// How the old reads map to their parts.
typedef struct {
    uint32_t *first_part; // by old read, and one more
    uint32_t *starts;     // by part: its first word in the old read
} read_parts;

static read_parts cut_reads(cutter *self) {
    ts_copies *copies = self->copies;
    uint32_t count = copies->reads.count;
    const ts_read *old = TS_COPY(self->scratch, ts_read, copies->reads.items, count);
    read_parts parts = {.first_part = TS_NEW(self->scratch, uint32_t, count + 1)};
    parts.starts = TS_NEW(self->scratch, uint32_t, (size_t)count + self->read_cuts.count);
    copies->reads.count = 0;
    for (uint32_t i = 0, next = 0; i < count; i++) {
        for (uint32_t word = 0, end = 0; word < old[i].words; word = end) {
            end = part_end(&self->read_cuts, &next, i, word, old[i].words);
            ts_read part = part_of_read(self, old[i], word, end);
            parts.starts[copies->reads.count] = word;
            *TS_PUSH(self->arena, &copies->reads) = part;
        }
        parts.first_part[i + 1] = copies->reads.count;
    }
    return parts;
}

// A write holds words of one read, so it is also cut where its read was.
static void add_write_parts(cutter *self, const read_parts *parts, const ts_write *write,
                            uint32_t word, uint32_t end) {
    ts_copies *copies = self->copies;
    uint32_t read = 0;
    TS_FIRST_WHERE(read, parts->first_part[write->read], parts->first_part[write->read + 1],
                   parts->starts[read] > write->offset + word);
    for (read--; word < end; read++) {
        ts_write part = *write;
        part.cycle = ts_write_cycle(copies, write, word);
        part.rhythm = rhythm_from(self, write->rhythm, &part.pace, word);
        part.address = ts_word_address(write->address, word);
        part.read = read;
        part.offset = write->offset + word - parts->starts[read];
        part.words = TS_MIN(end - word, copies->reads.items[read].words - part.offset);
        *TS_PUSH(self->arena, &copies->writes) = part;
        word += part.words;
    }
}

static void cut_writes(cutter *self, const read_parts *parts) {
    ts_copies *copies = self->copies;
    const ts_write *old =
        TS_COPY(self->scratch, ts_write, copies->writes.items, copies->writes.count);
    copies->writes.count = 0;
    for (uint32_t tile = 0, i = 0, next = 0; tile < copies->tile_count; tile++) {
        for (; i < copies->first_write[tile + 1]; i++) {
            for (uint32_t word = 0, end = 0; word < old[i].words; word = end) {
                end = part_end(&self->write_cuts, &next, i, word, old[i].words);
                add_write_parts(self, parts, &old[i], word, end);
            }
        }
        copies->first_write[tile + 1] = copies->writes.count;
    }
}

static void sort_writes(cutter *self, uint32_t tile) {
    const ts_copies *copies = self->copies;
    ts_write *writes = &copies->writes.items[copies->first_write[tile]];
    uint32_t count = copies->first_write[tile + 1] - copies->first_write[tile];
    if (count < 2) {
        return;
    }
    ts_arena *scratch = ts_arena_child(self->scratch);
    const ts_write *old = TS_COPY(scratch, ts_write, writes, count);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){ts_write_cycle(copies, &old[i], old[i].words - 1), i};
    }
    ts_sort_keyed(scratch, order, count);
    for (uint32_t i = 0; i < count; i++) {
        writes[i] = old[order[i].index];
    }
    ts_arena_free(scratch);
}

bool ts_copies_order(ts_arena *arena, ts_copies *copies) {
    cutter self = {.arena = arena, .scratch = ts_arena_child(arena), .copies = copies};
    find_cuts(&self);
    if (self.read_cuts.count || self.write_cuts.count) {
        read_parts parts = cut_reads(&self);
        cut_writes(&self, &parts);
    }
    for (uint32_t tile = 0; tile < copies->tile_count; tile++) {
        sort_writes(&self, tile);
    }
    ts_arena_free(self.scratch);
    return self.read_cuts.count > 0;
}
