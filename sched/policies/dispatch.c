// Placing a piece delays all that share an endpoint with it, and a queue of pieces would spend its
// time reordering them. So the queue holds endpoints. A batch waits at the busiest of its own,
// which looks through those waiting when its turn comes. Where receivers are the busiest, it is
// they that choose their senders.
#include "sched/policies/dispatch.h"

#include "sched/policies/ends.h"
#include "sched/policies/policies.h"
#include "sched/policies/tournament.h"
#include "sim/base/random.h"

enum {
    WINDOW = 48, // an endpoint looks at no more batches than this, which keeps the cost linear
    OWNER_BITS = 12,
    MOST_PRIORITY = (1 << (32 - OWNER_BITS)) - 1,
};

typedef struct {
    const ts_piece *pieces;
    uint32_t count;
    int32_t not_before;
    ts_end lane, mux; // in a multicast, the mux that held it up when last seen
    uint16_t head_start;
    uint16_t end_count; // all its ends, if there are more than those two
    uint32_t first_end;
} waiter;

typedef TS_VECTOR(waiter) waiters;

struct ts_dispatcher {
    ts_arena *arena;
    ts_job *job;
    ts_dispatch_rules rules;
    const int32_t *free_from; // the job's, or in step the clock
    int32_t *clock;           // by port
    uint32_t *work;           // by side: the items still to place
    uint32_t *load;           // by side, as the rules count it
    waiters *waiting;         // by side
    ts_tournament due;        // sides, by the rank of their best batch or some rank before it
    ts_ends ends;
    ts_random random;
    uint64_t looks;
};

bool ts_suits_in_step(const ts_job *job) {
    return job->phase->destination_count == job->phase->transfer_count &&
           !ts_job_shares_elements(job);
}

ts_dispatcher *ts_dispatcher_new(ts_arena *arena, ts_job *job) {
    uint32_t sides = job->phase->tile_count * TS_SIDES;
    ts_dispatcher *d = TS_NEW(arena, ts_dispatcher, 1);
    *d = (ts_dispatcher){
        .arena = arena,
        .job = job,
        .clock = TS_NEW(arena, int32_t, job->phase->tile_count * TS_PORTS),
        .work = TS_NEW(arena, uint32_t, sides),
        .load = TS_NEW(arena, uint32_t, sides),
        .waiting = TS_NEW(arena, waiters, sides),
        .due = ts_tournament_new(arena, sides),
    };
    return d;
}

static void add_load(ts_dispatcher *d, uint32_t side, uint32_t items) {
    d->load[side] += items;
    if (!d->rules.directional) {
        d->load[side ^ 1] += items;
    }
}

static void set_clock(ts_dispatcher *d, ts_end end, int32_t cycle) {
    int32_t *ports = &d->clock[end.port / TS_PORTS * TS_PORTS];
    if (end.port % TS_PORTS == TS_PORT_LANE) {
        ports[TS_PORT_LANE] = cycle;
    } else {
        ports[TS_PORT_ORDINARY] = ports[TS_PORT_PAIRED_1] = ports[TS_PORT_PAIRED_2] = cycle;
    }
}

void ts_dispatcher_begin(ts_dispatcher *d, ts_dispatch_rules rules, ts_batches all) {
    d->rules = rules;
    d->looks = 0;
    d->free_from = rules.in_step ? d->clock : d->job->free_from;
    for (const ts_batch *batch = all.items; batch < all.items + all.count; batch++) {
        d->ends.count = 0;
        ts_ends_add(d->arena, &d->ends, d->job, batch->pieces);
        for (const ts_end *end = d->ends.items; end < d->ends.items + d->ends.count; end++) {
            d->work[end->side] += batch->items;
            add_load(d, end->side, batch->items);
            set_clock(d, *end, 0);
        }
    }
    d->ends.count = 0;
}

// What decides between batches: the lesser start, then the greater load.
typedef struct {
    waiter *waiter;
    int32_t start;
    int32_t counts_as; // its start, less any head start
    uint64_t load;
} choice;

static uint64_t turn_of(uint32_t side, int32_t start, uint64_t load) {
    uint64_t rank = MOST_PRIORITY - TS_MIN(load, MOST_PRIORITY);
    return (uint64_t)((int64_t)start - INT32_MIN) << 32 | rank << OWNER_BITS | side;
}

