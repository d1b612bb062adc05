// A phase lasts as long as its busiest pair. So a limit on each phase's load leaves a graph of the
// tiles that may be partners, and the limits can be kept if that graph has a perfect matching. The
// search lowers one phase's limit after another, the phase with the most to gain first.
#include "sched/run/advise/partners.h"

#include "sched/run/advise/matching.h"
#include "sched/run/advise/pair_loads.h"
#include "sim/base/listener.h"
#include "sim/base/sort.h"

#include <string.h>

enum {
    MOST_EXAMINED = 128, // phases, the heaviest first
    MOST_WEIGHED = 24,   // of those, with different loads
    LEAST_GAIN = 8,      // in levels; changes of width would eat up less
    CLOSE_ENOUGH = 6,    // levels that a phase leaves to the later ones, at first
    POLISH_SWEEPS = 8,
};

typedef struct {
    ts_pair_loads loads;
    uint32_t lowest; // the limit that it could keep alone
} weighed_phase;

typedef struct {
    uint32_t *mates;
    uint32_t limits[MOST_WEIGHED];
    ts_bit_graph allowed; // the partners that keep all limits
    double cycles;        // at those limits
} solution;

typedef struct {
    ts_arena *arena;
    uint32_t tile_count, count; // the second is rounded up to whole pairs
    const bool *fixed;
    uint32_t phase_count;
    weighed_phase phases[MOST_WEIGHED];
    ts_bit_graph trial;
} search;

// The absent partner of an odd last tile cannot move either.
static bool is_fixed(const search *s, uint32_t tile) {
    return tile >= s->tile_count || s->fixed[tile];
}

static bool may_be_partners(const search *s, uint32_t a, uint32_t b) {
    if (b == ts_partner(a)) {
        return true;
    }
    bool a_taken = is_fixed(s, a) && is_fixed(s, ts_partner(a));
    bool b_taken = is_fixed(s, b) && is_fixed(s, ts_partner(b));
    return a != b && !a_taken && !b_taken && !(is_fixed(s, a) && is_fixed(s, b));
}

static solution as_captured(const search *s) {
    solution found = {.mates = TS_NEW_RAW(s->arena, uint32_t, s->count),
                      .allowed = ts_bit_graph_new(s->arena, s->count)};
    for (uint32_t a = 0; a < s->count; a++) {
        found.mates[a] = ts_partner(a);
        for (uint32_t b = 0; b < s->count; b++) {
            ts_bit_graph_row(&found.allowed, a)[b / 64] |= (uint64_t)may_be_partners(s, a, b)
                                                           << b % 64;
        }
    }
    for (uint32_t p = 0; p < MOST_WEIGHED; p++) {
        found.limits[p] = TS_TOP_LEVEL;
    }
    return found;
}

static uint32_t level_of(const search *s, uint32_t p, uint32_t a, uint32_t b) {
    return s->phases[p].loads.levels[(size_t)a * s->count + b];
}

static uint32_t highest_level(const search *s, uint32_t p, const uint32_t *mates) {
    uint32_t highest = 0;
    for (uint32_t tile = 0; tile < s->count; tile++) {
        highest = TS_MAX(highest, level_of(s, p, tile, mates[tile]));
    }
    return highest;
}

static double cycles_of(const search *s, const uint32_t *mates) {
    double cycles = 0;
    for (uint32_t p = 0; p < s->phase_count; p++) {
        cycles += s->phases[p].loads.level_cycles * highest_level(s, p, mates);
    }
    return cycles;
}

// `to` may be `from`.
static void keep_within(const search *s, uint32_t p, uint32_t limit, const ts_bit_graph *from,
                        const ts_bit_graph *to) {
    for (uint32_t a = 0; a < s->count; a++) {
        const uint8_t *levels = &s->phases[p].loads.levels[(size_t)a * s->count];
        for (uint32_t word = 0; word < from->row_words; word++) {
            uint64_t kept = 0;
            for (uint64_t bits = ts_bit_graph_row(from, a)[word]; bits; bits &= bits - 1) {
                uint32_t bit = (uint32_t)__builtin_ctzll(bits);
                kept |= (uint64_t)(levels[64 * word + bit] <= limit) << bit;
            }
            ts_bit_graph_row(to, a)[word] = kept;
        }
    }
}

