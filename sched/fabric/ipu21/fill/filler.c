#include "sched/fabric/ipu21/fill/filler.h"

#include "sched/overlaps.h"
#include "sim/base/listener.h"
#include "sim/base/sort.h"

enum {
    TYPICAL_ROUTE = 64, // cycles, for judging which chain of dependencies is the longest
    // A side's transfers go in layers of this many, and a crowded side is searched only this many
    // cycles back. Both keep the work linear.
    LAYER = 96,
    LOOK_BACK = 576,
    CONTROL_WORDS = 8, // the words that are as hard to fit in as the controls of an arrival
    CELLS_PER_ACCESS = 64,
};

// When the placed transfers last used a cell of sched/overlaps.h: the cycle after.
typedef struct {
    int32_t read_end, write_end;
} cell_use;

typedef struct {
    uint32_t placed_words;
    int32_t crowded_until;
} side_state;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    ts_filling *filling;
    const ts_access *accesses; // NULL in a phase without dependencies
    uint32_t *first_access;    // by transfer, with one more entry
    cell_use *cells;
    side_state *sides;
} filler;

bool ts_can_fill(ts_arena *arena, const ts_form *form, ts_widths widths) {
    const ts_phase *phase = &form->phase;
    ts_arena *scratch = ts_arena_child(arena);
    ts_motions motions = ts_motions_find(scratch, form);
    bool can = !motions.any_patched;
    for (uint32_t t = 0; t < phase->transfer_count && can; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        can = ts_width_under(phase, transfer, widths) == TS_ORDINARY &&
              (motions.of_transfer[t] == TS_RIDING || !motions.bases[transfer->source].addresses);
    }
    ts_arena_free(scratch);
    return can;
}

static bool index_accesses(filler *f) {
    const ts_phase *phase = f->phase;
    f->first_access = TS_NEW(f->arena, uint32_t, (size_t)phase->transfer_count + 1);
    if (f->filling->dependencies.longest_chain <= 1) {
        return true;
    }
    ts_overlaps overlaps = ts_overlaps_find(f->arena, f->machine, phase);
    f->accesses = overlaps.accesses.items;
    f->cells = TS_NEW(f->arena, cell_use, overlaps.first_cell[phase->tile_count]);
    uint64_t cells = 0;
    for (uint32_t t = 0, at = 0; t < phase->transfer_count; f->first_access[++t] = at) {
        for (; at < overlaps.accesses.count && f->accesses[at].transfer == t; at++) {
            cells += f->accesses[at].end_cell - f->accesses[at].first_cell;
        }
    }
    return cells <= (uint64_t)CELLS_PER_ACCESS * overlaps.accesses.count;
}

// The cycles from a transfer's start to its first access at one of its ends.
static int32_t delay_of(const filler *f, const ts_access *access) {
    ts_route route =
        ts_route_between(f->machine, f->phase->transfers[access->transfer].source, access->tile);
    return access->writes ? route.mux_delay + route.write_delay : 0;
}

// The first start that comes after all that the transfer depends on.
static int32_t release_of(const filler *f, uint32_t t) {
    int32_t guard = (int32_t)f->machine->ipu21.write_guard;
    int32_t start = 0;
    for (uint32_t i = f->first_access[t]; f->accesses && i < f->first_access[t + 1]; i++) {
        const ts_access *access = &f->accesses[i];
        int32_t free = 0;
        for (uint32_t c = access->first_cell; c < access->end_cell; c++) {
            cell_use use = f->cells[c];
            int32_t readable = use.write_end ? use.write_end + guard : 0;
            free = TS_MAX(free, access->writes ? TS_MAX(use.read_end, use.write_end) : readable);
        }
        start = TS_MAX(start, free - delay_of(f, access));
    }
    return start;
}

static void note_accesses(filler *f, uint32_t t, int32_t send_end) {
    for (uint32_t i = f->first_access[t]; f->accesses && i < f->first_access[t + 1]; i++) {
        const ts_access *access = &f->accesses[i];
        int32_t end = send_end + delay_of(f, access);
        for (uint32_t c = access->first_cell; c < access->end_cell; c++) {
            int32_t *last = access->writes ? &f->cells[c].write_end : &f->cells[c].read_end;
            *last = TS_MAX(*last, end);
        }
    }
}

// End 0 is the lane, and the others are the muxes.
static uint32_t side_at(const ts_phase *phase, const ts_transfer *transfer, uint32_t end) {
    return end ? ts_mux_side(ts_destinations(phase, transfer)[end - 1].tile)
               : ts_lane_side(transfer->source);
}

// A long search means that the busier of the piece's ends are full up to there.
static void note_sides(filler *f, const ts_transfer *transfer, int32_t crowded_until) {
    uint32_t most = 0;
    for (uint32_t end = 0; end <= transfer->destination_count; end++) {
        side_state *side = &f->sides[side_at(f->phase, transfer, end)];
        side->placed_words += transfer->words;
        most = TS_MAX(most, side->placed_words);
    }
    for (uint32_t end = 0; end <= transfer->destination_count && crowded_until; end++) {
        side_state *side = &f->sides[side_at(f->phase, transfer, end)];
        if (side->placed_words >= most / 2) {
            side->crowded_until = crowded_until;
        }
    }
}

