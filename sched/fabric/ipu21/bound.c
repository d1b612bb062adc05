// The bound is the longest of several stretches that a schedule cannot shorten. Each is the work
// of one lane, mux or element, with the cycles that must pass before it begins and after it ends.
// Pieces may go to any of their receivers in any order, so only the easiest receiver counts,
// unless a comment says why not.
#include "sched/fabric/ipu21/scheduler.h"

#include "sched/overlaps.h"

enum {
    NEVER = INT32_MAX,
    CELL_VISITS_PER_ACCESS = 256,
};

// What one transfer needs at least.
typedef struct {
    uint32_t items;                      // from its sender's memory
    bool lends;                          // it must borrow the partner's lane
    int32_t easiest_lead, hardest_lead;  // the first cycle in which an item can leave
    int32_t shortest_tail, longest_tail; // from the end of a send to the end of a receiver's row
} needs;

typedef struct {
    uint64_t sent_words, lane_items, received_items;
    int32_t easiest_lead, hardest_lead, shortest_tail, longest_tail; // the least of any send
    int32_t first_write;
    uint64_t read[TS_MAX_ELEMENTS], written[TS_MAX_ELEMENTS]; // words; an ordinary one counts twice
} tile_work;

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    ts_widths widths;
    tile_work *tiles;
    uint32_t *named; // by tile: one more than the last transfer that it was seen to receive
    needs *transfers;
    ts_bound bound;
} finder;

static void raise_bound(finder *f, uint64_t cycles, uint32_t tile, const char *reason) {
    if (cycles > f->bound.cycles) {
        f->bound.cycles = (uint32_t)TS_MIN(cycles, UINT32_MAX);
        f->bound.tile = tile;
        f->bound.reason = reason;
    }
}

// No control can fall before cycle 1.
static int32_t lead_of(ts_route route) {
    return TS_MAX(0, 1 - route.mux_delay);
}

static int32_t tail_of(ts_route route) {
    return route.mux_delay + route.write_delay + TS_WRITE_GUARD;
}

static void add_by_element(const ts_machine *machine, uint64_t *halves, uint32_t address,
                           uint32_t words, bool paired) {
    for (uint32_t end = address + words * TS_WORD_BYTES; address < end;) {
        uint32_t element = ts_element(machine, address);
        uint32_t stop = TS_MIN(end, ts_element_start(machine, element + 1));
        halves[element] += (stop - address) / TS_WORD_BYTES * (paired ? 1 : 2);
        address = stop;
    }
}

// Under `auto` any pair among the receivers may take any part paired.
static bool may_receive_paired(const finder *f, uint32_t t, uint32_t tile) {
    return f->widths == TS_WIDTHS_AUTO && f->named[ts_partner(tile)] == t + 1 &&
           ts_partner(f->phase->transfers[t].source) < f->phase->tile_count;
}

static needs add_receives(finder *f, uint32_t t) {
    const ts_transfer *transfer = &f->phase->transfers[t];
    const ts_destination *to = ts_destinations(f->phase, transfer);
    needs n = {.easiest_lead = NEVER, .shortest_tail = NEVER};
    n.lends =
        f->widths != TS_WIDTHS_AUTO && ts_width_under(f->phase, transfer, f->widths) == TS_PAIRED;
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        f->named[to[i].tile] = t + 1;
    }
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        bool paired = n.lends || may_receive_paired(f, t, to[i].tile);
        uint32_t items = paired ? (transfer->words + 1) / 2 : transfer->words;
        ts_route route = ts_route_between(f->machine, transfer->source, to[i].tile);
        tile_work *receiver = &f->tiles[to[i].tile];
        int32_t first_write = lead_of(route) + route.mux_delay + route.write_delay;
        receiver->received_items += items;
        receiver->first_write = TS_MIN(receiver->first_write, first_write);
        add_by_element(f->machine, receiver->written, to[i].address, transfer->words, paired);
        raise_bound(f, (uint64_t)first_write + items + TS_WRITE_GUARD, to[i].tile,
                    "waits for one long transfer");
        n.items = TS_MAX(n.items, items);
        n.easiest_lead = TS_MIN(n.easiest_lead, lead_of(route));
        n.hardest_lead = TS_MAX(n.hardest_lead, lead_of(route));
        n.shortest_tail = TS_MIN(n.shortest_tail, tail_of(route));
        n.longest_tail = TS_MAX(n.longest_tail, tail_of(route));
    }
    return n;
}

static void use_lane(tile_work *tile, const needs *n) {
    tile->lane_items += n->items;
    tile->easiest_lead = TS_MIN(tile->easiest_lead, n->easiest_lead);
    tile->hardest_lead = TS_MIN(tile->hardest_lead, n->hardest_lead);
    tile->shortest_tail = TS_MIN(tile->shortest_tail, n->shortest_tail);
    tile->longest_tail = TS_MIN(tile->longest_tail, n->longest_tail);
}

static void add_transfer(finder *f, uint32_t t) {
    const ts_transfer *transfer = &f->phase->transfers[t];
    needs n = f->transfers[t] = add_receives(f, t);
    tile_work *sender = &f->tiles[transfer->source];
    sender->sent_words += transfer->words;
    use_lane(sender, &n);
    if (n.lends) {
        use_lane(&f->tiles[ts_partner(transfer->source)], &n);
    }
    add_by_element(f->machine, sender->read, ts_source_address(f->phase, transfer, 0),
                   transfer->words, n.items < transfer->words);
}

