// Placing a piece delays all that share an endpoint with it, and a queue of pieces would spend its
// time reordering them. So the queue holds endpoints. A batch waits at the busiest of its own,
// which looks through those waiting when its turn comes. Where receivers are the busiest, it is
// they that choose their senders.
#include "sched/fabric/ipu21/policies/dispatch.h"

#include "sched/fabric/ipu21/policies/ends.h"
#include "sched/fabric/ipu21/policies/policies.h"
#include "sched/fabric/ipu21/policies/tournament.h"
#include "sim/base/limits.h"
#include "sim/base/random.h"

enum {
    WINDOW = 48, // an endpoint looks at no more batches than this, which keeps the cost linear
    BACKLOG = 16384,
    MOST_PRIORITY = (1 << 20) - 1, // greater loads tie
};

typedef struct {
    const ts_piece *pieces;
    uint32_t count;
    uint32_t items; // of what goes in its next turn
    int32_t not_before;
    ts_end lane, mux; // in a multicast, the mux that held it up when last seen
    uint16_t head_start;
    uint16_t end_count; // all its ends, if there are more than those two
    uint32_t first_end;
} waiter;

typedef struct {
    TS_VECTOR(waiter) all;
    uint32_t favourite; // the best when it last looked
} waiters;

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
    TS_VECTOR(ts_stream_batch) backlog; // in step: decided, but not yet placed
    ts_random random;
    uint64_t looks;
};