static bool place_transfer(filler *f, uint32_t t) {
    ts_filling *filling = f->filling;
    ts_calendar *calendar = filling->calendar;
    const ts_transfer *transfer = &f->phase->transfers[t];
    int32_t crowded = 0;
    for (uint32_t end = 0; end <= transfer->destination_count; end++) {
        crowded = TS_MAX(crowded, f->sides[side_at(f->phase, transfer, end)].crowded_until);
    }
    int32_t release = release_of(f, t);
    int32_t from = TS_MAX(release, crowded);
    int32_t start = 0;
    for (ts_piece piece = {.transfer = t}; piece.offset < transfer->words;) {
        piece.words = transfer->words - piece.offset;
        piece.words = ts_calendar_sendable(calendar, &piece);
        ts_calendar_hold(calendar, &piece);
        start = ts_calendar_find(calendar, from, calendar->horizon - calendar->length);
        if (start < 0) {
            return false;
        }
        ts_calendar_enter(calendar, start);
        note_accesses(f, t, start + (int32_t)piece.words);
        filling->cycles = TS_MAX(filling->cycles, start + calendar->length);
        piece.start = (uint32_t)start;
        *TS_PUSH(calendar->arena, &filling->pieces) = piece;
        piece.offset += piece.words;
    }
    note_sides(f, transfer, start - LOOK_BACK > from ? start - LOOK_BACK : 0);
    return true;
}

// The cycles from each node's start to the end of the last transfer that waits for it.
static const uint64_t *chain_lengths(const filler *f) {
    const ts_dependencies *graph = &f->filling->dependencies;
    const uint32_t *order = ts_dependencies_order(f->arena, graph);
    uint64_t *lengths = TS_NEW(f->arena, uint64_t, graph->node_count);
    for (uint32_t i = graph->node_count; i-- > 0;) {
        uint32_t node = order[i];
        for (uint32_t e = graph->first_after[node]; e < graph->first_after[node + 1]; e++) {
            lengths[node] = TS_MAX(lengths[node], lengths[graph->after[e]]);
        }
        if (node < f->phase->transfer_count) {
            lengths[node] += f->phase->transfers[node].words + TYPICAL_ROUTE;
        }
    }
    return lengths;
}

// Transfers with dependencies go first, the longest chain before the others. The rest go layer by
// layer, and in a layer the bulkiest first, since the small ones fit the gaps that are left.
static const ts_keyed *order_transfers(const filler *f) {
    const ts_phase *phase = f->phase;
    const ts_dependencies *graph = &f->filling->dependencies;
    const uint64_t *chains = graph->longest_chain > 1 ? chain_lengths(f) : NULL;
    uint32_t *seen = TS_NEW(f->arena, uint32_t, phase->tile_count * TS_SIDES);
    ts_keyed *order = TS_NEW_RAW(f->arena, ts_keyed, phase->transfer_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint64_t place = 0;
        for (uint32_t end = 0; end <= transfer->destination_count; end++) {
            uint32_t before = seen[side_at(phase, transfer, end)]++;
            place = TS_MAX(place, before);
        }
        uint64_t bulk =
            TS_MIN(((uint64_t)transfer->words + CONTROL_WORDS) * (transfer->destination_count + 1),
                   UINT32_MAX);
        order[t] = (ts_keyed){chains && !ts_stands_alone(graph, t)
                                  ? INT64_MAX - chains[t]
                                  : 1ULL << 63 | place / LAYER << 32 | ~(uint32_t)bulk,
                              t};
    }
    ts_sort_keyed(f->arena, order, phase->transfer_count);
    return order;
}

ts_filling *ts_fill_gaps(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         bool proven, int32_t horizon) {
    ts_filling *filling = TS_NEW(arena, ts_filling, 1);
    filling->calendar = ts_calendar_new(arena, machine, phase, proven, horizon);
    if (!filling->calendar) {
        return NULL;
    }
    filling->dependencies = ts_dependencies_find(arena, machine, phase);
    TS_RESERVE(arena, &filling->pieces, phase->transfer_count);
    filler f = {
        .arena = ts_arena_child(arena), .machine = machine, .phase = phase, .filling = filling};
    f.sides = TS_NEW(f.arena, side_state, phase->tile_count * TS_SIDES);
    bool fits = index_accesses(&f);
    const ts_keyed *order = order_transfers(&f);
    for (uint32_t i = 0; i < phase->transfer_count && fits; i++) {
        if (i + 2 < phase->transfer_count) {
            const ts_transfer *next = &phase->transfers[order[i + 1].index];
            __builtin_prefetch(&phase->transfers[order[i + 2].index]);
            __builtin_prefetch(ts_destinations(phase, next));
            __builtin_prefetch(&f.first_access[order[i + 1].index]);
        }
        fits = place_transfer(&f, order[i].index);
        if (i % UINT16_MAX == UINT16_MAX - 1) {
            ts_report_progress(arena, "filling gaps", (double)i / phase->transfer_count);
        }
    }
    ts_arena_free(f.arena);
    return fits ? filling : NULL;
}
