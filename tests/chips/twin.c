#include "tests/chips/twin.h"

#include "sim/base/vector.h"

enum {
    CELLS = 1 << 17,
    MOST_TILES = 128,
    INPUT = MOST_TILES, // the streams, as the owners of words
    OUTPUT,
    SEND = 0xa,
    TAKE = 0xb,
    LOAD = 0xc,
    STORE = 0xd,
};

// A word that was never written holds the name of its own place.
typedef struct {
    uint64_t places[CELLS], values[CELLS];
    TS_VECTOR(uint32_t) written;
} memory;

static uint64_t place(uint32_t owner, uint32_t address) {
    return (uint64_t)(owner + 1) << 32 | address;
}

static uint32_t cell_of(const memory *m, uint64_t at) {
    uint32_t cell = (uint32_t)((at >> 32) * 7919 + at / 4) % CELLS;
    while (m->places[cell] && m->places[cell] != at) {
        cell = (cell + 4099) % CELLS;
    }
    return cell;
}

static uint64_t get(const memory *m, uint64_t at) {
    return m->places[cell_of(m, at)] ? m->values[cell_of(m, at)] : at;
}

static void put(ts_arena *arena, memory *m, uint64_t at, uint64_t value) {
    uint32_t cell = cell_of(m, at);
    if (!m->places[cell]) {
        *TS_PUSH(arena, &m->written) = cell;
    }
    m->places[cell] = at;
    m->values[cell] = value;
}

typedef struct {
    uint32_t tile, op, address, words, ahead, behind, last; // the last word is a tag or an offset
    uint64_t *values;                                       // of a send
    uint32_t start;
} entry;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_rows *rows;
    uint32_t iteration;
    memory *actual;
    uint32_t offsets[2]; // of the input and the output, as iteration 0 has them
    uint32_t input_bytes;
    chips_twin_verdict verdict;

    // The current step.
    ts_row bodies[MOST_TILES];
    TS_VECTOR(entry) entries;
    TS_VECTOR(twin_word) writes;
} twin;

static uint32_t chip_of(const twin *t, uint32_t tile) {
    return tile / t->machine->chips.tiles;
}

// Fills the tile's body for the step, and gives its kind, or -1 if it has none.
static int find_body(twin *t, uint32_t tile, uint32_t step) {
    const ts_row *row = &t->rows->tiles[tile];
    const uint32_t *words = ts_row_patched(t->arena, row, t->iteration);
    uint32_t *base = TS_NEW(t->arena, uint32_t, 1);
    ts_row *body = &t->bodies[tile];
    *body = (ts_row){.outgoing_base_count = 1, .outgoing_bases = base};
    for (uint32_t at = 0; at < row->word_count;) {
        bool plain = words[0] >> 28 != 0xe;
        uint32_t bases = plain ? 1 : words[at] >> 24 & 3;
        uint32_t first = plain ? 0 : at + (bases == 2 ? 4 : 2);
        uint32_t count = plain ? row->word_count : words[at + 1];
        if (step == (plain ? 0 : words[at] & 0xffffff)) {
            body->listed = true;
            body->words = &words[first];
            body->word_count = count;
            if (bases) {
                body->incoming_base = bases == 1 ? row->incoming_base : words[at + 2];
                *base = bases == 1 ? ts_outgoing_base(row, t->iteration) : words[at + 3];
            }
            return plain ? 0 : (int)(words[at] >> 26 & 3);
        }
        at = (first + count + 1) / 2 * 2;
    }
    return -1;
}

static void read_entries(twin *t) {
    t->entries.count = 0;
    for (uint32_t tile = 0; tile < t->phase->tile_count; tile++) {
        const ts_row *body = &t->bodies[tile];
        for (uint32_t at = 0, clock = 0; at < body->word_count;) {
            const uint32_t *w = &body->words[at];
            entry e = {.tile = tile, .op = w[0] >> 28, .address = w[1], .last = w[0] & 0xfffffff};
            if (e.op != TAKE) {
                e.words = w[0] & 0xfffff;
                e.ahead = w[0] >> 24 & 15;
                e.behind = w[0] >> 20 & 15;
                e.last = w[2];
                e.values = TS_NEW(t->arena, uint64_t, e.words);
                e.start = clock;
                clock += e.words;
            }
            *TS_PUSH(t->arena, &t->entries) = e;
            at += e.op == TAKE ? 2 : 3;
        }
    }
}