bool ts_suits_in_step(const ts_job *job) {
    return job->phase->destination_count == job->phase->transfer_count &&
           job->dependencies->longest_chain <= 1 && !job->phase->earliest &&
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

// Past the limit the placer fails, and the order no longer matters.
static int32_t after(int32_t cycle, uint32_t items) {
    return (int32_t)TS_MIN((int64_t)cycle + items, TS_MAX_CYCLES);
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
    for (const ts_stream_batch *batch = all.items; batch < all.items + all.count; batch++) {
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

// A side's key in the tournament.
static uint64_t turn_of(const ts_dispatcher *d, uint32_t side, int32_t start, uint64_t load) {
    uint64_t most = TS_MIN(MOST_PRIORITY, UINT32_MAX >> d->due.player_bits);
    uint64_t rank = most - TS_MIN(load, most);
    return (uint64_t)((int64_t)start - INT32_MIN) << 32 | rank << d->due.player_bits | side;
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
    for (uint32_t i = 0; i < (d->rules.whole_batches ? count : 1); i++) {
        w.items += ts_piece_items(&pieces[i]);
    }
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
    *TS_PUSH(d->arena, &list->all) = w;
    // Shuffle a long list, or all senders' windows might hold the same receivers.
    if (list->all.count > WINDOW) {
        waiter *other = &list->all.items[ts_random_below(&d->random, list->all.count)];
        list->all.items[list->all.count - 1] = *other;
        *other = w;
    }
    ts_tournament_lower(&d->due, owner, turn_of(d, owner, INT32_MIN, 0));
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

static inline int32_t start_of(const ts_dispatcher *d, const waiter *w) {
    int32_t start = TS_MAX(ts_end_free(d->free_from, w->lane), ts_end_free(d->free_from, w->mux));
    return TS_MAX(start, w->not_before);
}

static inline choice weigh(ts_dispatcher *d, waiter *w, int32_t start) {
    choice c = w->end_count ? weigh_all_ends(d, w, start)
                            : (choice){.waiter = w,
                                       .start = start,
                                       .load = combine(d, d->load[w->lane.side], w->mux.side)};
    uint64_t urgency = TS_MIN(c.load * d->rules.urgency / 256, INT32_MAX / 2);
    c.counts_as = c.start - w->head_start - (int32_t)urgency;
    return c;
}

// Batches only ever fall back, so a favourite that still has the owner's turn is still the best.
static choice choose(ts_dispatcher *d, uint32_t owner, uint64_t turn) {
    waiters *list = &d->waiting[owner];
    waiter *first = list->all.items;
    waiter *favourite = &first[list->favourite];
    choice best = weigh(d, favourite, start_of(d, favourite));
    if (turn_of(d, owner, best.counts_as, best.load) == turn) {
        return best;
    }
    uint32_t count = TS_MIN(list->all.count, WINDOW);
    d->looks += 2 * (uint64_t)count;
    best.counts_as = INT32_MAX;
    for (waiter *w = first; w < first + count; w++) {
        int32_t start = start_of(d, w);
        if (start - w->head_start > best.counts_as && !d->rules.urgency) {
            continue;
        }
        choice c = weigh(d, w, start);
        if (c.counts_as < best.counts_as || (c.counts_as == best.counts_as && c.load > best.load)) {
            best = c;
        }
    }
    list->favourite = (uint32_t)(best.waiter - first);
    return best;
}

static void place_backlog(ts_dispatcher *d) {
    ts_batches_place(d->job, (ts_batches){d->backlog.count, d->backlog.items});
    d->backlog.count = 0;
}

// Returns false if a control, an element or a base switch holds it up. In step nothing can, so the
// placing waits until there is much of it, and the two kinds of work keep their data in the cache.
static bool start_off(ts_dispatcher *d, waiter *w, int32_t start) {
    ts_stream_batch going = {.pieces = w->pieces, .count = d->rules.whole_batches ? w->count : 1};
    if (d->rules.in_step) {
        *TS_PUSH(d->arena, &d->backlog) = going;
        if (d->backlog.count == BACKLOG) {
            place_backlog(d);
        }
    } else {
        w->not_before = d->job->place_by(d->job, w->pieces, start);
        if (w->not_before > start) {
            return false;
        }
        ts_batch_place(d->job,
                       &(ts_stream_batch){.pieces = going.pieces + 1, .count = going.count - 1});
    }
    w->pieces += going.count;
    w->count -= going.count;
    return true;
}

static void occupy_ends(ts_dispatcher *d, const waiter *w, int32_t start) {
    const ts_end two[] = {w->lane, w->mux};
    const ts_end *ends = w->end_count ? &d->ends.items[w->first_end] : two;
    for (uint32_t i = 0; i < TS_MAX(w->end_count, 2U); i++) {
        d->work[ends[i].side] -= w->items;
        if (d->rules.shrinking) {
            add_load(d, ends[i].side, -w->items);
        }
        if (d->rules.in_step) {
            set_clock(d, ends[i], after(start, w->items));
        }
    }
}

bool ts_dispatcher_step(ts_dispatcher *d) {
    for (uint64_t turn = 0; (turn = ts_tournament_least(&d->due)) != TS_OUT_OF_TOURNAMENT;) {
        uint32_t owner = ts_tournament_winner(&d->due);
        choice best = choose(d, owner, turn);
        if (turn_of(d, owner, best.counts_as, best.load) > turn) {
            turn = turn_of(d, owner, best.counts_as, best.load);
            ts_tournament_set(&d->due, owner, turn);
            if (ts_tournament_least(&d->due) != turn) {
                continue;
            }
        }
        waiter *w = best.waiter;
        if (!start_off(d, w, best.start)) {
            continue;
        }
        occupy_ends(d, w, best.start);
        turn = turn_of(d, owner, after(best.counts_as, w->items), best.load);
        waiters *list = &d->waiting[owner];
        if (w->count) {
            w->items = ts_piece_items(w->pieces);
        } else {
            *w = list->all.items[--list->all.count];
            list->favourite = 0;
        }
        ts_tournament_set(&d->due, owner, list->all.count ? turn : TS_OUT_OF_TOURNAMENT);
        return true;
    }
    place_backlog(d);
    return false;
}

void ts_dispatcher_run_waves(ts_dispatcher *d, ts_batches waves) {
    for (uint32_t b = 0; b < waves.count; b++) {
        const ts_stream_batch *batch = &waves.items[b];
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
