// A link step. A tile sends its messages in the order of its list, one word a cycle. A packet is
// ready for its first link once its last word has left the tile. Links and receiving tiles serve
// packets in the order in which they become ready, and what has to wait is buffered. Nothing here
// depends on the data, so the lists fix the order on every link.
#include "sim/base/sort.h"
#include "sim/fabric/chips/engine.h"

enum {
    AHEAD,
    BEHIND,
    DIRECTIONS,
};

typedef struct {
    uint32_t tile, word; // of its entry
    uint32_t read, words, tag;
    uint32_t hops[DIRECTIONS];
    uint64_t start;
    ts_chip_set taken_on;
    uint32_t first_taker, end_taker; // by tile
} message;

typedef struct {
    uint32_t tile, word; // of its entry
    uint32_t tag, address;
} taker;

// A packet on a chip.
typedef struct {
    uint64_t ready;
    uint32_t message;
    uint32_t offset, words;
    uint16_t taken_on; // the message's, which saves a look at it on every hop
    uint8_t chip, hops_left;
} packet;

typedef TS_VECTOR(packet) packets;

typedef struct {
    ts_chips_engine *engine;
    const ts_machine *machine;
    ts_arena *scratch;
    TS_VECTOR(message) messages;
    TS_VECTOR(taker) takers;
    packets arrivals; // on chips where some tile takes them
} link_step;

static void add_message(link_step *step, const ts_entry_walk *walk, uint64_t *clock) {
    const ts_entry *entry = &walk->entry;
    uint32_t tile = walk->section->tile;
    uint32_t chips = step->machine->chips.count;
    if (entry->ahead + entry->behind >= chips) {
        ts_chips_report(step->engine, TS_RULE_BAD_LINK_LIST, tile, walk->word,
                        "message %u goes %u hops, but the ring has only %u chips", entry->tag,
                        entry->ahead + entry->behind, chips);
        return;
    }
    message sent = {.tile = tile,
                    .word = walk->word,
                    .words = entry->words,
                    .tag = entry->tag,
                    .hops = {entry->ahead, entry->behind},
                    .start = *clock};
    if (chips == 2) { // they have one link, whichever way it is named
        sent.hops[AHEAD] += sent.hops[BEHIND];
        sent.hops[BEHIND] = 0;
    }
    sent.read = ts_chips_read(step->engine, tile, ts_entry_source(step->engine, walk), entry->words,
                              *clock, walk->word);
    *clock += entry->words;
    *TS_PUSH(step->scratch, &step->messages) = sent;
}

static void read_lists(link_step *step, ts_step_sections sections) {
    for (const ts_tile_section *own = sections.items; own < sections.items + sections.count;
         own++) {
        uint64_t clock = step->engine->now;
        for (ts_entry_walk walk = {.section = own}; ts_entry_next(step->engine, &walk);) {
            if (walk.entry.op == TS_ENTRY_SEND) {
                add_message(step, &walk, &clock);
            } else {
                *TS_PUSH(step->scratch, &step->takers) =
                    (taker){own->tile, walk.word, walk.entry.tag, walk.entry.address};
            }
        }
    }
}

// On its own chip, a message reaches only its sender.
static bool reaches(const link_step *step, const message *sent, uint32_t tile) {
    const ts_machine *machine = step->machine;
    uint32_t ahead =
        ts_hops_ahead(machine, ts_chip_of(machine, sent->tile), ts_chip_of(machine, tile));
    return ahead ? ahead <= sent->hops[AHEAD] || machine->chips.count - ahead <= sent->hops[BEHIND]
                 : tile == sent->tile;
}

// Gives the taker to the message, which is NULL if none has its tag.
static void match_taker(link_step *step, message *sent, taker found) {
    if (!sent) {
        ts_chips_report(step->engine, TS_RULE_BAD_LINK_LIST, found.tile, found.word,
                        "message %u is taken, but no tile sends it in this step", found.tag);
    } else if (!reaches(step, sent, found.tile)) {
        ts_chips_report(step->engine, TS_RULE_BAD_LINK_LIST, found.tile, found.word,
                        "message %u is taken, but its way from tile %u does not lead here",
                        found.tag, sent->tile);
    } else {
        sent->first_taker = sent->taken_on ? sent->first_taker : step->takers.count;
        sent->taken_on |= 1U << ts_chip_of(step->machine, found.tile);
        step->takers.items[step->takers.count++] = found;
        sent->end_taker = step->takers.count;
    }
}

