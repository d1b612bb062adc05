// Local search for programs that are too large to try whole. It goes down a ladder of caps on the
// bytes, again and again. Under each cap it takes the best choice so far, upsets it at random,
// sheds bytes where that costs the fewest cycles, and spends what room is left. Every choice on the
// way is offered to the staircase.
//
// Moves are ranked on a few tiles only, since ranking is the dear part. The best is then made on
// all tiles, and a tile that refutes it joins the few.
#include "sched/run/plan/search.h"

#include "sim/base/random.h"
#include "sim/base/sort.h"

enum {
    RUNGS = 48,
    MOST_TRIES = 6,    // at each rung
    MOST_SAMPLES = 24, // tiles that one ranking looks at
    IDLE_PASSES = 2,   // in a row that find nothing end the search
};

// Options that are chosen together: one alone, or all of one kin.
typedef struct {
    uint32_t first, count; // in `members`
    int64_t cycles;        // that it adds
    // On the tiles sampled so far.
    int64_t relief; // bytes above the aim that it takes away
    int64_t growth; // the most bytes that it adds
    bool barred;
} move;

typedef struct {
    ts_search *search;
    ts_random random;
    TS_VECTOR(move) moves;
    ts_indices members;
    uint32_t *displaced; // by member of the last move made
    int64_t cap;
    int64_t aim;   // while bytes are shed; no more than the cap
    uint32_t kept; // the phase that was upset, which must not simply go back
} walker;

static const uint32_t *members_of(const walker *w, const move *m) {
    return &w->members.items[m->first];
}

static uint32_t chosen_beside(const walker *w, uint32_t option) {
    return w->search->chosen[w->search->storage.phase_of[option]];
}

static void list_moves(walker *w, bool by_kin) {
    const ts_tile_storage *storage = &w->search->storage;
    ts_arena *arena = w->search->arena;
    ts_keyed *order = TS_NEW(arena, ts_keyed, storage->option_count);
    for (uint32_t option = 0; option < storage->option_count; option++) {
        bool has_kin = by_kin && storage->kin[option] != TS_NONE;
        order[option] = (ts_keyed){has_kin ? (1ULL << 32) + storage->kin[option] : option, option};
    }
    ts_sort_keyed(arena, order, storage->option_count);
    w->moves.count = w->members.count = 0;
    for (uint32_t i = 0; i < storage->option_count; i++) {
        if (i == 0 || order[i].key != order[i - 1].key) {
            *TS_PUSH(arena, &w->moves) = (move){.first = w->members.count};
        } else if (storage->phase_of[order[i].index] == storage->phase_of[order[i - 1].index]) {
            continue; // of one phase's, the fastest
        }
        *TS_PUSH(arena, &w->members) = order[i].index;
        w->moves.items[w->moves.count - 1].count++;
    }
}

// Returns the fullest tile.
static uint32_t make_move(walker *w, const move *m) {
    for (uint32_t i = 0; i < m->count; i++) {
        uint32_t option = members_of(w, m)[i];
        w->displaced[i] = chosen_beside(w, option);
        ts_search_set(w->search, w->search->storage.phase_of[option], option);
    }
    return ts_search_record(w->search);
}

static void take_back(walker *w, move *m) {
    for (uint32_t i = 0; i < m->count; i++) {
        ts_search_set(w->search, w->search->storage.phase_of[w->displaced[i]], w->displaced[i]);
    }
    m->barred = true;
}

// Ranking.

static void start_ranking(walker *w, bool faster_only) {
    ts_tile_storage *storage = &w->search->storage;
    for (uint32_t k = 0; k < w->moves.count; k++) {
        move *m = &w->moves.items[k];
        *m = (move){.first = m->first, .count = m->count};
        bool changes = false;
        for (uint32_t i = 0; i < m->count; i++) {
            uint32_t option = members_of(w, m)[i];
            uint32_t old = chosen_beside(w, option);
            m->cycles += (int64_t)storage->cycles[option] - (int64_t)storage->cycles[old];
            m->barred |= storage->phase_of[option] == w->kept;
            changes |= option != old;
        }
        m->barred |= !changes || (faster_only && m->cycles >= 0);
    }
    storage->work += w->members.count;
}