void ts_dispatcher_add(ts_dispatcher *d, const ts_piece *pieces, uint32_t count) {
    uint32_t first = d->ends.count;
    ts_ends_add(d->arena, &d->ends, d->job, pieces);
    ts_end *ends = &d->ends.items[first];
    uint32_t end_count = d->ends.count - first;
    uint32_t owner = ends[0].side;
    for (uint32_t i = 1; i < end_count; i++) {
        owner = d->work[ends[i].side] > d->work[owner] ? ends[i].side : owner;
        ends[i].delay = (int16_t)(d->rules.in_step ? 0 : ends[i].delay);
    }
    waiter w = {.pieces = pieces, .count = count, .lane = ends[0], .mux = ends[end_count - 1]};
    if (d->rules.jitter) {
        w.head_start = (uint16_t)ts_random_below(&d->random, TS_MIN(d->rules.jitter, UINT16_MAX));
    }
    if (end_count > 2) {
        w.first_end = first;
        w.end_count = (uint16_t)end_count;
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
    ts_tournament_lower(&d->due, owner, turn_of(owner, INT32_MIN, 0));
}

static inline uint64_t combine(const ts_dispatcher *d, uint64_t load, uint32_t side) {
    return d->rules.busiest_end ? TS_MAX(load, d->load[side]) : load + d->load[side];
}

// Looks at all ends of a multicast, and notes which one holds it up.
static choice weigh_all_ends(ts_dispatcher *d, waiter *w, int32_t start) {
    choice c = {.waiter = w, .start = start};
    const ts_end *ends = &d->ends.items[w->first_end];
    d->looks += w->end_count;
    for (uint32_t i = 0; i < w->end_count; i++) {
        int32_t free_from = ts_end_free(d->free_from, ends[i]);
        if (free_from > c.start) {
            c.start = free_from;
            w->mux = ends[i];
        }
        c.load = combine(d, c.load, ends[i].side);
    }
    return c;
}

static inline int32_t counts_as(const ts_dispatcher *d, int32_t start, uint64_t load) {
    return start - (int32_t)TS_MIN(load * d->rules.urgency / 256, INT32_MAX / 2);
}

static choice choose(ts_dispatcher *d, const waiters *list) {
    choice best = {.waiter = list->items, .counts_as = INT32_MAX};
    d->looks += 2 * (uint64_t)TS_MIN(list->count, WINDOW);
    for (waiter *w = list->items; w < list->items + TS_MIN(list->count, WINDOW); w++) {
        int32_t start =
            TS_MAX(ts_end_free(d->free_from, w->lane), ts_end_free(d->free_from, w->mux));
        start = TS_MAX(start, w->not_before);
        if (start - w->head_start > best.counts_as && !d->rules.urgency) {
            continue;
        }
        choice c = w->end_count ? weigh_all_ends(d, w, start)
                                : (choice){.waiter = w,
                                           .start = start,
                                           .load = combine(d, d->load[w->lane.side], w->mux.side)};
        c.counts_as = counts_as(d, c.start - w->head_start, c.load);
        if (c.counts_as < best.counts_as || (c.counts_as == best.counts_as && c.load > best.load)) {
            best = c;
        }
    }
    return best;
}

// The first piece has just been placed. Returns the items of all that go now.
static uint32_t go_on(ts_dispatcher *d, waiter *w, int32_t start) {
    uint32_t going = d->rules.whole_batches ? w->count : 1;
    uint32_t items = ts_piece_items(w->pieces);
    for (uint32_t i = 1; i < going; i++) {
        d->job->place(d->job, &w->pieces[i]);
        items += ts_piece_items(&w->pieces[i]);
    }
    w->pieces += going;
    w->count -= going;

    const ts_end two[] = {w->lane, w->mux};
    const ts_end *ends = w->end_count ? &d->ends.items[w->first_end] : two;
    for (uint32_t i = 0; i < TS_MAX(w->end_count, 2U); i++) {
        d->work[ends[i].side] -= items;
        if (d->rules.shrinking) {
            add_load(d, ends[i].side, -items);
        }
        if (d->rules.in_step) {
            set_clock(d, ends[i], start + (int32_t)items);
        }
    }
    return items;
}

bool ts_dispatcher_step(ts_dispatcher *d) {
    for (uint64_t turn = 0; (turn = ts_tournament_least(&d->due)) != TS_OUT_OF_TOURNAMENT;) {
        uint32_t owner = turn & ((1U << OWNER_BITS) - 1);
        waiters *list = &d->waiting[owner];
        choice best = choose(d, list);
        if (turn_of(owner, best.counts_as, best.load) > turn) {
            turn = turn_of(owner, best.counts_as, best.load);
            ts_tournament_set(&d->due, owner, turn);
            if (ts_tournament_least(&d->due) != turn) {
                continue;
            }
        }
        int32_t latest = d->rules.in_step ? INT32_MAX : best.start;
        int32_t start = d->job->place_by(d->job, best.waiter->pieces, latest);
        if (start < 0) {
            return false;
        }
        if (start > latest) { // held up by a control, an element or a base switch
            best.waiter->not_before = start;
            continue;
        }
        int32_t next = best.counts_as + (int32_t)go_on(d, best.waiter, best.start);
        if (best.waiter->count == 0) {
            *best.waiter = list->items[--list->count];
        }
        ts_tournament_set(&d->due, owner,
                          list->count ? turn_of(owner, next, best.load) : TS_OUT_OF_TOURNAMENT);
        return true;
    }
    return false;
}

void ts_dispatcher_run_waves(ts_dispatcher *d, ts_batches waves) {
    for (uint32_t b = 0; b < waves.count; b++) {
        const ts_batch *batch = &waves.items[b];
        ts_dispatcher_add(d, batch->pieces, batch->count);
        if (b + 1 == waves.count || !ts_same_wave(batch, batch + 1)) {
            while (ts_dispatcher_step(d)) {
            }
            d->ends.count = 0;
        }
    }
}

uint64_t ts_dispatcher_looks(const ts_dispatcher *d) {
    return d->looks;
}
