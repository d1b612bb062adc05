#include "sched/fabric/chips/encoder.h"

#include "sim/base/vector.h"

#include <string.h>

typedef struct {
    ts_indices words;
    TS_VECTOR(ts_patch) patches;
    ts_section section;  // the last
    const ts_row *based; // the exchange whose bases the row has, or NULL
} draft;

typedef struct {
    ts_arena *arena;
    const ts_step_plan *plan;
    draft *drafts; // by tile
    uint32_t step;
    // The words that each link has been given in this step, by direction and the chip that it
    // leaves.
    uint64_t loads[2][TS_MAX_CHIPS];
} encoder;

static void append(encoder *e, draft *row, const uint32_t *words, uint32_t count) {
    TS_RESERVE(e->arena, &row->words, (size_t)row->words.count + count);
    memcpy(&row->words.items[row->words.count], words, count * sizeof *words);
    row->words.count += count;
}

static void begin_section(encoder *e, draft *row, ts_section_bases bases) {
    static const uint32_t zeroes[TS_HEADER_WORDS + 1] = {0};
    append(e, row, zeroes, row->words.count % 2 + TS_HEADER_WORDS);
    row->section = (ts_section){.step = e->step,
                                .kind = e->plan->steps[e->step].kind,
                                .bases = bases,
                                .header = row->words.count - TS_HEADER_WORDS,
                                .first = row->words.count};
}

static void add_to_section(encoder *e, draft *row, const uint32_t *words, uint32_t count) {
    append(e, row, words, count);
    row->section.end = row->words.count;
    ts_section_encode(&row->section, &row->words.items[row->section.header]);
}

static void add_exchange(encoder *e, draft *row, const ts_row *own) {
    bool has_bases = own->incoming_base || own->outgoing_base_count;
    if (has_bases && row->based) {
        begin_section(e, row, TS_BASES_IN_HEADER);
        append(e, row, (const uint32_t[]){own->incoming_base, ts_outgoing_base(own, 0)}, 2);
        row->section.first = row->words.count;
        if (own->outgoing_base_count > 1) {
            *TS_PUSH(e->arena, &row->patches) =
                (ts_patch){row->words.count - 1, own->outgoing_base_count, own->outgoing_bases};
        }
    } else if (e->plan->step_count > 1) {
        begin_section(e, row, has_bases ? TS_BASES_OF_ROW : TS_BASES_ZERO);
    }
    row->based = has_bases && !row->based ? own : row->based;
    for (uint32_t i = 0; i < own->patch_count; i++) {
        ts_patch patch = own->patches[i];
        patch.word += row->words.count;
        *TS_PUSH(e->arena, &row->patches) = patch;
    }
    // A phase that is one exchange needs no headers, so its rows are those of the chips alone.
    (e->plan->step_count > 1 ? add_to_section : append)(e, row, own->words, own->word_count);
}

// Returns the index of the entry's address in the row.
static uint32_t add_entry(encoder *e, uint32_t tile, ts_entry entry) {
    draft *row = &e->drafts[tile];
    if (row->words.count == 0 || row->section.step != e->step) {
        begin_section(e, row, TS_BASES_ZERO);
    }
    uint32_t words[TS_MOST_ENTRY_WORDS];
    uint32_t address = row->words.count + TS_ENTRY_ADDRESS;
    add_to_section(e, row, words, ts_entry_encode(&entry, words));
    return address;
}

// An entry that reads the part's source.
static void add_reading_entry(encoder *e, const ts_transfer *part, ts_entry entry) {
    const ts_phase *parts = &e->plan->parts;
    entry.address = ts_source_address(parts, part, 0);
    entry.words = part->words;
    uint32_t word = add_entry(e, part->source, entry);
    if (ts_transfer_moves(parts, part)) {
        *TS_PUSH(e->arena, &e->drafts[part->source].patches) =
            (ts_patch){word, part->address_count, &parts->source_addresses[part->first_address]};
    }
}

// Adds words to the links of a route, and returns the load of the busiest.
static uint64_t load_route(encoder *e, uint32_t source, const ts_entry *route, uint32_t words) {
    uint32_t count = e->plan->machine->chips.count;
    uint64_t busiest = 0;
    for (uint32_t hop = 0, chip = source; hop < route->ahead; hop++) {
        busiest = TS_MAX(busiest, e->loads[0][chip] + words);
        e->loads[0][chip] += words;
        chip = chip + 1 < count ? chip + 1 : 0;
    }
    for (uint32_t hop = 0, chip = source; hop < route->behind; hop++) {
        busiest = TS_MAX(busiest, e->loads[1][chip] + words);
        e->loads[1][chip] += words;
        chip = (chip ? chip : count) - 1;
    }
    return busiest;
}

