// Runs the transfers in order over the cells of sched/overlaps.h. Memory is a list of segments,
// each of which one write has filled, or none.
#include "sched/meaning/meaning.h"

#include "sched/overlaps.h"
#include "sim/base/search.h"
#include "sim/base/sort.h"

enum {
    FREE_STEPS = 1 << 18,
    STEPS_PER_ACCESS = 16,
};

// A run that was read at its origin, in memory that the phase may write.
typedef struct {
    uint32_t run, first_cell, end_cell;
} first_read;

typedef struct {
    ts_arena *arena, *scratch;
    const ts_phase *phase;
    ts_overlaps overlaps;
    uint32_t cell_count;
    uint64_t *starts;       // a bit for each cell at which a segment starts
    uint32_t *writer;       // by such a cell: the access that filled the segment, or TS_NONE
    uint32_t *first_writer; // by cell: a transfer, or TS_NONE
    uint32_t *first_run;
    // Until all writes are known, a forwarded run's intact_until is the run that it is a part of.
    TS_VECTOR(ts_origin_run) runs;
    TS_VECTOR(first_read) first_reads;
    int64_t steps_left;
    bool complete;
} follower;

static uint32_t segment_start(const follower *f, uint32_t cell) {
    uint32_t word = cell / 64;
    uint64_t bits = f->starts[word] & ~0ULL >> (63 - cell % 64);
    while (!bits) {
        bits = f->starts[--word];
    }
    return word * 64 + 63 - (uint32_t)__builtin_clzll(bits);
}

// Where the segment that holds `cell` ends, or `limit` if that comes first.
static uint32_t segment_end(const follower *f, uint32_t cell, uint32_t limit) {
    uint32_t word = cell / 64;
    uint64_t bits = f->starts[word] & ~1ULL << cell % 64;
    while (!bits && word < limit / 64) {
        bits = f->starts[++word];
    }
    return bits ? TS_MIN(word * 64 + (uint32_t)__builtin_ctzll(bits), limit) : limit;
}

static void split_at(follower *f, uint32_t cell) {
    f->writer[cell] = f->writer[segment_start(f, cell)];
    f->starts[cell / 64] |= 1ULL << cell % 64;
}

static uint32_t words_between(const follower *f, uint32_t first_cell, uint32_t end_cell) {
    const uint32_t *addresses = f->overlaps.cell_addresses;
    return (addresses[end_cell] - addresses[first_cell]) / TS_WORD_BYTES;
}

static void follow_write(follower *f, uint32_t index) {
    const ts_access *write = &f->overlaps.accesses.items[index];
    split_at(f, write->first_cell);
    split_at(f, write->end_cell);
    for (uint32_t cell = write->first_cell, end = 0; cell < write->end_cell; cell = end) {
        end = segment_end(f, cell, write->end_cell);
        for (uint32_t fresh = cell; f->writer[cell] == TS_NONE && fresh < end; fresh++) {
            f->first_writer[fresh] = write->transfer;
        }
        if (cell > write->first_cell) {
            f->starts[cell / 64] &= ~(1ULL << cell % 64);
        }
    }
    f->writer[write->first_cell] = index;
}

static ts_origin_run run_at_origin(uint32_t transfer, uint32_t offset, uint32_t words) {
    return (ts_origin_run){transfer, offset, words, transfer, offset, TS_NONE, TS_NONE};
}

// Adds the runs of `wanted`, whose words a write has brought from `from` words into its transfer.
static void add_forwarded(follower *f, ts_origin_run wanted, const ts_access *write,
                          uint32_t from) {
    uint32_t at = 0;
    TS_FIRST_WHERE(at, f->first_run[write->transfer], f->first_run[write->transfer + 1],
                   f->runs.items[at].offset + f->runs.items[at].words > from);
    for (uint32_t done = 0; done < wanted.words; at++, f->steps_left--) {
        ts_origin_run whole = f->runs.items[at];
        uint32_t skipped = from + done - whole.offset;
        uint32_t words = TS_MIN(whole.words - skipped, wanted.words - done);
        *TS_PUSH(f->arena, &f->runs) = (ts_origin_run){.transfer = wanted.transfer,
                                                       .offset = wanted.offset + done,
                                                       .words = words,
                                                       .root = whole.root,
                                                       .root_offset = whole.root_offset + skipped,
                                                       .via = write->destination,
                                                       .intact_until = at};
        done += words;
    }
}

