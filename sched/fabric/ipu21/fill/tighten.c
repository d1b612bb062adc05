// Sets a deadline a little before the present end, and takes out the pieces that miss it. A piece
// that finds no gap takes the place where it pushes out the least, and those look for a place in
// turn. A piece weighs more each time that it has to push, so those that are hard to place stay
// put.
#include "sched/fabric/ipu21/fill/filler.h"

#include "sim/base/listener.h"
#include "sim/base/random.h"

enum {
    MOST_OWNED_CYCLES = 1 << 24, // of all sides together
    STEPS_TO_GOAL = 24,          // the deadline moves by this fraction of the way that is left
    WORK_PER_SPAN = 4,           // of taking a piece in hand, in spans tested
    CANDIDATES = 8,              // starts that are weighed for a piece that finds no gap
    BASE_WEIGHT = 4,             // of a piece, beside its words
    WEIGHT_GAIN = 2,
};

static const uint64_t pinned = UINT32_MAX; // the weight of a piece that has dependencies

typedef struct {
    int32_t start; // or -1 while it is out
    int32_t length;
    uint32_t weight;
    uint32_t seen; // the last look that found it in the way
} seat;

typedef struct {
    ts_arena *arena;
    ts_filling *filling;
    ts_calendar *calendar;
    seat *seats;      // by piece
    uint32_t *owners; // by side and cycle: the piece that has it, where it is taken
    size_t side_cycles;
    ts_indices out, in_the_way, starts[2];
    uint32_t looks;
    ts_random random;
    uint64_t work;
} tightener;

static uint32_t *owners_of(const tightener *t, uint32_t side) {
    return &t->owners[side * t->side_cycles];
}

static void hold(tightener *t, uint32_t piece) {
    ts_calendar_hold(t->calendar, &t->filling->pieces.items[piece]);
    t->work += (uint64_t)WORK_PER_SPAN * t->calendar->needed_free.count;
}

// The piece must be in hand.
static void seat_at(tightener *t, uint32_t piece, int32_t start) {
    const ts_track_spans *taken = &t->calendar->taken;
    ts_calendar_enter(t->calendar, start);
    t->seats[piece].start = start;
    for (const ts_track_span *it = taken->items; it < taken->items + taken->count; it++) {
        if (it->track == TS_CALENDAR_LANE || it->track == TS_CALENDAR_MUX) {
            uint32_t side =
                it->track == TS_CALENDAR_LANE ? ts_lane_side(it->tile) : ts_mux_side(it->tile);
            uint32_t *owners = &owners_of(t, side)[start + it->offset];
            for (uint32_t i = 0; i < it->length; i++) {
                owners[i] = piece;
            }
            t->work += it->length / 16;
        }
    }
}

static void take_out(tightener *t, uint32_t piece) {
    hold(t, piece);
    ts_calendar_erase(t->calendar, t->seats[piece].start);
    t->seats[piece].start = -1;
    *TS_PUSH(t->arena, &t->out) = piece;
}

static uint64_t note_owner(tightener *t, uint32_t side, int32_t cycle) {
    uint32_t piece = owners_of(t, side)[cycle];
    seat *it = &t->seats[piece];
    if (it->seen == t->looks) {
        return 0;
    }
    it->seen = t->looks;
    *TS_PUSH(t->arena, &t->in_the_way) = piece;
    return it->weight;
}

static bool is_taken(const tightener *t, uint32_t tile, ts_calendar_track track, int32_t cycle) {
    ts_track_span span = {.bits = t->calendar->tracks[tile] + track * t->calendar->track_words};
    return ts_track_span_next_taken(&span, cycle, cycle + 1) == cycle;
}

// Notes the pieces that take a cycle of a track, and returns the weight of those that are new.
static uint64_t note_owners(tightener *t, uint32_t tile, ts_calendar_track track, int32_t cycle) {
    uint32_t mux = ts_mux_side(tile);
    int32_t selected = cycle - t->calendar->machine->tiles[tile].write_delay;
    switch (track) {
    case TS_CALENDAR_LANE:
    case TS_CALENDAR_STARTS:
    case TS_CALENDAR_READS:
        return note_owner(t, ts_lane_side(tile), cycle);
    case TS_CALENDAR_MUX:
        return note_owner(t, mux, cycle);
    case TS_CALENDAR_POINTERS:
    case TS_CALENDAR_WRITES:
        return note_owner(t, mux, selected);
    case TS_CALENDAR_CONTROLS:
        break;
    }
    if (is_taken(t, tile, TS_CALENDAR_POINTERS, cycle)) {
        return note_owner(t, mux, selected);
    }
    uint64_t released =
        is_taken(t, tile, TS_CALENDAR_MUX, cycle - 1) ? note_owner(t, mux, cycle - 1) : 0;
    return released + (is_taken(t, tile, TS_CALENDAR_MUX, cycle) ? note_owner(t, mux, cycle) : 0);
}

// Lists what is in the way of the piece in hand, and returns its weight. It stops at `enough`.
static uint64_t look(tightener *t, int32_t start, uint64_t enough) {
    const ts_track_spans *needed = &t->calendar->needed_free;
    uint64_t weight = 0;
    t->looks++;
    t->in_the_way.count = 0;
    for (const ts_track_span *it = needed->items;
         it < needed->items + needed->count && weight < enough; it++) {
        int32_t end = start + it->offset + (int32_t)it->length;
        for (int32_t cycle = start + it->offset;
             weight < enough && (cycle = ts_track_span_next_taken(it, cycle, end)) < end; cycle++) {
            weight += note_owners(t, it->tile, it->track, cycle);
            t->work++;
        }
        t->work++;
    }
    return weight;
}

