#include "sched/fabric/ipu21/fill/calendar.h"

#include "sched/fabric/ipu21/place/placer.h"

enum {
    MARGIN = 256, // cycles of each track before cycle 0 and after the horizon
    MOST_BYTES = 128 << 20,
};

static size_t tracks_of(const ts_calendar *c, uint32_t tile) {
    return TS_CALENDAR_READS + 2 * (size_t)__builtin_popcountll(c->shared[tile]);
}

ts_calendar *ts_calendar_new(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                             bool proven, int32_t horizon) {
    ts_calendar *c = TS_NEW(arena, ts_calendar, 1);
    *c = (ts_calendar){.arena = arena,
                       .machine = machine,
                       .phase = phase,
                       .proven = proven,
                       .horizon = horizon,
                       .shared = ts_shared_elements(arena, machine, phase),
                       .tracks = TS_NEW_RAW(arena, uint64_t *, phase->tile_count),
                       .track_words = ((size_t)horizon + 2 * (size_t)MARGIN) / 64 + 1};
    size_t words = 0;
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        words += tracks_of(c, tile) * c->track_words;
    }
    if (words > MOST_BYTES / sizeof(uint64_t)) {
        return NULL;
    }
    uint64_t *bits = TS_NEW(arena, uint64_t, words);
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        c->tracks[tile] = bits;
        bits += tracks_of(c, tile) * c->track_words;
    }
    return c;
}

// A release must not meet its own pointer, nor on a loopback the start of its own send.
static bool clashes_with_itself(const ts_calendar *c, const ts_piece *piece, int32_t words) {
    uint32_t sender = ts_piece_source(c->phase, piece);
    for (uint32_t i = 0; i < ts_piece_receiver_count(c->phase, piece); i++) {
        uint32_t tile = ts_piece_destination(c->phase, piece, i).tile;
        ts_route route = ts_route_between(c->machine, sender, tile);
        int32_t release = route.mux_delay + words;
        if (words == route.write_delay || (tile == sender && (release == 0 || release == 1))) {
            return true;
        }
    }
    return false;
}

uint32_t ts_calendar_sendable(const ts_calendar *c, const ts_piece *piece) {
    uint32_t words = c->proven ? TS_MIN(piece->words, TS_LONGEST_PROVEN_SEND) : piece->words;
    while (clashes_with_itself(c, piece, (int32_t)words)) {
        words--;
    }
    return words;
}

static inline void add(ts_calendar *c, ts_track_spans *list, uint32_t tile, ts_calendar_track track,
                       int32_t offset, uint32_t length) {
    *TS_PUSH(c->arena, list) =
        (ts_track_span){c->tracks[tile] + track * c->track_words, offset, length, tile, track};
}

static void add_element_use(ts_calendar *c, uint32_t tile, ts_calendar_track own, ts_use use) {
    uint32_t guard = c->machine->ipu21.write_guard;
    uint32_t length = (uint32_t)(use.end - use.start);
    bool reads = own == TS_CALENDAR_READS;
    for (ts_elements left = use.elements & c->shared[tile]; left; left &= left - 1) {
        size_t earlier = (size_t)__builtin_popcountll(c->shared[tile] & (left - 1) & ~left);
        add(c, &c->taken, tile, own, use.start, length);
        add(c, &c->needed_free, tile, reads ? TS_CALENDAR_WRITES : TS_CALENDAR_READS,
            use.start - (reads ? (int32_t)guard : 0), length + guard);
        c->taken.items[c->taken.count - 1].bits += 2 * earlier * c->track_words;
        c->needed_free.items[c->needed_free.count - 1].bits += 2 * earlier * c->track_words;
    }
}

static void add_element_pass(ts_calendar *c, uint32_t tile, ts_calendar_track own,
                             ts_element_pass pass) {
    pass.item_bytes = TS_WORD_BYTES;
    if (c->proven && !pass.held) {
        pass.held = ts_element_set(c->machine, pass.address, pass.items * TS_WORD_BYTES);
    }
    while (pass.items > 0) {
        add_element_use(c, tile, own, ts_element_pass_next(c->machine, &pass));
    }
}

// No control may fall in the cycle in which a send starts, or in the next. A selection or a release
// that meets another one is its replacement, since the mux is free between them.
static void hold_arrival(ts_calendar *c, uint32_t sender, ts_destination to, uint32_t words) {
    ts_route route = ts_route_between(c->machine, sender, to.tile);
    int32_t select = route.mux_delay;
    int32_t release = select + (int32_t)words;
    int32_t write = select + route.write_delay;
    add(c, &c->needed_free, to.tile, TS_CALENDAR_MUX, select, words);
    add(c, &c->needed_free, to.tile, TS_CALENDAR_CONTROLS, write, 1);
    add(c, &c->needed_free, to.tile, TS_CALENDAR_STARTS, write - 1, 2);
    add(c, &c->needed_free, to.tile, TS_CALENDAR_STARTS, select - 1, 2);
    add(c, &c->needed_free, to.tile, TS_CALENDAR_STARTS, release - 1, 2);
    add(c, &c->needed_free, to.tile, TS_CALENDAR_POINTERS, select, 1);
    add(c, &c->needed_free, to.tile, TS_CALENDAR_POINTERS, release, 1);
    add(c, &c->taken, to.tile, TS_CALENDAR_MUX, select, words);
    add(c, &c->taken, to.tile, TS_CALENDAR_POINTERS, write, 1);
    if (c->shared[to.tile]) {
        add_element_pass(c, to.tile, TS_CALENDAR_WRITES,
                         (ts_element_pass){.start = write, .items = words, .address = to.address});
    }
    c->first_start = TS_MAX(c->first_start, 1 - select);
    c->length = TS_MAX(c->length, write + (int32_t)(words + c->machine->ipu21.write_guard));
}