// The lowest limit, from `low` up, that the phase can keep beside the others' limits.
static uint32_t lowest_limit(search *s, uint32_t p, uint32_t low, const solution *found) {
    uint32_t *mates = TS_COPY(s->arena, uint32_t, found->mates, s->count);
    uint32_t high = highest_level(s, p, mates);
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        keep_within(s, p, middle, &found->allowed, &s->trial);
        if (ts_matching_complete(s->arena, &s->trial, mates)) {
            high = highest_level(s, p, mates);
        } else {
            low = middle + 1;
        }
    }
    return high;
}

static void set_limit(search *s, uint32_t p, uint32_t limit, solution *found) {
    if (limit < found->limits[p] && limit + LEAST_GAIN <= TS_TOP_LEVEL) {
        found->limits[p] = limit;
        keep_within(s, p, limit, &found->allowed, &found->allowed);
        ts_matching_complete(s->arena, &found->allowed, found->mates);
    }
}

static double gain_of(const weighed_phase *phase) {
    return phase->loads.level_cycles * (TS_TOP_LEVEL - phase->lowest);
}

static void weigh_phase(search *s, const ts_machine *machine, const ts_phase *phase,
                        const solution *captured) {
    ts_arena *own = ts_arena_child(s->arena);
    ts_pair_loads loads = ts_pair_loads_of(own, machine, phase, s->count);
    for (weighed_phase *other = s->phases; other < s->phases + s->phase_count; other++) {
        if (memcmp(other->loads.levels, loads.levels, (size_t)s->count * s->count) == 0) {
            other->loads.level_cycles += loads.level_cycles;
            ts_arena_free(own);
            return;
        }
    }
    if (s->phase_count < MOST_WEIGHED) {
        weighed_phase *added = &s->phases[s->phase_count];
        added->loads = loads;
        added->lowest = lowest_limit(s, s->phase_count, TS_TOP_LEVEL / 2, captured);
        if (added->lowest + LEAST_GAIN <= TS_TOP_LEVEL) {
            s->phase_count++;
            return;
        }
    }
    ts_arena_free(own);
}

// Keeps the phases that partners can shorten, the one with the most to gain first.
static void weigh_phases(search *s, const ts_machine *machine, const ts_capture *capture,
                         const solution *captured) {
    ts_keyed *order = TS_NEW_RAW(s->arena, ts_keyed, capture->phase_count);
    for (uint32_t p = 0; p < capture->phase_count; p++) {
        const ts_phase *phase = &capture->phases[p];
        ts_pair_summary summary = ts_pair_summary_of(s->arena, phase);
        order[p] =
            (ts_keyed){~(TS_MAX(summary.most_received, summary.most_sent) * phase->iterations), p};
    }
    ts_sort_keyed(s->arena, order, capture->phase_count);
    for (uint32_t i = 0; i < TS_MIN(capture->phase_count, MOST_EXAMINED); i++) {
        ts_report_progress(s->arena, "choosing partners", -1);
        weigh_phase(s, machine, &capture->phases[order[i].index], captured);
    }
    for (uint32_t p = 1; p < s->phase_count; p++) {
        weighed_phase moved = s->phases[p];
        uint32_t place = p;
        for (; place > 0 && gain_of(&s->phases[place - 1]) < gain_of(&moved); place--) {
            s->phases[place] = s->phases[place - 1];
        }
        s->phases[place] = moved;
    }
}

// How busy a pair is in all phases together.
static double strain(const search *s, const solution *found, uint32_t a, uint32_t b) {
    double sum = 0;
    for (uint32_t p = 0; p < s->phase_count; p++) {
        double level = level_of(s, p, a, b);
        sum +=
            found->limits[p] < TS_TOP_LEVEL ? s->phases[p].loads.level_cycles * level * level : 0;
    }
    return sum;
}

// Swaps partners between two pairs where that leaves them clearly less to do. Pairs that are below
// the limits give the scheduler slack, and need fewer spare receivers.
static void polish(const search *s, solution *found) {
    uint32_t *mates = found->mates;
    for (uint32_t sweep = 0, swaps = 1; sweep < POLISH_SWEEPS && swaps; sweep++) {
        swaps = 0;
        for (uint32_t a = 0; a < s->count; a++) {
            for (uint32_t b = a + 1; b < s->count; b++) {
                uint32_t c = mates[a];
                uint32_t d = mates[b];
                if (b != c && ts_bit_graph_has(&found->allowed, a, b) &&
                    ts_bit_graph_has(&found->allowed, c, d) &&
                    strain(s, found, a, b) + strain(s, found, c, d) <
                        0.97 * (strain(s, found, a, c) + strain(s, found, b, d))) {
                    mates[a] = b;
                    mates[b] = a;
                    mates[c] = d;
                    mates[d] = c;
                    swaps++;
                }
            }
        }
    }
}