static void list_starts(tightener *t, ts_indices *starts, int32_t first, uint64_t bits) {
    for (; bits; bits &= bits - 1) {
        *TS_PUSH(t->arena, starts) = (uint32_t)(first + __builtin_ctzll(bits));
    }
}

// Lists the starts at which one span is blocked, and those at which two are. Returns a start at
// which none is, or -1.
static int32_t survey(tightener *t, int32_t latest) {
    const ts_track_spans *needed = &t->calendar->needed_free;
    t->starts[0].count = t->starts[1].count = 0;
    for (int32_t first = t->calendar->first_start; first <= latest; first += 64) {
        uint64_t once = latest - first < 63 ? ~1ULL << (latest - first) : 0;
        uint64_t twice = once;
        uint64_t thrice = once;
        for (uint32_t i = 0; i < needed->count && ~thrice; i++, t->work++) {
            uint64_t blocked = ts_track_span_blocked(&needed->items[i], first);
            thrice |= twice & blocked;
            twice |= once & blocked;
            once |= blocked;
        }
        if (~once) {
            return first + __builtin_ctzll(~once);
        }
        list_starts(t, &t->starts[0], first, ~twice);
        list_starts(t, &t->starts[1], first, twice & ~thrice);
    }
    return -1;
}

// The lightest of some starts, or -1 if each has a pinned piece in the way.
static int32_t lightest_start(tightener *t, int32_t latest) {
    int32_t first = t->calendar->first_start;
    int32_t best = -1;
    uint64_t least = pinned;
    for (int i = 0; i < CANDIDATES; i++) {
        ts_indices *starts = &t->starts[t->starts[0].count == 0];
        int32_t start =
            first + (int32_t)ts_random_below(&t->random, (uint32_t)(latest - first + 1));
        if (starts->count) {
            uint32_t *drawn = &starts->items[ts_random_below(&t->random, starts->count)];
            start = (int32_t)*drawn;
            *drawn = starts->items[--starts->count];
        }
        uint64_t weight = look(t, start, least);
        if (weight < least) {
            least = weight;
            best = start;
        }
    }
    return best;
}

// Returns false if it cannot end by the deadline even on an empty calendar.
static bool find_seat(tightener *t, uint32_t piece, int32_t deadline) {
    hold(t, piece);
    int32_t latest = deadline - t->calendar->length;
    if (latest < t->calendar->first_start) {
        return false;
    }
    int32_t start = survey(t, latest);
    if (start < 0) {
        start = lightest_start(t, latest);
        if (start < 0) {
            *TS_PUSH(t->arena, &t->out) = piece;
            return true;
        }
        look(t, start, pinned);
        for (uint32_t i = 0; i < t->in_the_way.count; i++) {
            take_out(t, t->in_the_way.items[i]);
        }
        seat *own = &t->seats[piece];
        own->weight = TS_MIN(own->weight + WEIGHT_GAIN, (uint32_t)INT32_MAX);
        hold(t, piece);
    }
    seat_at(t, piece, start);
    return true;
}

static bool meet_deadline(tightener *t, int32_t deadline, uint64_t work) {
    t->work += t->filling->pieces.count;
    for (uint32_t p = 0; p < t->filling->pieces.count; p++) {
        if (t->seats[p].start + t->seats[p].length > deadline) {
            if (t->seats[p].weight == pinned) {
                return false;
            }
            take_out(t, p);
        }
    }
    while (t->out.count) {
        if (t->work > work || !find_seat(t, t->out.items[--t->out.count], deadline)) {
            return false;
        }
    }
    return true;
}

static void keep_seats(const tightener *t) {
    ts_filling *filling = t->filling;
    filling->cycles = 0;
    for (uint32_t p = 0; p < filling->pieces.count; p++) {
        filling->pieces.items[p].start = (uint32_t)t->seats[p].start;
        filling->cycles = TS_MAX(filling->cycles, t->seats[p].start + t->seats[p].length);
    }
}

void ts_filling_tighten(ts_filling *filling, int32_t goal, uint64_t work) {
    ts_calendar *calendar = filling->calendar;
    size_t owned_cycles = (size_t)filling->cycles * calendar->phase->tile_count * TS_SIDES;
    if (owned_cycles > MOST_OWNED_CYCLES || filling->cycles <= goal) {
        return;
    }
    ts_arena *scratch = ts_arena_child(calendar->arena);
    tightener t = {.arena = scratch,
                   .filling = filling,
                   .calendar = calendar,
                   .seats = TS_NEW(scratch, seat, filling->pieces.count),
                   .owners = TS_NEW_RAW(scratch, uint32_t, owned_cycles),
                   .side_cycles = (size_t)filling->cycles};
    for (uint32_t p = 0; p < filling->pieces.count; p++) {
        const ts_piece *piece = &filling->pieces.items[p];
        hold(&t, p);
        seat_at(&t, p, (int32_t)piece->start);
        t.seats[p].length = calendar->length;
        t.seats[p].weight = ts_stands_alone(&filling->dependencies, piece->transfer)
                                ? BASE_WEIGHT + piece->words
                                : (uint32_t)pinned;
    }
    while (
        filling->cycles > goal &&
        meet_deadline(&t, filling->cycles - 1 - (filling->cycles - goal) / STEPS_TO_GOAL, work)) {
        keep_seats(&t);
        ts_report_progress(scratch, "tightening the schedule", (double)t.work / (double)work);
    }
    ts_arena_free(scratch);
}