// A message goes both ways round the ring, and leaves out one gap between its receivers. The route
// with the fewest hops wins, then the one whose longer arm is shortest, then the less loaded.
static ts_entry choose_route(encoder *e, const ts_transfer *part) {
    const ts_machine *machine = e->plan->machine;
    uint32_t count = machine->chips.count;
    uint32_t source = ts_chip_of(machine, part->source);
    ts_chip_set stops =
        ts_chips_seen_from(machine, source, ts_receiving_chips(machine, &e->plan->parts, part));
    ts_entry best = {0};
    uint32_t best_cost = UINT32_MAX;
    stops = (stops & ~1U) | 1U << count;
    for (uint32_t ahead = 0; stops; stops &= stops - 1) {
        uint32_t next = (uint32_t)__builtin_ctz(stops);
        ts_entry route = {.op = TS_ENTRY_SEND, .ahead = ahead, .behind = count - next};
        uint32_t cost = (route.ahead + route.behind) * count + TS_MAX(route.ahead, route.behind);
        if (cost < best_cost ||
            (cost == best_cost &&
             (count == 2 || load_route(e, source, &route, 0) <= load_route(e, source, &best, 0)))) {
            best = route;
            best_cost = cost;
        }
        ahead = next;
    }
    load_route(e, source, &best, part->words);
    return best;
}

static void add_message(encoder *e, uint32_t tag, const ts_transfer *part) {
    ts_entry send = choose_route(e, part);
    send.tag = tag;
    add_reading_entry(e, part, send);
    const ts_destination *to = ts_destinations(&e->plan->parts, part);
    for (uint32_t i = 0; i < part->destination_count; i++) {
        add_entry(e, to[i].tile,
                  (ts_entry){.op = TS_ENTRY_TAKE, .tag = tag, .address = to[i].address});
    }
}

static void add_host_part(encoder *e, const ts_transfer *part) {
    const ts_phase *parts = &e->plan->parts;
    const ts_destination *to = ts_destinations(parts, part);
    ts_destination from = ts_named_place(parts, part->source, ts_source_address(parts, part, 0));
    if (from.tile != TS_HOST) {
        uint32_t offset = ts_named_place(parts, to->tile, to->address).address;
        add_reading_entry(e, part, (ts_entry){.op = TS_ENTRY_STORE, .offset = offset});
        return;
    }
    ts_entry load = {.op = TS_ENTRY_LOAD, .words = part->words, .offset = from.address};
    for (uint32_t i = 0; i < part->destination_count; i++) {
        load.address = to[i].address;
        add_entry(e, to[i].tile, load);
    }
}

static void add_lists(encoder *e, const ts_planned_step *step) {
    memset(e->loads, 0, sizeof e->loads);
    for (uint32_t i = step->first; i < step->end; i++) {
        const ts_transfer *part = &e->plan->parts.transfers[e->plan->order[i]];
        if (step->kind == TS_STEP_LINK) {
            add_message(e, i - step->first, part);
        } else {
            add_host_part(e, part);
        }
    }
}

static ts_row row_of(const draft *made) {
    const ts_row *based = made->based ? made->based : &(const ts_row){0};
    return (ts_row){
        .listed = made->words.count > 0,
        .incoming_base = based->incoming_base,
        .word_count = made->words.count,
        .outgoing_base_count = based->outgoing_base_count,
        .patch_count = made->patches.count,
        .words = made->words.items,
        .outgoing_bases = based->outgoing_bases,
        .patches = made->patches.items,
    };
}

ts_rows ts_encode_steps(ts_arena *arena, const ts_step_plan *plan, ts_chip_exchanges exchanges) {
    uint32_t tile_count = ts_real_tile_count(&plan->parts);
    encoder e = {.arena = ts_arena_child(arena), .plan = plan};
    e.drafts = TS_NEW(e.arena, draft, tile_count);
    for (uint32_t next = 0; e.step < plan->step_count; e.step++) {
        if (plan->steps[e.step].kind != TS_STEP_EXCHANGE) {
            add_lists(&e, &plan->steps[e.step]);
        }
        for (; next < exchanges.count && exchanges.items[next].step == e.step; next++) {
            const ts_chip_exchange *exchange = &exchanges.items[next];
            const ts_chip_schedule *chosen = &exchange->schedules[exchange->chosen];
            for (uint32_t i = 0; i < chosen->rows.tile_count; i++) {
                add_exchange(&e, &e.drafts[chosen->tiles[i]], &chosen->rows.tiles[i]);
            }
        }
    }
    ts_rows made = {.phase = plan->parts.number,
                    .tile_count = tile_count,
                    .tiles = TS_NEW_RAW(e.arena, ts_row, tile_count)};
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        made.tiles[tile] = row_of(&e.drafts[tile]);
    }
    // Stream tiles get idle rows past the count, for callers that go by the phase's tiles.
    ts_rows rows = ts_rows_copy(arena, &made, plan->parts.tile_count);
    rows.tile_count = tile_count;
    ts_arena_free(e.arena);
    return rows;
}
