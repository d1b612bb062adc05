// Placing a transfer delays all that share an endpoint with it, and a queue of transfers would
// spend its time reordering them. So the queue holds endpoints. A batch waits at the busiest of its
// own, which looks through those waiting when its turn comes. Where receivers are the busiest, it
// is they that choose their senders.
#include "sched/policies/dispatch.h"

#include "sched/policies/ends.h"
#include "sched/policies/tournament.h"
#include "sim/base/random.h"

enum {
    WINDOW = 48, // an endpoint looks at no more batches than this, which keeps the cost linear
    OWNER_BITS = 12,
    MOST_PRIORITY = (1 << (32 - OWNER_BITS)) - 1,
};

typedef struct {
    const uint32_t *transfers;
    uint32_t count;
    int32_t not_before;
    ts_end lane, mux;              // in a multicast, the mux that held it up when last seen
    uint32_t first_end, end_count; // all its ends, if there are more than those two
} waiter;

typedef TS_VECTOR(waiter) waiters;

struct ts_dispatcher {
    ts_arena *arena;
    ts_job *job;
    ts_tie_rules rules;
    uint32_t *work;    // by side: the items still to place
    uint32_t *load;    // by side, as the rules count it
    waiters *waiting;  // by side
    ts_tournament due; // sides, by the start of their best batch or some cycle before it
    ts_ends ends;
    ts_random random;
};

static void add_load(ts_dispatcher *d, uint32_t side, uint32_t items) {
    d->load[side] += items;
    if (!d->rules.directional) {
        d->load[side ^ 1] += items;
    }
}

ts_dispatcher *ts_dispatcher_new(ts_arena *arena, ts_job *job, ts_tie_rules rules) {
    uint32_t sides = job->phase->tile_count * TS_SIDES;
    ts_dispatcher *d = TS_NEW(arena, ts_dispatcher, 1);
    *d = (ts_dispatcher){
        .arena = arena,
        .job = job,
        .rules = rules,
        .work = ts_side_loads(arena, job),
        .load = TS_NEW(arena, uint32_t, sides),
        .waiting = TS_NEW(arena, waiters, sides),
        .due = ts_tournament_new(arena, sides),
    };
    for (uint32_t side = 0; side < sides; side++) {
        add_load(d, side, d->work[side]);
    }
    return d;
}

static uint64_t turn_of(uint32_t side, int32_t start, uint64_t load) {
    uint64_t rank = MOST_PRIORITY - TS_MIN(load, MOST_PRIORITY);
    return (uint64_t)start << 32 | rank << OWNER_BITS | side;
}

void ts_dispatcher_add(ts_dispatcher *d, const uint32_t *transfers, uint32_t count) {
    uint32_t first = d->ends.count;
    ts_piece piece = ts_whole_transfer(d->job, transfers[0]);
    ts_ends_add(d->arena, &d->ends, d->job, &piece);
    const ts_end *ends = &d->ends.items[first];
    uint32_t end_count = d->ends.count - first;
    waiter w = {
        .transfers = transfers, .count = count, .lane = ends[0], .mux = ends[end_count - 1]};
    uint32_t owner = ends[0].side;
    for (uint32_t i = 1; i < end_count; i++) {
        owner = d->work[ends[i].side] > d->work[owner] ? ends[i].side : owner;
    }
    if (end_count > 2) {
        w.first_end = first;
        w.end_count = end_count;
    } else {
        d->ends.count = first;
    }
    waiters *list = &d->waiting[owner];
    *TS_PUSH(d->arena, list) = w;
    if (list->count > WINDOW) { // shuffled, or all senders' windows might hold the same receivers
        waiter *other = &list->items[ts_random_below(&d->random, list->count)];
        list->items[list->count - 1] = *other;
        *other = w;
    }
    ts_tournament_lower(&d->due, owner, turn_of(owner, 0, 0));
}

static inline uint64_t combine(const ts_dispatcher *d, uint64_t load, uint32_t side) {
    return d->rules.busiest_end ? TS_MAX(load, d->load[side]) : load + d->load[side];
}