// What a phase takes for itself may cost the later ones more than it gains. So the search runs in
// several ways: a phase may wait until the others are served, or each may hold back at first.
typedef struct {
    uint32_t waits;     // a phase, or TS_NONE
    uint32_t held_back; // quarters of the gain
} approach;

static const approach approaches[] = {{TS_NONE, 0}, {TS_NONE, 1}, {0, 0}, {1, 0}};

static solution solve(search *s, approach way) {
    solution found = as_captured(s);
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t p = 0; p < s->phase_count; p++) {
            ts_report_progress(s->arena, "choosing partners", -1);
            if (round > 0 || p != way.waits) {
                uint32_t limit = lowest_limit(s, p, s->phases[p].lowest, &found);
                uint32_t slack = CLOSE_ENOUGH + (TS_TOP_LEVEL - limit) * way.held_back / 4;
                set_limit(s, p, limit + (round == 0 ? slack : 0), &found);
            }
        }
    }
    // Afresh, so that the captured pairs stay where they can, and the rest pair off in order.
    for (uint32_t tile = 0; tile < s->count; tile++) {
        found.mates[tile] = ts_partner(tile);
    }
    ts_matching_complete(s->arena, &found.allowed, found.mates);
    polish(s, &found);
    found.cycles = cycles_of(s, found.mates);
    return found;
}

// In each new pair one tile stays, and its mate takes the place beside it. The old and the new
// pairs form rings, in which every other tile can stay. A fixed tile must, and the pairs that then
// find their place taken get one that is left over.
static const uint32_t *numbering_of(ts_arena *arena, const search *s, const uint32_t *mates) {
    uint32_t *new_tile = TS_NEW_RAW(arena, uint32_t, s->count);
    memset(new_tile, 0xff, s->count * sizeof *new_tile);
    bool *taken = TS_NEW(s->arena, bool, s->count / 2);
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t first = 0; first < s->count; first++) {
            for (uint32_t tile = first;
                 new_tile[tile] == TS_NONE && !taken[tile / 2] && (pass > 0 || is_fixed(s, tile));
                 tile = ts_partner(mates[tile])) {
                new_tile[tile] = tile;
                new_tile[mates[tile]] = ts_partner(tile);
                taken[tile / 2] = true;
            }
        }
    }
    for (uint32_t tile = 0, pair = 0; tile < s->count; tile++) {
        if (new_tile[tile] == TS_NONE) {
            while (taken[pair]) {
                pair++;
            }
            new_tile[tile] = 2 * pair;
            new_tile[mates[tile]] = 2 * pair++ + 1;
        }
    }
    return new_tile;
}

ts_numberings ts_partners_choose(ts_arena *arena, const ts_machine *machine,
                                 const ts_capture *capture, const bool *fixed) {
    search s = {.arena = ts_arena_child(arena),
                .tile_count = capture->tile_count,
                .count = capture->tile_count + capture->tile_count % 2,
                .fixed = fixed};
    s.trial = ts_bit_graph_new(s.arena, s.count);
    solution captured = as_captured(&s);
    weigh_phases(&s, machine, capture, &captured);
    double ideal = 0;
    for (uint32_t p = 0; p < s.phase_count; p++) {
        ideal += s.phases[p].loads.level_cycles * s.phases[p].lowest;
    }
    solution found[TS_COUNT(approaches)];
    ts_keyed order[TS_COUNT(approaches)];
    uint32_t count = 0;
    while (count < TS_COUNT(approaches) && (count == 0 || found[count - 1].cycles > 1.01 * ideal)) {
        found[count] = solve(&s, approaches[count]);
        order[count] = (ts_keyed){(uint64_t)found[count].cycles, count};
        count++;
    }
    ts_sort_keyed(s.arena, order, count);
    double worth = 0.99 * cycles_of(&s, captured.mates);
    ts_numberings numberings = {0};
    for (uint32_t i = 0; i < count; i++) {
        const solution *next = &found[order[i].index];
        if (next->cycles < worth && (i == 0 || order[i].key != order[i - 1].key)) {
            numberings.new_tiles[numberings.count++] = numbering_of(arena, &s, next->mates);
        }
    }
    ts_arena_free(s.arena);
    return numberings;
}