static void note_write(void *context, twin_word word) {
    twin *t = context;
    *TS_PUSH(t->arena, &t->writes) = word;
}

static uint32_t run_exchange(twin *t) {
    uint32_t each = t->machine->chips.tiles;
    uint32_t cycles = 0;
    for (uint32_t first = 0; first < t->phase->tile_count; first += each) {
        ts_rows rows = {.tile_count = TS_MIN(each, t->phase->tile_count - first),
                        .tiles = &t->bodies[first]};
        ts_phase nothing = {.tile_count = rows.tile_count, .iterations = 1};
        t->writes.count = 0;
        twin_verdict own = twin_observe(t->arena, t->machine, &nothing, &rows,
                                        &(twin_observer){.write = note_write, .context = t});
        t->verdict.right &= (own.rules & ~ts_rule_bit(TS_RULE_STRAY_WRITE)) == 0;
        cycles = TS_MAX(cycles, own.cycles);
        uint64_t *values = TS_NEW(t->arena, uint64_t, t->writes.count);
        for (uint32_t i = 0; i < t->writes.count; i++) {
            uint32_t origin = t->writes.items[i].origin;
            values[i] = get(t->actual, place(first + (origin >> 18), origin % (1 << 18) * 4));
        }
        for (uint32_t i = 0; i < t->writes.count; i++) {
            twin_word word = t->writes.items[i];
            put(t->arena, t->actual, place(first + word.tile, word.address), values[i]);
        }
    }
    return cycles;
}

// Some words of a message: on their way to a link or a chip, or in the queue of a link or a tile.
typedef struct {
    const entry *send;
    uint32_t offset, words;
    uint32_t cycle, chip, direction, hops;
    uint32_t address, done;
} packet;

typedef struct {
    TS_VECTOR(packet) list;
    uint32_t next;
} queue;

typedef struct {
    twin *t;
    queue flying, links[2][TS_MAX_CHIPS], tiles[MOST_TILES];
    uint32_t unfinished; // packets in all of them
} network;

static void enqueue(network *n, queue *q, packet p) {
    p.done = 0;
    *TS_PUSH(n->t->arena, &q->list) = p;
    n->unfinished++;
}

static void offer_to_tiles(network *n, packet p, bool only_sender) {
    const twin *t = n->t;
    for (const entry *e = t->entries.items; e < t->entries.items + t->entries.count; e++) {
        if (e->op == TAKE && e->last == p.send->last && chip_of(t, e->tile) == p.chip &&
            (!only_sender || e->tile == p.send->tile)) {
            p.address = e->address + 4 * p.offset;
            enqueue(n, &n->tiles[e->tile], p);
        }
    }
}

static void land_packets(network *n, uint32_t cycle) {
    for (uint32_t i = 0; i < n->flying.list.count; i++) {
        packet p = n->flying.list.items[i];
        if (p.cycle == cycle) {
            n->unfinished--;
            offer_to_tiles(n, p, false);
            if (p.hops) {
                enqueue(n, &n->links[p.direction][p.chip], p);
            }
        }
    }
}

// Returns whether the tile still has words to read.
static bool send_word(network *n, const entry *e, uint32_t cycle) {
    uint32_t read = cycle - e->start; // words so far
    if (cycle > e->start && read <= e->words && (read % 256 == 0 || read == e->words)) {
        uint32_t offset = (read - 1) / 256 * 256;
        packet p = {e, offset, read - offset, .chip = chip_of(n->t, e->tile)};
        offer_to_tiles(n, p, true);
        for (uint32_t way = 0; way < 2; way++) {
            p.hops = way ? e->behind : e->ahead;
            p.direction = n->t->machine->chips.count == 2 ? 0 : way;
            if (p.hops) {
                enqueue(n, &n->links[p.direction][p.chip], p);
            }
        }
    }
    if (cycle >= e->start && read < e->words) {
        e->values[read] = get(n->t->actual, place(e->tile, e->address + 4 * read));
    }
    return cycle < e->start + e->words;
}