static void swap_on_tile(const walker *w, const move *m, uint32_t tile, int sign) {
    for (uint32_t i = 0; i < m->count; i++) {
        uint32_t option = members_of(w, m)[i];
        uint32_t old = chosen_beside(w, option);
        if (option != old) {
            ts_tile_storage_change_tile(&w->search->storage, option, tile, sign);
            ts_tile_storage_change_tile(&w->search->storage, old, tile, -sign);
        }
    }
}

// What a tile would hold after the move. `lifted` is the chosen option, if any, that is off the
// tile for now: a phase's moves come one after another, and can all use its absence.
static int64_t bytes_after(const walker *w, const move *m, uint32_t tile, uint32_t *lifted) {
    ts_tile_storage *storage = &w->search->storage;
    uint32_t option = members_of(w, m)[0];
    uint32_t lift = m->count == 1 ? chosen_beside(w, option) : TS_NONE;
    if (lift != *lifted && *lifted != TS_NONE) {
        ts_tile_storage_change_tile(storage, *lifted, tile, 1);
    }
    if (lift != *lifted && lift != TS_NONE) {
        ts_tile_storage_change_tile(storage, lift, tile, -1);
    }
    *lifted = lift;
    if (m->count == 1) {
        return storage->bytes[tile] + ts_tile_storage_price(storage, option, tile);
    }
    swap_on_tile(w, m, tile, 1);
    int64_t bytes = storage->bytes[tile];
    swap_on_tile(w, m, tile, -1);
    return bytes;
}

static int64_t above(int64_t bytes, int64_t limit) {
    return bytes > limit ? bytes - limit : 0;
}

static void sample_tile(walker *w, uint32_t tile, bool must_fit) {
    ts_tile_storage *storage = &w->search->storage;
    int64_t before = storage->bytes[tile];
    uint32_t lifted = TS_NONE;
    for (uint32_t k = 0; k < w->moves.count; k++) {
        move *m = &w->moves.items[k];
        if (!m->barred) {
            int64_t after = bytes_after(w, m, tile, &lifted);
            m->relief += above(before, w->aim) - above(after, w->aim);
            m->growth = TS_MAX(m->growth, after - before);
            m->barred = must_fit && after > w->cap;
        }
    }
    if (lifted != TS_NONE) {
        ts_tile_storage_change_tile(storage, lifted, tile, 1);
    }
    storage->work += w->moves.count / 2;
}

// The move with the fewest cycles for each byte that it sheds, or else that it adds.
static move *best_move(walker *w, bool shedding) {
    move *best = NULL;
    double best_rate = 0;
    for (uint32_t k = 0; k < w->moves.count; k++) {
        move *m = &w->moves.items[k];
        int64_t bytes = shedding ? m->relief : m->growth + TS_WORD_BYTES;
        if (!m->barred && bytes > 0) {
            double rate = (double)m->cycles / (double)bytes;
            if (!best || rate < best_rate) {
                best = m;
                best_rate = rate;
            }
        }
    }
    return best;
}

// Moving.

static int64_t excess(const walker *w) {
    const ts_tile_storage *storage = &w->search->storage;
    int64_t sum = 0;
    for (uint32_t tile = 0; tile < storage->tile_count; tile++) {
        sum += above(storage->bytes[tile], w->aim);
    }
    return sum;
}

// Makes one move that sheds bytes, or else one that saves cycles within the cap, if it finds one.
static bool step(walker *w, bool shedding) {
    const ts_tile_storage *storage = &w->search->storage;
    int64_t before = shedding ? excess(w) : 0;
    uint32_t tile = ts_tile_storage_fullest(storage);
    start_ranking(w, !shedding);
    for (uint32_t samples = 0; samples < MOST_SAMPLES; samples++) {
        sample_tile(w, tile, !shedding);
        move *m = best_move(w, shedding);
        if (!m) {
            break;
        }
        tile = make_move(w, m);
        if (shedding ? excess(w) < before : storage->bytes[tile] <= w->cap) {
            return true;
        }
        take_back(w, m);
    }
    return false;
}