// Sorts the takers by message, and keeps those that it reaches.
static void match_takers(link_step *step) {
    ts_arena *scratch = ts_arena_child(step->scratch);
    uint32_t message_count = step->messages.count;
    uint32_t taker_count = step->takers.count;
    const taker *found = TS_COPY(scratch, taker, step->takers.items, taker_count);
    ts_keyed *sends = TS_NEW_RAW(scratch, ts_keyed, message_count);
    ts_keyed *takes = TS_NEW_RAW(scratch, ts_keyed, taker_count);
    for (uint32_t i = 0; i < message_count; i++) {
        sends[i] = (ts_keyed){step->messages.items[i].tag, i};
    }
    for (uint32_t i = 0; i < taker_count; i++) {
        takes[i] = (ts_keyed){found[i].tag, i};
    }
    ts_sort_keyed(scratch, sends, message_count);
    ts_sort_keyed(scratch, takes, taker_count);
    step->takers.count = 0;
    for (uint32_t i = 0, at = 0; i < taker_count; i++) {
        while (at < message_count && sends[at].key < takes[i].key) {
            at++;
        }
        bool is_sent = at < message_count && sends[at].key == takes[i].key;
        match_taker(step, is_sent ? &step->messages.items[sends[at].index] : NULL,
                    found[takes[i].index]);
    }
    for (uint32_t i = 0; i < message_count; i++) {
        const message *sent = &step->messages.items[sends[i].index];
        if (!sent->taken_on) {
            ts_chips_report(step->engine, TS_RULE_BAD_LINK_LIST, sent->tile, sent->word,
                            i > 0 && sends[i - 1].key == sent->tag
                                ? "message %u is sent twice in this step"
                                : "message %u is sent, but no tile takes it",
                            sent->tag);
        }
        ts_ring_traffic_add(step->machine, step->engine->traffic,
                            ts_chip_of(step->machine, sent->tile), sent->taken_on, sent->words);
    }
    ts_arena_free(scratch);
}

// Adds a message's packets as they leave its tile.
static void cut_into_packets(const link_step *step, uint32_t index, uint32_t hops, ts_arena *arena,
                             packets *list) {
    const message *sent = &step->messages.items[index];
    for (uint32_t offset = 0; offset < sent->words; offset += TS_LINK_PACKET_WORDS) {
        uint32_t words = TS_MIN(sent->words - offset, (uint32_t)TS_LINK_PACKET_WORDS);
        *TS_PUSH(arena, list) = (packet){
            .ready = sent->start + offset + words,
            .message = index,
            .offset = offset,
            .words = words,
            .taken_on = (uint16_t)sent->taken_on,
            .chip = (uint8_t)ts_chip_of(step->machine, sent->tile),
            .hops_left = (uint8_t)hops,
        };
    }
}

static const ts_keyed *in_order_of_readiness(ts_arena *arena, const packets *list) {
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        order[i] = (ts_keyed){list->items[i].ready, i};
    }
    ts_sort_keyed(arena, order, list->count);
    return order;
}

// The links that lead one way round the ring, each by the chip that it leaves.
typedef struct {
    ts_arena *arena;
    uint32_t direction;
    uint64_t free[TS_MAX_CHIPS];   // when it is, counted in bytes, of which link_bytes make a cycle
    packets passing[TS_MAX_CHIPS]; // that come from the link before, and so in order of time
    uint32_t passed[TS_MAX_CHIPS];
    uint64_t next_ready[TS_MAX_CHIPS]; // of the first that has not passed, or UINT64_MAX
} one_way;

static void look_at_next(one_way *way, uint32_t chip) {
    packets *waiting = &way->passing[chip];
    if (way->passed[chip] == waiting->count) {
        way->passed[chip] = waiting->count = 0;
    }
    way->next_ready[chip] = waiting->count ? waiting->items[way->passed[chip]].ready : UINT64_MAX;
}

