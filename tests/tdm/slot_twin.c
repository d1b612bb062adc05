// A plain twin of the TDM simulator. It reads the rows' words itself, marks every phit of the table
// on a map of slots, and moves every word cycle by cycle through a model of memory.
#include "tests/tdm/support.h"

#include <assert.h>
#include <stdlib.h>

typedef struct {
    uint32_t slot, latency;
} packet;

typedef struct {
    uint32_t words, earliest_period;
    uint32_t word; // of the row, which has the source address; the destination's follows
} piece;

typedef struct {
    uint32_t source, tile, phits;
    TS_VECTOR(packet) packets;
    TS_VECTOR(piece) pieces;
} channel;

// A word on its way. Places are a tile << 32 | an address.
typedef struct {
    uint32_t source, row_word, offset;
    uint64_t to;
    uint32_t leaves, arrives;
    uint64_t value;
} flight;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_rows *rows;
    uint32_t period;
    uint8_t *held; // at [(tile * 6 + port) * period + slot]
    TS_VECTOR(channel) channels;
    TS_VECTOR(flight) flights;
    twin_verdict verdict;
} twin;

static void breach(twin *self, ts_rule rule) {
    self->verdict.rules |= ts_rule_bit(rule);
}

// The tile behind a port (east, west, south, north), or TS_NONE.
static uint32_t behind(const ts_machine *machine, uint32_t tile, uint32_t port, uint32_t *depth) {
    int width = (int)machine->grid.width;
    int height = (int)machine->grid.height;
    assert(width > 0 && height > 0);
    int x = (int)tile % width + (port == 0) - (port == 1);
    int y = (int)tile / width + (port == 2) - (port == 3);
    bool wraps = x < 0 || y < 0 || x == width || y == height;
    uint32_t next = (uint32_t)((x + width) % width + (y + height) % height * width);
    *depth = machine->tdm.link_depth;
    if (!machine->tdm.links) {
        return next == tile || (wraps && !machine->grid.wraps) ? TS_NONE : next;
    }
    for (uint32_t i = 0; i < machine->tdm.link_count; i++) {
        const ts_tdm_link *link = &machine->tdm.links[i];
        if (link->from == tile && link->to == next &&
            !(wraps && (port < 2 ? width : height) == 2)) {
            *depth = link->depth == TS_NONE ? *depth : link->depth;
            return next;
        }
    }
    return TS_NONE;
}

static uint32_t distance(const twin *self, uint32_t from, uint32_t to) {
    uint32_t tiles = self->machine->tile_count;
    uint32_t *steps = TS_NEW(self->arena, uint32_t, tiles); // plus 1
    steps[from] = 1;
    for (uint32_t step = 1; step <= tiles && !steps[to]; step++) {
        for (uint32_t i = 0, depth = 0; i < 4 * tiles; i++) {
            uint32_t next =
                steps[i / 4] == step ? behind(self->machine, i / 4, i % 4, &depth) : TS_NONE;
            if (next != TS_NONE && !steps[next]) {
                steps[next] = step + 1;
            }
        }
    }
    return steps[to] - 1;
}

static void hold(twin *self, uint32_t tile, uint32_t port, uint32_t slot, uint32_t phits) {
    for (uint32_t phit = 0; phit < phits; phit++) {
        uint8_t *held =
            &self->held[(tile * 6 + port) * self->period + (slot + phit) % self->period];
        if (*held) {
            breach(self, TS_RULE_SLOT_COLLISION);
        }
        *held = 1;
    }
}

static void add_packet(twin *self, channel *own, uint32_t slot, uint32_t hops,
                       const uint32_t *route) {
    uint32_t router = self->machine->tdm.router_depth;
    uint32_t at = own->source;
    uint32_t time = slot;
    hold(self, at, 5, time, own->phits);
    for (uint32_t hop = 0, depth = 0; hop < hops; hop++) {
        uint32_t port = route[hop / 16] >> (2 * (hop % 16)) & 3;
        uint32_t next = behind(self->machine, at, port, &depth);
        if (next == TS_NONE) {
            breach(self, TS_RULE_WRONG_ROUTE);
            *TS_PUSH(self->arena, &own->packets) = (packet){slot, 0};
            return;
        }
        time += router + depth;
        hold(self, at, port, time, own->phits);
        at = next;
    }
    hold(self, at, 4, time + router, own->phits);
    if (at != own->tile || hops != distance(self, own->source, at)) {
        breach(self, TS_RULE_WRONG_ROUTE);
    }
    *TS_PUSH(self->arena, &own->packets) = (packet){slot, time + router - slot};
}

static void read_row(twin *self, uint32_t tile) {
    const ts_row *row = &self->rows->tiles[tile];
    channel *own = NULL;
    for (uint32_t at = 0, wait = 0; at < row->word_count; at++) {
        uint32_t opcode = row->words[at] >> 28;
        uint32_t value = row->words[at] & 0xfffffff;
        if (opcode == 1 && !self->period) {
            self->period = value;
            self->held =
                TS_NEW(self->arena, uint8_t, (size_t)self->machine->tile_count * 6 * value);
        } else if (opcode == 2) {
            own = TS_PUSH(self->arena, &self->channels);
            *own = (channel){.source = tile, .tile = value & 0xffff, .phits = value >> 16};
            wait = 0;
        } else if (opcode == 3 && own && self->period) {
            uint32_t hops = row->words[at + 1] & 0xffff;
            for (uint32_t i = 0; i < row->words[at + 1] >> 16; i++) {
                add_packet(self, own, value + i * own->phits, hops, &row->words[at + 2]);
            }
            at += 1 + (hops + 15) / 16;
        } else if (opcode == 4) {
            wait = value;
        } else if (opcode == 5 && own) {
            *TS_PUSH(self->arena, &own->pieces) = (piece){value, wait, at + 1};
            at += 2;
        }
    }
}

