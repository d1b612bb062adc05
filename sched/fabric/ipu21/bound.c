// The bound is the longest of several stretches that no rows can shorten. Each is the work of one
// lane, mux or element, with the cycles that must pass before it begins and after it ends. Only the
// phase's needs count as work, so rows may merge, relay, short-cut or drop what they like.
//
// A relay never brings a word sooner than the direct route would: a test holds the routes to that.
// It may change the word's direction, though, so turning a pair round is not counted.
#include "sched/fabric/ipu21/scheduler.h"

#include "sched/meaning/needs.h"
#include "sim/base/vector.h"

enum {
    NEVER = INT32_MAX / 2,
    WIDTH_CHANGE = 2,
    PLACES_IN_A_ROW = 64, // tiles that differ in more than their distance from the spine
};

// Time on a lane, mux or element is counted in half cycles: a paired word takes one, and an
// ordinary word two.
typedef struct {
    uint64_t sent_words, lane_halves;
    int32_t lead; // the first cycle in which any tile could take an item from it
    int32_t tail; // from the end of its last send to the end of a row, at least

    uint64_t received_words, mux_halves;
    uint64_t common_words; // on the even tile: at most so many are needed by its partner too
    uint64_t words_in_bundle;
    int32_t first_write;
    bool may_be_written; // the phase has a destination here, even if it is overwritten
    bool gets_paired, gets_ordinary;

    uint64_t read_halves[TS_MAX_ELEMENTS], written_halves[TS_MAX_ELEMENTS];
} tile_work;

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    int32_t guard;
    bool any_width;       // --widths auto
    bool wastes_nothing;  // and paired items go only to pairs of which both tiles need them
    bool anything_paired; // whether any word may travel paired
    bool forwards;        // so a word may leave its origin at another width than it arrives
    const bool *paired;   // by transfer, at fixed widths
    tile_work *tiles;
    ts_bound bound;
} finder;

static uint64_t whole_cycles(uint64_t halves) {
    return (halves + 1) / 2;
}

static void add_by_element(const ts_machine *machine, uint64_t *halves, uint32_t address,
                           uint32_t words, bool paired) {
    for (uint32_t end = address + words * TS_WORD_BYTES; address < end;) {
        uint32_t element = ts_element(machine, address);
        uint32_t stop = TS_MIN(end, ts_element_start(machine, element + 1));
        halves[element] += (uint64_t)(stop - address) / TS_WORD_BYTES * (paired ? 1 : 2);
        address = stop;
    }
}

// A paired item is written on both tiles. One that has no use for it can overwrite it later.
static bool arrives_paired(const finder *f, const ts_need *need) {
    const tile_work *partner = &f->tiles[ts_partner(need->tile)];
    if (!f->any_width) {
        return f->anything_paired && f->paired[need->transfer];
    }
    return f->anything_paired &&
           (f->wastes_nothing ? partner->words_in_bundle > 0 : partner->may_be_written);
}

// Returns the cycles from the end of the need's send to the end of its receiver's row.
static int32_t add_need(finder *f, uint32_t origin, const ts_need *need, int64_t release) {
    tile_work *receiver = &f->tiles[need->tile];
    bool paired = arrives_paired(f, need);
    ts_route route = ts_route_between(f->machine, origin, need->tile);
    // No control can fall before cycle 1.
    int32_t first_write =
        (int32_t)TS_MIN(TS_MAX(release + route.mux_delay, 1) + route.write_delay, NEVER);
    uint64_t halves = (uint64_t)need->words * (paired ? 1 : 2);
    receiver->received_words += need->words;
    receiver->mux_halves += halves;
    receiver->first_write = TS_MIN(receiver->first_write, first_write);
    receiver->gets_paired |= paired;
    receiver->gets_ordinary |= !paired;
    add_by_element(f->machine, receiver->written_halves, need->address, need->words, paired);
    ts_raise_bound(&f->bound, (uint64_t)first_write + whole_cycles(halves) + (uint64_t)f->guard,
                   need->tile, "waits for one long transfer");
    return route.mux_delay + route.write_delay + f->guard;
}

static void count_common_words(finder *f, const ts_bundle *bundle) {
    for (uint32_t i = 0; i < bundle->need_count; i++) {
        tile_work *pair = &f->tiles[bundle->needs[i].tile & ~1U];
        pair[0].common_words += TS_MIN(pair[0].words_in_bundle, pair[1].words_in_bundle);
        pair[0].words_in_bundle = pair[1].words_in_bundle = 0;
    }
}

static void use_lane(tile_work *tile, uint64_t halves, int32_t tail) {
    tile->lane_halves += halves;
    tile->tail = TS_MIN(tile->tail, tail);
}