void ts_calendar_hold(ts_calendar *c, const ts_piece *piece) {
    const ts_transfer *transfer = &c->phase->transfers[piece->transfer];
    uint32_t sender = transfer->source;
    c->needed_free.count = c->taken.count = 0;
    c->first_start = ts_earliest_start(c->phase, piece->transfer);
    c->length = 0;
    add(c, &c->needed_free, sender, TS_CALENDAR_LANE, 0, piece->words);
    add(c, &c->needed_free, sender, TS_CALENDAR_CONTROLS, 0, 2);
    add(c, &c->taken, sender, TS_CALENDAR_LANE, 0, piece->words);
    add(c, &c->taken, sender, TS_CALENDAR_STARTS, 0, 1);
    for (uint32_t i = 0; i < transfer->destination_count; i++) {
        hold_arrival(c, sender, ts_piece_destination(c->phase, piece, i), piece->words);
    }
    if (c->shared[sender]) {
        ts_element_pass read = {.items = piece->words,
                                .address = ts_piece_source_address(c->phase, piece, 0)};
        if (ts_transfer_moves(c->phase, transfer)) {
            read.held = ts_source_elements(c->machine, c->phase, transfer);
        }
        add_element_pass(c, sender, TS_CALENDAR_READS, read);
    }
}

// The bits of 64 cycles.
static inline uint64_t bits_from(const uint64_t *bits, int32_t cycle) {
    uint32_t at = (uint32_t)(cycle + MARGIN);
    return bits[at / 64] >> at % 64 | bits[at / 64 + 1] << 1 << (63 - at % 64);
}

// Bit i is set if any of `length` cycles from `cycle + i` on is taken. The length is at most 64.
static inline uint64_t any_taken(const uint64_t *bits, int32_t cycle, uint32_t length) {
    uint64_t low = bits_from(bits, cycle);
    if (length <= 2) {
        return low | bits_from(bits, cycle + (int32_t)length - 1);
    }
    uint64_t high = bits_from(bits, cycle + 64);
    for (uint32_t covered = 1, step = 0; covered < length; covered += step) {
        step = TS_MIN(covered, length - covered);
        low |= low >> step | high << (64 - step);
        high |= high >> step;
    }
    return low;
}

int32_t ts_track_span_next_taken(const ts_track_span *span, int32_t cycle, int32_t end) {
    for (; cycle < end; cycle += 64) {
        uint64_t taken = bits_from(span->bits, cycle);
        if (taken) {
            return TS_MIN(cycle + __builtin_ctzll(taken), end);
        }
    }
    return end;
}

static inline uint64_t blocked(const ts_track_span *span, int32_t start) {
    int32_t first = start + span->offset;
    int32_t end = first + (int32_t)span->length;
    if (span->length <= 64) {
        return any_taken(span->bits, first, span->length);
    }
    // All 64 starts need the cycles in the middle.
    if (ts_track_span_next_taken(span, first + 63, end) < end) {
        return UINT64_MAX;
    }
    return any_taken(span->bits, first, 64) | any_taken(span->bits, end - 64, 64);
}

uint64_t ts_track_span_blocked(const ts_track_span *span, int32_t start) {
    return blocked(span, start);
}

int32_t ts_calendar_find(const ts_calendar *c, int32_t from, int32_t latest) {
    const ts_track_span *end = c->needed_free.items + c->needed_free.count;
    for (int32_t start = TS_MAX(from, c->first_start); start <= latest; start += 64) {
        uint64_t free = UINT64_MAX;
        for (const ts_track_span *span = c->needed_free.items; span < end && free; span++) {
            free &= ~blocked(span, start);
        }
        if (free) {
            start += __builtin_ctzll(free);
            return start <= latest ? start : -1;
        }
    }
    return -1;
}

static inline void set_bits(uint64_t *bits, int32_t cycle, uint32_t length, bool taken) {
    for (uint32_t at = (uint32_t)(cycle + MARGIN), end = at + length; at < end;) {
        uint32_t count = TS_MIN(end - at, 64 - at % 64);
        uint64_t mask = UINT64_MAX >> (64 - count) << at % 64;
        bits[at / 64] = taken ? bits[at / 64] | mask : bits[at / 64] & ~mask;
        at += count;
    }
}

// A neighbour on the mux keeps the control that it shares with an erased piece.
static void mark(ts_calendar *c, int32_t start, bool taken) {
    for (const ts_track_span *it = c->taken.items; it < c->taken.items + c->taken.count; it++) {
        uint64_t *controls = c->tracks[it->tile] + TS_CALENDAR_CONTROLS * c->track_words;
        int32_t first = start + it->offset;
        int32_t end = first + (int32_t)it->length;
        set_bits(it->bits, first, it->length, taken);
        if (it->track == TS_CALENDAR_POINTERS) {
            set_bits(controls, first, 1, taken);
        } else if (it->track == TS_CALENDAR_MUX) {
            set_bits(controls, first, 1, taken || bits_from(it->bits, first - 1) & 1);
            set_bits(controls, end, 1, taken || bits_from(it->bits, end) & 1);
        }
    }
}

void ts_calendar_enter(ts_calendar *c, int32_t start) {
    mark(c, start, true);
}

void ts_calendar_erase(ts_calendar *c, int32_t start) {
    mark(c, start, false);
}
