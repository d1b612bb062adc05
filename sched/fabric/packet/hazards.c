// Finds where messages meet in memory. It goes word by word, which costs less than simulating them.
#include "sched/fabric/packet/parts.h"
#include "sched/overlaps.h"
#include "sim/base/sort.h"

// Of a word of memory. It counts only if `tile` is the one at hand.
typedef struct {
    uint32_t tile;
    uint32_t writer; // the last message that wrote it + 1, or 0
    bool was_read;   // since then
} history;

typedef struct {
    uint32_t message, tile, address, words;
    bool writes;
} access;

typedef struct {
    ts_arena *scratch;
    const uint32_t *first_cell; // a tile on which nothing meets has no cells
    TS_VECTOR(access) accesses;
    history *words;
    ts_hazards hazards;
} finder;

static void add_access(finder *self, access added) {
    if (self->first_cell[added.tile + 1] > self->first_cell[added.tile]) {
        *TS_PUSH(self->scratch, &self->accesses) = added;
    }
}

static void list_accesses(finder *self, const ts_phase *phase, const ts_message *message,
                          uint32_t index) {
    const ts_piece *piece = message->piece;
    const ts_transfer *transfer = &phase->transfers[piece->transfer];
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        uint32_t address = ts_piece_source_address(phase, piece, i);
        if (i == 0 || address != ts_piece_source_address(phase, piece, i - 1)) {
            add_access(self, (access){index, transfer->source, address, piece->words, false});
        }
    }
    for (uint32_t i = 0; i < message->receiver_count; i++) {
        ts_destination to = ts_piece_destination(phase, piece, message->first_receiver + i);
        add_access(self, (access){index, to.tile, to.address, piece->words, true});
    }
}

static void follow(finder *self, const access *next) {
    history *words = &self->words[next->address / TS_WORD_BYTES];
    uint32_t last_writer = 0;
    bool was_read = false;
    for (history *word = words; word < words + next->words; word++) {
        if (word->tile != next->tile) {
            *word = (history){.tile = next->tile};
        }
        if (word->writer && word->writer != last_writer) {
            *TS_PUSH(self->scratch, &self->hazards) =
                (ts_hazard){next->message, next->tile, word->writer - 1};
            last_writer = word->writer;
        }
        if (next->writes) {
            was_read |= word->was_read;
            *word = (history){.tile = next->tile, .writer = next->message + 1};
        } else {
            word->was_read = true;
        }
    }
    if (was_read) {
        *TS_PUSH(self->scratch, &self->hazards) = (ts_hazard){next->message, next->tile, TS_NONE};
    }
}

ts_hazards ts_find_hazards(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_message *messages, uint32_t count) {
    finder self = {.scratch = ts_arena_child(arena)};
    self.first_cell = ts_overlaps_find(self.scratch, machine, phase).first_cell;
    ts_hazards sorted = {0};
    for (uint32_t i = 0; i < count && self.first_cell; i++) {
        list_accesses(&self, phase, &messages[i], i);
    }
    if (self.accesses.count) {
        self.words = TS_NEW(self.scratch, history, ts_memory_end(machine) / TS_WORD_BYTES);
        ts_keyed *order = TS_NEW_RAW(self.scratch, ts_keyed, self.accesses.count);
        for (uint32_t i = 0; i < self.accesses.count; i++) {
            order[i] = (ts_keyed){self.accesses.items[i].tile, i};
        }
        ts_sort_keyed(self.scratch, order, self.accesses.count);
        for (uint32_t i = 0; i < self.accesses.count; i++) {
            follow(&self, &self.accesses.items[order[i].index]);
        }
        order = TS_NEW_RAW(self.scratch, ts_keyed, self.hazards.count);
        for (uint32_t i = 0; i < self.hazards.count; i++) {
            order[i] = (ts_keyed){self.hazards.items[i].message, i};
        }
        ts_sort_keyed(self.scratch, order, self.hazards.count);
        for (uint32_t i = 0; i < self.hazards.count; i++) {
            *TS_PUSH(arena, &sorted) = self.hazards.items[order[i].index];
        }
    }
    ts_arena_free(self.scratch);
    return sorted;
}