static void add_bundle(finder *f, const ts_bundle *bundle) {
    uint32_t origin = bundle->origin_tile;
    uint32_t words = bundle->distinct_words;
    uint32_t paired_needs = 0;
    int32_t shortest_tail = NEVER;
    int32_t tail_of_all_words = 0; // the longest to a tile that needs the whole bundle
    uint32_t first_byte = UINT32_MAX;
    uint32_t end_byte = 0;
    const uint32_t *earliest = f->forwards ? NULL : f->phase->earliest;
    uint32_t release = earliest ? UINT32_MAX : 0; // before which none of its words may leave
    for (uint32_t i = 0; i < bundle->need_count; i++) {
        f->tiles[bundle->needs[i].tile].words_in_bundle += bundle->needs[i].words;
        release = earliest ? TS_MIN(release, earliest[bundle->needs[i].transfer]) : 0;
    }
    for (const ts_need *need = bundle->needs; need < bundle->needs + bundle->need_count; need++) {
        int32_t tail = add_need(f, origin, need, release);
        shortest_tail = TS_MIN(shortest_tail, tail);
        tail_of_all_words = TS_MAX(tail_of_all_words, need->words == words ? tail : 0);
        paired_needs += arrives_paired(f, need);
        first_byte = TS_MIN(first_byte, need->origin_address);
        end_byte = TS_MAX(end_byte, need->origin_address + need->words * TS_WORD_BYTES);
    }
    count_common_words(f, bundle);

    bool may_pair = f->anything_paired && ts_partner(origin) < f->phase->tile_count &&
                    ((f->any_width && !f->wastes_nothing) || f->forwards || paired_needs > 0);
    int32_t tail = TS_MAX(shortest_tail, tail_of_all_words);
    tile_work *sender = &f->tiles[origin];
    sender->sent_words += words;
    use_lane(sender, (uint64_t)words * (may_pair ? 1 : 2), tail);
    if (!f->any_width && !f->forwards && paired_needs == bundle->need_count) {
        use_lane(&f->tiles[ts_partner(origin)], words, tail);
    }
    if (end_byte - first_byte == words * TS_WORD_BYTES) {
        add_by_element(f->machine, sender->read_halves, first_byte, words, may_pair);
    }
}

// Any tile that may be written could take a sender's first items, and pass them on. Of those in
// one place along the spine, the nearest to it can select the earliest.
static void find_leads(finder *f) {
    const ts_tile *places = f->machine->tiles;
    uint32_t nearest[PLACES_IN_A_ROW];
    for (uint32_t i = 0; i < PLACES_IN_A_ROW; i++) {
        nearest[i] = TS_NONE;
    }
    for (uint32_t tile = 0; tile < f->phase->tile_count; tile++) {
        uint32_t *best = &nearest[places[tile].physical % PLACES_IN_A_ROW];
        if (f->tiles[tile].may_be_written &&
            (*best == TS_NONE || places[tile].y < places[*best].y)) {
            *best = tile;
        }
    }
    for (uint32_t tile = 0; tile < f->phase->tile_count; tile++) {
        tile_work *sender = &f->tiles[tile];
        for (uint32_t i = 0; i < PLACES_IN_A_ROW && sender->sent_words && sender->lead > 0; i++) {
            if (nearest[i] != TS_NONE) {
                int32_t lead = 1 - ts_route_between(f->machine, tile, nearest[i]).mux_delay;
                sender->lead = TS_MIN(sender->lead, TS_MAX(lead, 0));
            }
        }
    }
}

static void count_endpoint(finder *f, uint64_t items) {
    f->bound.endpoint_items = (uint32_t)TS_MIN(TS_MAX(items, f->bound.endpoint_items), UINT32_MAX);
}

static void bound_by_mux(finder *f, uint32_t number) {
    const tile_work *tile = &f->tiles[number];
    const tile_work *partner = &f->tiles[ts_partner(number)];
    uint64_t items = whole_cycles(tile->mux_halves);
    count_endpoint(f, items);
    // From ordinary to paired items a tile loses two cycles. The other way round, one tile of the
    // pair loses far more.
    bool changes_width =
        !f->any_width && tile->gets_paired && tile->gets_ordinary && partner->gets_ordinary;
    ts_raise_bound(&f->bound, (uint64_t)tile->first_write + items + (uint64_t)f->guard, number,
                   "has the most to receive");
    if (changes_width) {
        uint64_t ends =
            (uint64_t)TS_MIN(tile->first_write, partner->first_write) + (uint64_t)f->guard;
        ts_raise_bound(&f->bound,
                       ends + TS_MIN(items, whole_cycles(partner->mux_halves)) + WIDTH_CHANGE,
                       number, "has the most to receive, at both widths");
    }
    // In a cycle a pair gets a word each, or the same two words.
    if (partner->received_words) {
        items = whole_cycles(tile->received_words + partner->received_words -
                             f->tiles[number & ~1U].common_words);
        count_endpoint(f, items);
        ts_raise_bound(&f->bound,
                       (uint64_t)TS_MIN(tile->first_write, partner->first_write) + items +
                           (uint64_t)f->guard,
                       number, "has, with its partner, the most to receive");
    }
}