static void follow_read(follower *f, const ts_access *read) {
    uint32_t writer = f->writer[segment_start(f, read->first_cell)];
    for (uint32_t cell = read->first_cell, end = 0; cell < read->end_cell; cell = end) {
        bool given_up = f->steps_left-- < 0;
        end = given_up ? read->end_cell : segment_end(f, cell, read->end_cell);
        ts_origin_run run = run_at_origin(read->transfer, words_between(f, read->first_cell, cell),
                                          words_between(f, cell, end));
        if (given_up) {
            run.root = TS_NONE;
            f->complete = false;
            *TS_PUSH(f->arena, &f->runs) = run;
        } else if (writer == TS_NONE) {
            *TS_PUSH(f->scratch, &f->first_reads) = (first_read){f->runs.count, cell, end};
            *TS_PUSH(f->arena, &f->runs) = run;
        } else {
            const ts_access *write = &f->overlaps.accesses.items[writer];
            add_forwarded(f, run, write, words_between(f, write->first_cell, cell));
        }
        writer = f->writer[end];
    }
}

static void follow_transfers(follower *f) {
    const ts_access *accesses = f->overlaps.accesses.items;
    uint32_t count = f->overlaps.accesses.count;
    for (uint32_t t = 0, at = 0; t < f->phase->transfer_count; t++) {
        if (at < count && accesses[at].transfer == t && !accesses[at].writes) {
            follow_read(f, &accesses[at]);
        } else {
            *TS_PUSH(f->arena, &f->runs) = run_at_origin(t, 0, f->phase->transfers[t].words);
        }
        f->first_run[t + 1] = f->runs.count;
        for (; at < count && accesses[at].transfer == t; at++) {
            if (accesses[at].writes) {
                follow_write(f, at);
            }
        }
    }
}

// `written` counts, for each cell, those before it that the phase writes.
static void find_overwritten_origins(follower *f, const uint32_t *written) {
    for (uint32_t i = 0; i < f->first_reads.count; i++) {
        first_read read = f->first_reads.items[i];
        if (written[read.end_cell] == written[read.first_cell]) {
            continue;
        }
        ts_origin_run *run = &f->runs.items[read.run];
        f->steps_left -= read.end_cell - read.first_cell;
        run->intact_until = f->steps_left < 0 ? run->transfer : TS_NONE;
        for (uint32_t cell = read.first_cell; cell < read.end_cell && f->steps_left >= 0; cell++) {
            run->intact_until = TS_MIN(run->intact_until, f->first_writer[cell]);
        }
    }
    for (ts_origin_run *run = f->runs.items; run < f->runs.items + f->runs.count; run++) {
        if (run->via != TS_NONE) {
            run->intact_until = f->runs.items[run->intact_until].intact_until;
        }
    }
}

static bool is_steady(const follower *f, const uint32_t *written) {
    for (uint32_t i = 0, checked = TS_NONE; i < f->overlaps.accesses.count; i++) {
        const ts_access *access = &f->overlaps.accesses.items[i];
        if (access->writes || access->transfer == checked ||
            written[access->end_cell] == written[access->first_cell]) {
            continue;
        }
        checked = access->transfer;
        if (ts_transfer_moves(f->phase, &f->phase->transfers[checked])) {
            return false;
        }
    }
    return true;
}