// Offers each packet of each period to the head of the queue.
static void empty_queue(twin *self, const channel *own) {
    const uint32_t *words = self->rows->tiles[own->source].words;
    uint32_t next = 0;
    uint32_t sent = 0;
    for (uint32_t period = 0; next < own->pieces.count; period++) {
        for (uint32_t i = 0; i < own->packets.count && next < own->pieces.count; i++) {
            const piece *head = &own->pieces.items[next];
            for (uint32_t phit = self->machine->tdm.header_phits;
                 phit < own->phits && sent < head->words && period >= head->earliest_period;
                 phit++, sent++) {
                uint32_t cycle = period * self->period + own->packets.items[i].slot + phit;
                uint32_t arrives = cycle + own->packets.items[i].latency;
                *TS_PUSH(self->arena, &self->flights) =
                    (flight){own->source,
                             head->word,
                             4 * sent,
                             (uint64_t)own->tile << 32 | (words[head->word + 1] + 4 * sent),
                             cycle,
                             arrives,
                             0};
                self->verdict.cycles = TS_MAX(self->verdict.cycles, arrives + 1);
            }
            next += sent == head->words;
            sent = sent == head->words ? 0 : sent;
        }
    }
}

// A hash table of the words that were touched. Each starts with its own place as its value.
typedef struct {
    uint64_t (*cells)[2];
    size_t size;
} memory;

static uint64_t *word_at(memory *words, uint64_t place) {
    size_t at = (place * 0x9e3779b97f4a7c15U >> 32) % words->size;
    while (words->cells[at][0] && words->cells[at][0] != place) {
        at = (at + 1) % words->size;
    }
    if (!words->cells[at][0]) {
        words->cells[at][0] = words->cells[at][1] = place;
    }
    return &words->cells[at][1];
}

static void do_as_meant(ts_arena *arena, const ts_phase *phase, uint32_t iteration, memory *meant) {
    for (const ts_transfer *own = phase->transfers; own < phase->transfers + phase->transfer_count;
         own++) {
        uint64_t from = (uint64_t)own->source << 32 | ts_source_address(phase, own, iteration);
        uint64_t *values = TS_NEW(arena, uint64_t, own->words);
        for (uint32_t word = 0; word < own->words; word++) {
            values[word] = *word_at(meant, from + 4 * word);
        }
        for (uint32_t i = 0; i < own->words * own->destination_count; i++) {
            ts_destination to = ts_destinations(phase, own)[i / own->words];
            *word_at(meant, (uint64_t)to.tile << 32 | (to.address + 4 * (i % own->words))) =
                values[i % own->words];
        }
    }
}

// An event is a cycle << 32, then a bit that puts its arrivals after its departures, and a flight.
static int by_time(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void run_iteration(twin *self, const ts_phase *phase, uint32_t iteration,
                          const uint64_t *events) {
    ts_arena *arena = ts_arena_child(self->arena);
    size_t size = 4 * (self->flights.count + ts_phase_words(phase) / phase->iterations) + 1;
    memory meant = {ts_alloc(arena, size, sizeof *meant.cells), size};
    memory actual = {ts_alloc(arena, size, sizeof *actual.cells), size};
    do_as_meant(arena, phase, iteration, &meant);
    ts_row *rows = TS_COPY(arena, ts_row, self->rows->tiles, self->rows->tile_count);
    for (uint32_t tile = 0; tile < self->rows->tile_count; tile++) {
        rows[tile].words = ts_row_patched(arena, &rows[tile], iteration);
    }
    for (uint32_t i = 0; i < 2 * self->flights.count; i++) {
        flight *word = &self->flights.items[events[i] & INT32_MAX];
        if (events[i] >> 31 & 1) {
            *word_at(&actual, word->to) = word->value;
            word_at(&meant, word->to);
        } else {
            uint32_t address = rows[word->source].words[word->row_word] + word->offset;
            word->value = *word_at(&actual, (uint64_t)word->source << 32 | address);
        }
    }
    for (size_t i = 0; i < size; i++) {
        if (meant.cells[i][0] && meant.cells[i][1] != *word_at(&actual, meant.cells[i][0])) {
            breach(self, TS_RULE_WRONG_PAYLOAD);
        }
    }
    ts_arena_free(arena);
}

twin_verdict tdm_twin(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                      const ts_rows *rows) {
    twin self = {.arena = arena, .machine = machine, .rows = rows};
    for (uint32_t tile = 0; tile < rows->tile_count; tile++) {
        read_row(&self, tile);
    }
    for (uint32_t i = 0; i < self.channels.count; i++) {
        if (self.channels.items[i].packets.count) {
            empty_queue(&self, &self.channels.items[i]);
        } else if (self.channels.items[i].pieces.count) {
            breach(&self, TS_RULE_MISSING_PACKET);
        }
    }
    uint64_t *events = TS_NEW(arena, uint64_t, 2 * (size_t)self.flights.count);
    for (uint32_t i = 0; i < self.flights.count; i++) {
        events[2 * i] = (uint64_t)self.flights.items[i].leaves << 32 | i;
        events[2 * i + 1] = (uint64_t)self.flights.items[i].arrives << 32 | 1U << 31 | i;
    }
    qsort(events, 2 * (size_t)self.flights.count, sizeof *events, by_time);
    for (uint32_t i = 0; i < phase->iterations; i++) {
        run_iteration(&self, phase, i, events);
    }
    return self.verdict;
}