static void run_link(network *n, queue *link, uint32_t cycle) {
    const ts_chips_settings *chips = &n->t->machine->chips;
    for (uint32_t byte = 0; byte < chips->link_bytes && link->next < link->list.count; byte++) {
        packet *head = &link->list.items[link->next];
        if (++head->done == 4 * head->words) {
            packet p = *head;
            p.cycle = cycle + 1 + chips->link_latency;
            p.chip = (p.chip + (p.direction ? chips->count - 1 : 1)) % chips->count;
            p.hops--;
            enqueue(n, &n->flying, p);
            n->t->verdict.link_words += p.words;
            n->unfinished--;
            link->next++;
        }
    }
}

static void check_lists(twin *t) {
    uint32_t chips = t->machine->chips.count;
    for (const entry *e = t->entries.items; e < t->entries.items + t->entries.count; e++) {
        uint32_t matches = 0;
        for (const entry *other = t->entries.items; other < t->entries.items + t->entries.count;
             other++) {
            const entry *send = e->op == SEND ? e : other;
            const entry *take = e->op == SEND ? other : e;
            uint32_t ahead = (chip_of(t, take->tile) + chips - chip_of(t, send->tile)) % chips;
            matches += e->op != other->op && e->last == other->last &&
                       (ahead ? ahead <= send->ahead || chips - ahead <= send->behind
                              : take->tile == send->tile);
            t->verdict.right &=
                e == other || e->op != SEND || other->op != SEND || e->last != other->last;
        }
        t->verdict.right &= matches > 0 && e->ahead + e->behind < chips;
    }
}

static uint32_t run_links(twin *t) {
    network *n = TS_NEW(t->arena, network, 1);
    n->t = t;
    check_lists(t);
    for (uint32_t cycle = 0;; cycle++) {
        land_packets(n, cycle);
        bool sending = false;
        for (const entry *e = t->entries.items; e < t->entries.items + t->entries.count; e++) {
            sending |= e->op == SEND && send_word(n, e, cycle);
        }
        if (!sending && !n->unfinished) {
            return cycle;
        }
        for (uint32_t i = 0; i < 2 * t->machine->chips.count; i++) {
            run_link(n, &n->links[i % 2][i / 2], cycle);
        }
        for (queue *q = n->tiles; q < n->tiles + t->phase->tile_count; q++) {
            packet *p = q->next < q->list.count ? &q->list.items[q->next] : NULL;
            if (p) {
                put(t->arena, t->actual, place((uint32_t)(q - n->tiles), p->address + 4 * p->done),
                    p->send->values[p->offset + p->done]);
                n->unfinished -= ++p->done == p->words;
                q->next += p->done == p->words;
            }
        }
    }
}

// Serves the entries that come next in a stream, and gives their words, or 0 if there are none.
static uint32_t serve_next(twin *t, uint32_t op, uint32_t *filled, uint32_t *chip) {
    uint32_t offset = t->offsets[op == STORE];
    entry *end = t->entries.items + t->entries.count;
    const entry *first = NULL;
    uint32_t start = 0;
    for (const entry *e = t->entries.items; e < end; e++) {
        if (e->op == op && e->last == offset) {
            t->verdict.right &= !first || (op == LOAD && e->words == first->words &&
                                           e->tile != first->tile && chip_of(t, e->tile) == *chip);
            first = e;
            *chip = chip_of(t, e->tile);
            start = TS_MAX(start, filled[e->tile]);
        }
    }
    for (entry *e = t->entries.items; e < end; e++) {
        for (uint32_t k = 0; e->op == op && e->last == offset && k < e->words; k++) {
            uint64_t own = place(e->tile, e->address + 4 * k);
            uint64_t input = place(INPUT, offset + 4 * k + t->iteration * t->input_bytes);
            put(t->arena, t->actual, op == LOAD ? own : place(OUTPUT, offset + 4 * k),
                op == LOAD ? input : get(t->actual, own));
            filled[e->tile] = start + e->words;
        }
        e->op = e->op == op && e->last == offset ? 0 : e->op;
    }
    return first ? first->words : 0;
}