static void cross_link(link_step *step, one_way *way, packet moving) {
    const ts_chips_settings *chips = &step->machine->chips;
    uint32_t words = moving.words;
    uint64_t start = TS_MAX(way->free[moving.chip], moving.ready * chips->link_bytes);
    way->free[moving.chip] = start + (uint64_t)words * TS_WORD_BYTES;
    uint64_t sent = (way->free[moving.chip] + chips->link_bytes - 1) / chips->link_bytes;
    ts_chips_carry(step->engine, way->direction * chips->count + moving.chip, words,
                   start / chips->link_bytes, sent);
    moving.ready = sent + chips->link_latency;
    moving.chip =
        (uint8_t)((moving.chip + (way->direction == AHEAD ? 1 : chips->count - 1)) % chips->count);
    uint64_t *chip_end = &step->engine->chip_ends[moving.chip];
    *chip_end = TS_MAX(*chip_end, moving.ready);
    if (moving.taken_on >> moving.chip & 1) {
        *TS_PUSH(step->scratch, &step->arrivals) = moving;
    }
    if (--moving.hops_left) {
        *TS_PUSH(way->arena, &way->passing[moving.chip]) = moving;
        look_at_next(way, moving.chip);
    }
}

// Of two packets that are ready together, one that is passing through goes first, and otherwise
// that of the lower tile.
static void run_direction(link_step *step, uint32_t direction) {
    one_way way = {.arena = ts_arena_child(step->scratch), .direction = direction};
    uint32_t chips = step->machine->chips.count;
    packets leaving = {0};
    for (uint32_t i = 0; i < step->messages.count; i++) {
        uint32_t hops = step->messages.items[i].hops[direction];
        if (hops) {
            cut_into_packets(step, i, hops, way.arena, &leaving);
        }
    }
    const ts_keyed *order = in_order_of_readiness(way.arena, &leaving);
    for (uint32_t chip = 0; chip < chips; chip++) {
        look_at_next(&way, chip);
    }
    for (uint32_t left = 0;;) {
        uint32_t first = 0;
        uint64_t earliest = UINT64_MAX;
        for (uint32_t chip = 0; chip < chips; chip++) {
            first = way.next_ready[chip] < earliest ? chip : first;
            earliest = TS_MIN(earliest, way.next_ready[chip]);
        }
        if (left < leaving.count && order[left].key < earliest) {
            cross_link(step, &way, leaving.items[order[left++].index]);
        } else if (way.passed[first] < way.passing[first].count) {
            packet moving = way.passing[first].items[way.passed[first]++];
            look_at_next(&way, first);
            cross_link(step, &way, moving);
        } else {
            break;
        }
    }
    ts_arena_free(way.arena);
}

static void deliver(const link_step *step, const packet *arrived) {
    const message *sent = &step->messages.items[arrived->message];
    const taker *takers = step->takers.items;
    uint32_t first_tile = arrived->chip * step->machine->chips.tiles;
    uint32_t end_tile = first_tile + step->machine->chips.tiles;
    ts_slice words = {sent->read, arrived->offset, arrived->words};
    uint32_t at = 0;
    TS_FIRST_WHERE(at, sent->first_taker, sent->end_taker, takers[at].tile >= first_tile);
    for (; at < sent->end_taker && takers[at].tile < end_tile; at++) {
        uint64_t *tile_free = &step->engine->tile_free[takers[at].tile];
        uint64_t start = TS_MAX(*tile_free, arrived->ready);
        *tile_free = start + words.words;
        ts_chips_write(step->engine, takers[at].tile,
                       ts_word_address(takers[at].address, arrived->offset), words, start);
    }
}

void ts_run_link_step(ts_chips_engine *engine, ts_step_sections sections) {
    link_step step = {
        .engine = engine, .machine = engine->machine, .scratch = ts_arena_child(engine->arena)};
    read_lists(&step, sections);
    match_takers(&step);
    for (uint32_t i = 0; i < step.messages.count; i++) {
        const message *sent = &step.messages.items[i];
        if (sent->taken_on >> ts_chip_of(step.machine, sent->tile) & 1) {
            cut_into_packets(&step, i, 0, step.scratch, &step.arrivals);
        }
    }
    for (uint32_t direction = 0; direction < DIRECTIONS; direction++) {
        run_direction(&step, direction);
    }
    const ts_keyed *order = in_order_of_readiness(step.scratch, &step.arrivals);
    for (uint32_t i = 0; i < step.arrivals.count; i++) {
        deliver(&step, &step.arrivals.items[order[i].index]);
    }
    ts_arena_free(step.scratch);
}