static bool over_cap(const walker *w) {
    return w->search->storage.bytes[ts_tile_storage_fullest(&w->search->storage)] > w->cap;
}

static void try_under_cap(walker *w, bool upset, uint64_t last_work) {
    ts_search *search = w->search;
    const ts_tile_storage *storage = &search->storage;
    const ts_step *start = ts_staircase_within(&search->staircase, (uint64_t)w->cap);
    const ts_step *steps = search->staircase.steps.items;
    if (!start) {
        start = steps;
    } else if (start + 1 < steps + search->staircase.steps.count &&
               (!upset || ts_random_below(&w->random, 2))) {
        start++; // the step just above the cap
    }
    for (uint32_t p = 0; p < storage->phase_count; p++) {
        ts_search_set(search, p, storage->first_option[p] + start->picks[p]);
    }
    w->kept = TS_NONE;
    if (upset) {
        const move *m = &w->moves.items[ts_random_below(&w->random, w->moves.count)];
        make_move(w, m);
        w->kept = storage->phase_of[members_of(w, m)[0]];
    }
    // Aiming below the cap favours moves that shed much at a good rate over those that just do.
    w->aim = w->cap - (w->cap >> (2 + ts_random_below(&w->random, 12)));
    while (storage->work < last_work && over_cap(w) && step(w, true)) {
    }
    while (storage->work < last_work && !over_cap(w) && step(w, false)) {
    }
}

static void descend(walker *w, uint32_t tries, uint64_t last_work) {
    const ts_tile_storage *storage = &w->search->storage;
    const ts_staircase *staircase = &w->search->staircase;
    w->cap = (int64_t)staircase->steps.items[staircase->steps.count - 1].bytes;
    while (storage->work < last_work) {
        int64_t smallest = (int64_t)staircase->steps.items[0].bytes;
        int64_t span = (int64_t)staircase->steps.items[staircase->steps.count - 1].bytes - smallest;
        if (w->cap < smallest) {
            break;
        }
        // The last rung lies just under the smallest choice, and is tried until it holds no more.
        int64_t drop = TS_WORD_BYTES + 2 * span * ts_random_below(&w->random, 256) / 256 / RUNGS;
        w->cap = TS_MAX(w->cap - drop, smallest - TS_WORD_BYTES);
        uint32_t most = w->cap < smallest ? 8 * tries : tries;
        for (uint32_t i = 0; i < most && storage->work < last_work; i++) {
            try_under_cap(w, i > 0, last_work);
            if (w->cap < smallest && w->cap >= (int64_t)staircase->steps.items[0].bytes) {
                break;
            }
        }
    }
}

static void search_until(walker *w, uint64_t last_work) {
    uint32_t idle = 0;
    // The first passes are quick, so that all rungs are reached however little work is allowed.
    for (uint32_t pass = 1; idle < IDLE_PASSES && w->search->storage.work < last_work; pass++) {
        uint64_t finds = w->search->finds;
        descend(w, TS_MIN(pass, MOST_TRIES), last_work);
        idle = w->search->finds == finds && pass >= MOST_TRIES ? idle + 1 : 0;
    }
}

void ts_search_locally(ts_search *search, uint64_t work) {
    const ts_tile_storage *storage = &search->storage;
    if (storage->option_count == storage->phase_count) {
        return;
    }
    uint64_t first_work = storage->work;
    walker w = {.search = search,
                .displaced = TS_NEW(search->arena, uint32_t, storage->phase_count)};
    // Layers that repeat share their slots, so one alone cannot change its schedule without paying
    // for a new slot. They move as one first.
    list_moves(&w, true);
    if (w.moves.count < storage->option_count) {
        search_until(&w, first_work + work / 2);
    }
    list_moves(&w, false);
    search_until(&w, first_work + work);
}