static void bound_by_lane(finder *f, uint32_t number) {
    const tile_work *tile = &f->tiles[number];
    const tile_work *partner = &f->tiles[ts_partner(number)];
    int32_t pair_lead = TS_MIN(tile->lead, partner->lead);
    bool may_lend = f->anything_paired && !f->any_width && partner->sent_words;
    uint64_t items = whole_cycles(tile->lane_halves);
    count_endpoint(f, items);
    ts_raise_bound(&f->bound,
                   (uint64_t)(may_lend ? pair_lead : tile->lead) + items + (uint64_t)tile->tail,
                   number, "has the most to send");
    // However they share their lanes, a pair sends two words a cycle.
    if (partner->sent_words) {
        items = whole_cycles(tile->sent_words + partner->sent_words);
        count_endpoint(f, items);
        ts_raise_bound(&f->bound,
                       (uint64_t)pair_lead + items + (uint64_t)TS_MIN(tile->tail, partner->tail),
                       number, "has, with its partner, the most to send");
    }
}

// Either a write comes last, and its guard ends the row, or a read does, after a write's guard.
static void bound_by_elements(finder *f, uint32_t number) {
    const tile_work *tile = &f->tiles[number];
    for (uint32_t element = 0; element < f->machine->element_count; element++) {
        if (tile->read_halves[element] && tile->written_halves[element]) {
            uint64_t items = whole_cycles(tile->read_halves[element]) +
                             whole_cycles(tile->written_halves[element]);
            ts_raise_bound(&f->bound,
                           (uint64_t)TS_MIN(tile->lead, tile->first_write) + items +
                               (uint64_t)f->guard,
                           number, "sends from and receives into one element");
        }
    }
}

static void survey(finder *f, ts_arena *arena, const ts_meaning *meaning, ts_widths widths) {
    const ts_phase *phase = f->phase;
    uint32_t whole_pairs = phase->tile_count + phase->tile_count % 2;
    f->tiles = TS_NEW(arena, tile_work, whole_pairs);
    for (tile_work *tile = f->tiles; tile < f->tiles + whole_pairs; tile++) {
        tile->lead = tile->tail = tile->first_write = NEVER;
    }
    for (uint32_t i = 0; i < phase->destination_count; i++) {
        f->tiles[phase->destinations[i].tile].may_be_written = true;
    }
    for (uint32_t tile = 0; tile < whole_pairs && f->any_width && !phase->unpairable; tile += 2) {
        f->anything_paired |= f->tiles[tile].may_be_written && f->tiles[tile + 1].may_be_written;
    }
    bool *paired = TS_NEW(arena, bool, phase->transfer_count);
    for (uint32_t t = 0; t < phase->transfer_count && !f->any_width; t++) {
        paired[t] = ts_width_under(phase, &phase->transfers[t], widths) == TS_PAIRED;
        f->anything_paired |= paired[t];
    }
    f->paired = paired;
    f->forwards = !meaning->independent;
}

static ts_bound find_bound(ts_arena *arena, const ts_machine *machine, const ts_meaning *meaning,
                           ts_widths widths, bool wastes_nothing) {
    ts_arena *scratch = ts_arena_child(arena);
    const ts_phase *phase = meaning->phase;
    finder f = {
        .machine = machine,
        .phase = phase,
        .guard = (int32_t)machine->ipu21.write_guard,
        .any_width = widths == TS_WIDTHS_AUTO,
        .wastes_nothing = wastes_nothing,
        .bound = {.tile = TS_NONE, .reason = "has nothing to do"},
    };
    survey(&f, scratch, meaning, widths);
    ts_bundles *bundles = ts_bundles_open(scratch, meaning);
    for (ts_bundle bundle; ts_bundles_next(bundles, &bundle);) {
        add_bundle(&f, &bundle);
    }
    find_leads(&f);
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        if (f.tiles[tile].received_words) {
            bound_by_mux(&f, tile);
        }
        if (f.tiles[tile].sent_words) {
            bound_by_lane(&f, tile);
            bound_by_elements(&f, tile);
        }
    }
    ts_arena_free(scratch);
    return f.bound;
}

ts_bound ts_ipu21_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        ts_widths widths) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_meaning meaning = ts_meaning_find(scratch, machine, phase);
    ts_bound bound = find_bound(scratch, machine, &meaning, widths, false);
    // Where a phase overwrites, its own paired transfers may bring words that one tile drops.
    if (widths == TS_WIDTHS_AUTO && meaning.independent) {
        ts_bound frugal = find_bound(scratch, machine, &meaning, widths, true);
        bound.without_waste = (ts_bound_without_waste){frugal.cycles, frugal.tile, frugal.reason};
    }
    ts_arena_free(scratch);
    return bound;
}