typedef struct {
    waiter *waiter;
    int32_t start;
    uint64_t load;
} choice;

// Looks at all ends of a multicast, and notes which one holds it up.
static choice weigh_all_ends(const ts_dispatcher *d, waiter *w, int32_t start) {
    choice c = {w, start, 0};
    const ts_end *ends = &d->ends.items[w->first_end];
    for (uint32_t i = 0; i < w->end_count; i++) {
        int32_t free_from = ts_end_free(d->job->free_from, ends[i]);
        if (free_from > c.start) {
            c.start = free_from;
            w->mux = ends[i];
        }
        c.load = combine(d, c.load, ends[i].side);
    }
    return c;
}

static choice choose(const ts_dispatcher *d, const waiters *list) {
    const int32_t *free_from = d->job->free_from;
    choice best = {list->items, INT32_MAX, 0};
    for (waiter *w = list->items; w < list->items + TS_MIN(list->count, WINDOW); w++) {
        int32_t start = TS_MAX(ts_end_free(free_from, w->lane), ts_end_free(free_from, w->mux));
        start = TS_MAX(start, w->not_before);
        if (start > best.start) {
            continue;
        }
        choice c = w->end_count
                       ? weigh_all_ends(d, w, start)
                       : (choice){w, start, combine(d, d->load[w->lane.side], w->mux.side)};
        if (c.start < best.start || (c.start == best.start && c.load > best.load)) {
            best = c;
        }
    }
    return best;
}

static void shrink_loads(ts_dispatcher *d, const waiter *w, uint32_t items) {
    const ts_end two[] = {w->lane, w->mux};
    const ts_end *ends = w->end_count ? &d->ends.items[w->first_end] : two;
    for (uint32_t i = 0; i < TS_MAX(w->end_count, 2); i++) {
        d->work[ends[i].side] -= items;
        if (d->rules.shrinking) {
            add_load(d, ends[i].side, -items);
        }
    }
}

// The first transfer has just been placed. Returns when the last one ends.
static int32_t go_on(ts_dispatcher *d, waiter *w, ts_piece piece, int32_t start) {
    uint32_t items = 0;
    for (;;) {
        items += ts_piece_items(&piece);
        w->transfers++;
        w->count--;
        if (w->count == 0 || !d->rules.whole_batches) {
            break;
        }
        piece = ts_whole_transfer(d->job, *w->transfers);
        start = d->job->place(d->job, &piece);
    }
    shrink_loads(d, w, items);
    return start + (int32_t)ts_piece_items(&piece);
}

bool ts_dispatcher_step(ts_dispatcher *d) {
    for (uint64_t turn = 0; (turn = ts_tournament_least(&d->due)) != TS_OUT_OF_TOURNAMENT;) {
        uint32_t owner = turn & ((1U << OWNER_BITS) - 1);
        waiters *list = &d->waiting[owner];
        choice best = choose(d, list);
        if (turn_of(owner, best.start, best.load) > turn) {
            turn = turn_of(owner, best.start, best.load);
            ts_tournament_set(&d->due, owner, turn);
            if (ts_tournament_least(&d->due) != turn) {
                continue;
            }
        }
        ts_piece piece = ts_whole_transfer(d->job, *best.waiter->transfers);
        piece.start = (uint32_t)best.start;
        int32_t start = d->job->place_by(d->job, &piece, best.start);
        if (start < 0) {
            return false;
        }
        if (start > best.start) { // held up by a control, an element or a base switch
            best.waiter->not_before = start;
            continue;
        }
        int32_t end = go_on(d, best.waiter, piece, start);
        if (best.waiter->count == 0) {
            *best.waiter = list->items[--list->count];
        }
        ts_tournament_set(&d->due, owner,
                          list->count ? turn_of(owner, end, best.load) : TS_OUT_OF_TOURNAMENT);
        return true;
    }
    return false;
}
