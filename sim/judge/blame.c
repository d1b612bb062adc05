#include "sim/judge/blame.h"

#include "sim/base/sort.h"

// Searches give up after so many, so that blame costs little however many reads a tile has.
enum {
    MOST_CANDIDATES = 256,
    MOST_MOVING_CANDIDATES = 4096,
};

// Reads by tile and by their address in iteration 0.
struct ts_read_index {
    const ts_copies *copies;
    ts_keyed *order;
    uint32_t *farthest; // of the reads up to each entry, the one that ends last
};

static uint64_t position(uint32_t tile, uint32_t address) {
    return (uint64_t)tile << 32 | address;
}

static uint64_t end_position(const ts_read *read) {
    return position(read->tile, ts_word_address(read->address, read->words));
}

static ts_read_index *index_reads(ts_arena *arena, const ts_copies *copies) {
    const ts_read *reads = copies->reads.items;
    uint32_t count = copies->reads.count;
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    uint32_t *farthest = TS_NEW_RAW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){position(reads[i].tile, reads[i].address), i};
    }
    ts_sort_keyed(arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t read = order[i].index;
        bool passes = i == 0 || end_position(&reads[read]) > end_position(&reads[farthest[i - 1]]);
        farthest[i] = passes ? read : farthest[i - 1];
    }
    ts_read_index *index = TS_NEW(arena, ts_read_index, 1);
    *index = (ts_read_index){copies, order, farthest};
    return index;
}

static const ts_read_index *transfer_index(ts_judge *judge) {
    if (!judge->transfer_index) {
        judge->transfer_index = index_reads(judge->arena, &judge->transfers);
    }
    return judge->transfer_index;
}

typedef bool preference(const ts_judge *judge, uint32_t read, uint32_t tile);

// A read of the word, a preferred one if it is among the nearest. TS_NONE if there is none.
static uint32_t find_read(const ts_judge *judge, const ts_read_index *index, uint64_t word,
                          preference *preferred, uint32_t tile) {
    const ts_read *reads = index->copies->reads.items;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, index->copies->reads.count, index->order[at].key > word);
    uint32_t found = TS_NONE;
    for (uint32_t tried = 0; at-- > 0 && tried < MOST_CANDIDATES; tried++) {
        if (end_position(&reads[index->farthest[at]]) <= word) {
            break;
        }
        uint32_t read = index->order[at].index;
        if (end_position(&reads[read]) > word && preferred(judge, read, tile)) {
            return read;
        }
        found = index->farthest[at];
    }
    return found;
}

static bool goes_to(const ts_judge *judge, uint32_t transfer, uint32_t tile) {
    const ts_copies *copies = &judge->transfers;
    uint32_t end = copies->first_write[tile + 1];
    uint32_t at = 0;
    TS_FIRST_WHERE(at, copies->first_write[tile], end, copies->writes.items[at].read >= transfer);
    return at < end && copies->writes.items[at].read == transfer;
}

static bool lacks_taker(const ts_judge *judge, uint32_t send, uint32_t tile) {
    (void)tile;
    return !judge->delivered || !judge->delivered[send];
}

void ts_blame_word(ts_fault *fault, uint32_t word) {
    if (fault) {
        fault->word = word;
    }
}

void ts_blame_tile(ts_fault *fault, uint32_t other_tile, int64_t other_cycle) {
    if (fault) {
        fault->other_tile = other_tile;
        fault->other_cycle = other_cycle < 0 ? TS_NONE : (uint32_t)other_cycle;
    }
}

void ts_blame_memory(ts_fault *fault, uint32_t address, uint32_t words) {
    if (fault) {
        fault->address = address < TS_NOWHERE ? address : TS_NONE;
        fault->words = words;
    }
}

void ts_blame_send(ts_judge *judge, ts_fault *fault, uint32_t send, uint32_t offset) {
    if (!fault) {
        return;
    }
    const ts_read *read = &judge->sent.reads.items[send];
    if (read->tile != fault->tile) {
        ts_blame_tile(fault, read->tile, ts_read_cycle(&judge->sent, read, offset));
    }
    if (fault->transfer != TS_NONE) {
        return;
    }
    uint64_t word = position(read->tile, ts_word_address(read->address, offset));
    fault->transfer = find_read(judge, transfer_index(judge), word, goes_to, fault->tile);
}

uint32_t ts_transfer_reading(ts_judge *judge, ts_origin word, uint32_t iteration, uint32_t tile) {
    const ts_read_index *index = transfer_index(judge);
    const ts_copies *transfers = &judge->transfers;
    if (iteration == 0 || transfers->motions.count == 0) {
        return find_read(judge, index, position(word.tile, word.address), goes_to, tile);
    }
    // The index does not hold for later iterations, but it still lists the tile's transfers.
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, transfers->reads.count, index->order[at].key >= position(word.tile, 0));
    uint32_t end = TS_MIN(transfers->reads.count, at + MOST_MOVING_CANDIDATES);
    uint32_t found = TS_NONE;
    for (; at < end && index->order[at].key < position(word.tile + 1, 0); at++) {
        uint32_t transfer = index->order[at].index;
        const ts_read *read = &transfers->reads.items[transfer];
        if (word.address - ts_read_address(transfers, read, iteration) <
                TS_WORD_BYTES * read->words &&
            (found == TS_NONE || goes_to(judge, transfer, tile))) {
            found = transfer;
        }
    }
    return found;
}

ts_slice ts_send_meant_for(ts_judge *judge, uint32_t transfer, uint32_t offset) {
    if (!judge->send_index) {
        judge->send_index = index_reads(judge->arena, &judge->sent);
    }
    const ts_read *meant = &judge->transfers.reads.items[transfer];
    uint32_t address = ts_word_address(meant->address, offset);
    uint32_t send =
        find_read(judge, judge->send_index, position(meant->tile, address), lacks_taker, 0);
    if (send == TS_NONE) {
        return (ts_slice){TS_NONE, 0, 0};
    }
    return (ts_slice){send, (address - judge->sent.reads.items[send].address) / TS_WORD_BYTES, 1};
}