// The segments that writes have filled, by destination. Gives each one's first cell.
static ts_keyed *filled_segments(const follower *f, uint32_t *count) {
    ts_keyed *segments = TS_NEW_RAW(f->scratch, ts_keyed, f->cell_count);
    for (uint32_t cell = 0; cell < f->cell_count; cell = segment_end(f, cell, f->cell_count)) {
        if (f->writer[cell] != TS_NONE) {
            uint32_t destination = f->overlaps.accesses.items[f->writer[cell]].destination;
            segments[(*count)++] = (ts_keyed){destination, cell};
        }
    }
    ts_sort_keyed(f->scratch, segments, *count);
    return segments;
}

static void list_deliveries(const follower *f, ts_meaning *meaning) {
    const ts_phase *phase = f->phase;
    const uint32_t *first_cell = f->overlaps.first_cell;
    uint32_t segment_count = 0;
    const ts_keyed *segment = filled_segments(f, &segment_count);
    const ts_keyed *segments_end = segment + segment_count;
    uint32_t *first = TS_NEW(f->arena, uint32_t, (size_t)phase->transfer_count + 1);
    ts_delivery *deliveries =
        TS_NEW_RAW(f->arena, ts_delivery, (size_t)phase->destination_count + segment_count);
    for (uint32_t t = 0, count = 0; t < phase->transfer_count; first[++t] = count) {
        const ts_transfer *transfer = &phase->transfers[t];
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            uint32_t index = transfer->first_destination + i;
            ts_destination to = phase->destinations[index];
            if (!first_cell || first_cell[to.tile] == first_cell[to.tile + 1]) {
                deliveries[count++] = (ts_delivery){index, 0, transfer->words};
            }
            for (; segment < segments_end && segment->key == index; segment++) {
                uint32_t cell = segment->index;
                deliveries[count++] = (ts_delivery){
                    index, (f->overlaps.cell_addresses[cell] - to.address) / TS_WORD_BYTES,
                    words_between(f, cell, segment_end(f, cell, f->cell_count))};
            }
        }
    }
    meaning->first_delivery = first;
    meaning->deliveries = deliveries;
}

ts_meaning ts_meaning_find(ts_arena *arena, const ts_machine *machine, const ts_phase *phase) {
    follower f = {
        .arena = arena, .scratch = ts_arena_child(arena), .phase = phase, .complete = true};
    f.overlaps = ts_overlaps_find(f.scratch, machine, phase);
    f.cell_count = f.overlaps.first_cell ? f.overlaps.first_cell[phase->tile_count] : 0;
    f.steps_left = FREE_STEPS + (int64_t)STEPS_PER_ACCESS * f.overlaps.accesses.count;
    f.starts = TS_NEW(f.scratch, uint64_t, f.cell_count / 64 + 1);
    f.writer = TS_NEW_RAW(f.scratch, uint32_t, (size_t)f.cell_count + 1);
    f.first_writer = TS_NEW_RAW(f.scratch, uint32_t, f.cell_count);
    f.first_run = TS_NEW(arena, uint32_t, (size_t)phase->transfer_count + 1);
    TS_RESERVE(arena, &f.runs, (size_t)phase->transfer_count + 1);
    f.starts[0] = 1;
    for (uint32_t cell = 0; cell < f.cell_count; cell++) {
        f.writer[cell] = f.first_writer[cell] = TS_NONE;
    }
    follow_transfers(&f);

    uint32_t *written = TS_NEW(f.scratch, uint32_t, (size_t)f.cell_count + 1);
    for (uint32_t cell = 0; cell < f.cell_count; cell++) {
        written[cell + 1] = written[cell] + (f.first_writer[cell] != TS_NONE);
    }
    find_overwritten_origins(&f, written);
    ts_meaning meaning = {.phase = phase,
                          .first_run = f.first_run,
                          .runs = f.runs.items,
                          .complete = f.complete,
                          .independent = f.overlaps.accesses.count == 0,
                          .steady = is_steady(&f, written)};
    list_deliveries(&f, &meaning);
    ts_arena_free(f.scratch);
    return meaning;
}