static uint32_t run_host(twin *t) {
    const ts_chips_settings *chips = &t->machine->chips;
    uint32_t cycles[TS_MAX_CHIPS] = {0};
    uint32_t slowest = 0;
    for (uint32_t op = STORE; op >= LOAD; op--) {
        uint32_t filled[MOST_TILES] = {0};
        uint32_t batches[TS_MAX_CHIPS] = {0};
        for (uint32_t chip = 0, words = 0; (words = serve_next(t, op, filled, &chip));) {
            t->offsets[op == STORE] += 4 * words;
            t->verdict.host_words += words;
            cycles[chip] += 4 * words / chips->host_bytes;
        }
        for (uint32_t tile = 0; tile < t->phase->tile_count; tile++) {
            uint32_t *most = &batches[chip_of(t, tile)];
            *most = TS_MAX(*most, (filled[tile] + 1023) / 1024);
        }
        for (uint32_t chip = 0; chip < chips->count; chip++) {
            cycles[chip] += batches[chip] * 2 * chips->host_latency;
            slowest = TS_MAX(slowest, cycles[chip]);
        }
    }
    for (uint32_t i = 0; i < t->entries.count; i++) {
        t->verdict.right &= t->entries.items[i].op == 0; // out of order
    }
    return slowest;
}

// Also finds where the streams start, and gives where they end.
static const memory *run_meaning(twin *t, uint32_t *ends) {
    memory *meant = TS_NEW(t->arena, memory, 1);
    for (const ts_transfer *transfer = t->phase->transfers;
         transfer < t->phase->transfers + t->phase->transfer_count; transfer++) {
        bool loads = transfer->source == TS_HOST;
        uint32_t source = ts_source_address(t->phase, transfer, t->iteration);
        uint64_t *values = TS_NEW(t->arena, uint64_t, transfer->words);
        for (uint32_t k = 0; k < transfer->words; k++) {
            values[k] = get(meant, place(loads ? INPUT : transfer->source, source + 4 * k));
        }
        if (loads) {
            uint32_t offset = ts_source_address(t->phase, transfer, 0);
            t->offsets[0] = ends[0] ? t->offsets[0] : offset;
            ends[0] = offset + 4 * transfer->words;
        }
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            ts_destination to = ts_destinations(t->phase, transfer)[i];
            if (to.tile == TS_HOST) {
                t->offsets[1] = ends[1] ? t->offsets[1] : to.address;
                ends[1] = to.address + 4 * transfer->words;
            }
            for (uint32_t k = 0; k < transfer->words; k++) {
                put(t->arena, meant,
                    place(to.tile == TS_HOST ? OUTPUT : to.tile, to.address + 4 * k), values[k]);
            }
        }
    }
    t->input_bytes = ends[0] - t->offsets[0];
    return meant;
}

static void run_iteration(twin *t) {
    uint32_t ends[2] = {0};
    const memory *meant = run_meaning(t, ends);
    for (uint32_t step = 0;; step++) {
        int kind = -1;
        for (uint32_t tile = 0; tile < t->phase->tile_count; tile++) {
            int own = find_body(t, tile, step);
            kind = TS_MAX(kind, own);
        }
        if (kind < 0) {
            break;
        }
        if (kind > 0) {
            read_entries(t);
        }
        uint32_t cycles = kind == 0 ? run_exchange(t) : kind == 1 ? run_links(t) : run_host(t);
        t->verdict.cycles += cycles + (step ? t->machine->sync_cycles : 0);
    }
    t->verdict.right &= t->offsets[0] == ends[0] && t->offsets[1] == ends[1];
    for (uint32_t i = 0; i < meant->written.count; i++) {
        uint32_t cell = meant->written.items[i];
        t->verdict.right &= get(t->actual, meant->places[cell]) == meant->values[cell];
    }
    for (uint32_t i = 0; i < t->actual->written.count; i++) { // no stray write
        t->verdict.right &=
            meant->places[cell_of(meant, t->actual->places[t->actual->written.items[i]])] != 0;
    }
}

chips_twin_verdict chips_twin_replay(ts_arena *arena, const ts_machine *machine,
                                     const ts_phase *phase, const ts_rows *rows) {
    chips_twin_verdict verdict = {.right = true};
    for (uint32_t iteration = 0; iteration < phase->iterations; iteration++) {
        ts_arena *scratch = ts_arena_child(arena);
        twin *t = TS_NEW(scratch, twin, 1);
        *t = (twin){scratch,
                    machine,
                    phase,
                    rows,
                    iteration,
                    TS_NEW(scratch, memory, 1),
                    .verdict.right = verdict.right};
        run_iteration(t);
        verdict = t->verdict;
        ts_arena_free(scratch);
    }
    return verdict;
}