// Every item must leave once after its hardest receiver can select it, and once in time for its
// farthest receiver. Those need not be the same send, so only one of the two ends counts in full.
static uint64_t lane_stretch(const tile_work *tile) {
    return tile->lane_items + (uint64_t)TS_MAX(tile->hardest_lead + tile->shortest_tail,
                                               tile->easiest_lead + tile->longest_tail);
}

static void bound_by_tile(finder *f, uint32_t number) {
    const tile_work *tile = &f->tiles[number];
    uint64_t busiest = TS_MAX(tile->lane_items, tile->received_items);
    f->bound.endpoint_items =
        (uint32_t)TS_MIN(TS_MAX(busiest, f->bound.endpoint_items), UINT32_MAX);
    if (tile->received_items) {
        raise_bound(f, tile->first_write + tile->received_items + TS_WRITE_GUARD, number,
                    "has the most to receive");
    }
    if (!tile->lane_items) {
        return;
    }
    raise_bound(f, lane_stretch(tile), number, "has the most to send");
    const tile_work *partner = &f->tiles[ts_partner(number)];
    if (partner->lane_items) { // however they share their lanes, a pair sends two words a cycle
        int32_t ends = TS_MIN(tile->easiest_lead, partner->easiest_lead) +
                       TS_MIN(tile->shortest_tail, partner->shortest_tail);
        raise_bound(f, (tile->sent_words + partner->sent_words + 1) / 2 + ends, number,
                    "has, with its partner, the most to send");
    }
    for (uint32_t element = 0; element < f->machine->element_count; element++) {
        if (tile->read[element] && tile->written[element]) {
            uint64_t items = (tile->read[element] + 1) / 2 + (tile->written[element] + 1) / 2;
            uint64_t lead = (uint64_t)TS_MIN(tile->easiest_lead, tile->first_write);
            raise_bound(f, lead + items + TS_WRITE_GUARD, number,
                        "sends from and receives into one element");
        }
    }
}

// When the words that a transfer reads can be there. A cell that nothing has written yet holds its
// own words from the start.
typedef struct {
    int64_t first, last;
} readiness;

static readiness read_cells(int64_t *ready, const ts_access *access) {
    readiness source = {INT64_MAX, 0};
    for (uint32_t cell = access->first_cell; cell < access->end_cell; cell++) {
        ready[cell] = ready[cell] == INT64_MAX ? 0 : ready[cell];
        source = (readiness){TS_MIN(source.first, ready[cell]), TS_MAX(source.last, ready[cell])};
    }
    return source;
}

// Follows forwarded words through iteration 0. A cell keeps the earliest time that it ever had,
// because a later write may bring the same word again. Stopping early only weakens the bound.
static void bound_by_forwarding(finder *f, ts_arena *arena) {
    ts_overlaps overlaps = ts_overlaps_find(arena, f->machine, f->phase);
    if (!overlaps.accesses.count) {
        return;
    }
    uint32_t cell_count = overlaps.first_cell[f->phase->tile_count];
    int64_t *ready = TS_NEW_RAW(arena, int64_t, cell_count);
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        ready[cell] = INT64_MAX;
    }
    int64_t visits = (int64_t)overlaps.accesses.count * CELL_VISITS_PER_ACCESS;
    uint32_t reader = TS_NONE;
    readiness source = {0};
    for (uint32_t i = 0; i < overlaps.accesses.count && visits > 0; i++) {
        const ts_access *access = &overlaps.accesses.items[i];
        visits -= access->end_cell - access->first_cell;
        if (access->writes) {
            uint32_t sender = f->phase->transfers[access->transfer].source;
            ts_route route = ts_route_between(f->machine, sender, access->tile);
            int64_t leaves = TS_MAX(reader == access->transfer ? source.first : 0, lead_of(route));
            for (uint32_t cell = access->first_cell; cell < access->end_cell; cell++) {
                ready[cell] = TS_MIN(ready[cell], leaves + tail_of(route) + 1);
            }
        } else if (access->in_first_iteration) {
            reader = access->transfer;
            source = read_cells(ready, access);
            const needs *n = &f->transfers[reader];
            int64_t sent = TS_MAX(source.first + n->items + n->shortest_tail,
                                  source.last + 1 + n->longest_tail);
            if (source.last > 0) {
                raise_bound(f, (uint64_t)sent, access->tile,
                            "ends the longest chain of forwarding");
            }
        }
    }
}

ts_bound ts_ipu21_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                        ts_widths widths) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t whole_pairs = phase->tile_count + phase->tile_count % 2;
    finder f = {
        .machine = machine,
        .phase = phase,
        .widths = widths,
        .tiles = TS_NEW(scratch, tile_work, whole_pairs),
        .named = TS_NEW(scratch, uint32_t, whole_pairs),
        .transfers = TS_NEW_RAW(scratch, needs, phase->transfer_count),
        .bound = {.tile = TS_NONE, .reason = "has nothing to do"},
    };
    for (uint32_t tile = 0; tile < whole_pairs; tile++) {
        tile_work *work = &f.tiles[tile];
        work->easiest_lead = work->hardest_lead = work->shortest_tail = work->longest_tail = NEVER;
        work->first_write = NEVER;
    }
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        add_transfer(&f, t);
    }
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        bound_by_tile(&f, tile);
    }
    bound_by_forwarding(&f, scratch);
    ts_arena_free(scratch);
    return f.bound;
}
