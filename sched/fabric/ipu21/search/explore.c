#include "sched/fabric/ipu21/search/explore.h"

#include "sched/fabric/ipu21/fill/filler.h"
#include "sched/fabric/ipu21/job.h"
#include "sched/fabric/ipu21/policies/policies.h"
#include "sched/fabric/ipu21/timed.h"
#include "sched/meaning/rewrite.h"
#include "sim/base/limits.h"
#include "sim/base/sort.h"

#include <assert.h>

enum {
    ROUTE_ALLOWANCE = 160, // cycles before the first write and after the last, at the most
    SMALL_WORDS = 64,      // the mean length up to which gaps are worth filling
    TINY_WORDS = 12,       // and up to which that is likely to beat the placer
    MANY_TRANSFERS = 50000,
    SHORTEST_CHUNK = 16,
    LONGEST_CHUNK = 4096,
};

typedef struct {
    uint64_t lane, mux; // the items of the busiest of each
    uint64_t words;     // of all transfers
} loads;

// A form, with the widths under which it is placed.
typedef struct {
    const ts_form *form;
    ts_widths widths;
    loads loads;
    bool dependent;
} subject;

ts_exploration ts_exploration_new(ts_arena *results, ts_arena *scratch, const ts_machine *machine,
                                  const ts_phase *phase, bool proven) {
    ts_form given = ts_form_as_given(phase);
    return (ts_exploration){.arena = scratch,
                            .machine = machine,
                            .given = TS_COPY(scratch, ts_form, &given, 1),
                            .proven = proven,
                            .placed = ts_front_new(results, machine),
                            .filled = ts_front_new(results, machine)};
}

static uint32_t fewest_cycles(const ts_front *front) {
    const ts_kept *kept = front->kept.count ? ts_front_pick(front, 0) : NULL;
    return kept && kept->row_bytes <= front->storable ? kept->schedule.cycles : UINT32_MAX;
}

uint32_t ts_explored_cycles(const ts_exploration *e) {
    return TS_MIN(fewest_cycles(&e->placed), fewest_cycles(&e->filled));
}

ts_front *ts_exploration_end(ts_exploration *e) {
    for (uint32_t i = 0; i < e->filled.kept.count; i++) {
        ts_front_add(&e->placed, e->filled.kept.items[i]);
    }
    e->filled.kept.count = 0;
    return &e->placed;
}

static subject subject_of(const ts_form *form, ts_widths widths) {
    const ts_phase *phase = &form->phase;
    subject s = {.form = form, .widths = ts_form_widths(form, widths)};
    uint64_t items[TS_MAX_TILES * TS_SIDES] = {0};
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        uint32_t own = transfer->words / ts_item_words(ts_width_under(phase, transfer, s.widths));
        s.loads.words += transfer->words;
        items[ts_lane_side(transfer->source)] += own;
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            items[ts_mux_side(ts_destinations(phase, transfer)[i].tile)] += own;
        }
    }
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        s.loads.lane = TS_MAX(s.loads.lane, items[ts_lane_side(tile)]);
        s.loads.mux = TS_MAX(s.loads.mux, items[ts_mux_side(tile)]);
    }
    return s;
}

static subject rewritten(ts_exploration *e, const ts_form *form) {
    subject s = subject_of(TS_COPY(e->arena, ts_form, form, 1), TS_WIDTHS_CAPTURED);
    ts_arena *scratch = ts_arena_child(e->arena);
    s.dependent = ts_dependencies_find(scratch, e->machine, &form->phase).longest_chain > 1;
    ts_arena_free(scratch);
    return s;
}

static uint64_t busiest(const subject *s) {
    return TS_MAX(s->loads.lane, s->loads.mux);
}

// Whether a schedule of at least so many items would be worth the time to find it.
static bool worth_trying(const ts_exploration *e, uint64_t items) {
    uint64_t cycles = ts_explored_cycles(e);
    bool far = cycles > items + items / 8 + ROUTE_ALLOWANCE + e->machine->ipu21.extra_latency;
    return e->goal ? cycles > TS_MAX(items, e->goal) && (far || !ts_close_to_goal(e, cycles)) : far;
}

static bool is_smaller_than(const subject *s, uint32_t mean_words) {
    return s->loads.words <= (uint64_t)mean_words * s->form->phase.transfer_count;
}

static bool as_listed(ts_job *job) {
    for (uint32_t t = 0; t < job->phase->transfer_count; t++) {
        ts_piece piece = ts_whole_transfer(job, t);
        job->place(job, &piece);
    }
    return true;
}

// A receiver then needs no new pointer between neighbours. Start times, if there are any, decide
// instead.
static bool by_destination(ts_job *job) {
    const ts_phase *phase = job->phase;
    ts_keyed *order = TS_NEW_RAW(ts_job_arena(job), ts_keyed, phase->transfer_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        uint64_t depth = job->dependencies->depth[t];
        uint32_t address = ts_destinations(phase, &phase->transfers[t])->address;
        order[t] = (ts_keyed){depth << 32 | (phase->earliest ? phase->earliest[t] : address), t};
    }
    ts_sort_keyed(ts_job_arena(job), order, phase->transfer_count);
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        ts_piece piece = ts_whole_transfer(job, order[i].index);
        job->place(job, &piece);
    }
    return true;
}

// Returns whether a source needs patches.
static bool place(ts_exploration *e, subject *s, bool (*policy)(ts_job *job)) {
    ts_arena *scratch = ts_arena_child(e->arena);
    ts_placer *placer = ts_placer_new(scratch, e->machine, s->form, e->proven);
    policy(ts_job_open(placer, &(ts_policy){.widths = s->widths}, false));
    ts_front_offer(&e->placed, placer);
    if (placer->base.failed) {
        e->error = placer->base.error;
    }
    s->dependent = placer->dependencies.longest_chain > 1;
    bool patched = placer->motions.any_patched;
    ts_arena_free(scratch);
    return patched;
}

static void fill(ts_exploration *e, const subject *s) {
    if (!ts_can_fill(e->arena, s->form, s->widths)) {
        return;
    }
    // Tightening can make up for a slow first filling.
    uint64_t horizon = (uint64_t)ts_explored_cycles(e) * (e->tightening ? 2 : 1);
    if (horizon >= UINT32_MAX) {
        horizon = 3 * busiest(s) + TS_LONGEST_TAIL;
    }
    ts_arena *scratch = ts_arena_child(e->arena);
    ts_filling *filling = ts_fill_gaps(scratch, e->machine, &s->form->phase, e->proven,
                                       (int32_t)TS_MIN(horizon, TS_MAX_CYCLES));
    if (filling && e->tightening) {
        ts_filling_tighten(filling, (int32_t)e->goal, e->tightening);
    }
    if (filling && (uint32_t)filling->cycles < ts_explored_cycles(e)) {
        ts_kept kept = {.form = s->form, .arena = ts_arena_child(e->filled.arena)};
        ts_given_pieces given = {filling->pieces.items, filling->pieces.count, true, e->proven};
        ts_encode_timed(kept.arena, e->machine, s->form, &given, &kept.schedule);
        assert(!kept.schedule.clash); // the calendar leaves room for an encoding
        kept.schedule.piece_count = given.count;
        kept.schedule.pieces = TS_COPY(kept.arena, ts_piece, given.pieces, given.count);
        ts_front_add(&e->filled, kept);
    }
    ts_arena_free(scratch);
}

static void try_pipelines(ts_exploration *e, const subject *s) {
    for (uint32_t words = LONGEST_CHUNK; words >= SHORTEST_CHUNK; words /= e->goal ? 2 : 4) {
        ts_form cut;
        if (worth_trying(e, busiest(s)) &&
            ts_form_pipeline(e->arena, e->machine, s->form, s->widths, words, &cut)) {
            subject chunks = subject_of(TS_COPY(e->arena, ts_form, &cut, 1), TS_WIDTHS_CAPTURED);
            place(e, &chunks, as_listed);
        }
    }
}

// A form that is far larger than its phase gets only one try.
static bool is_bloated(const ts_exploration *e, const subject *s) {
    return s->form->phase.destination_count / 4 >
           e->given->phase.destination_count + MANY_TRANSFERS;
}

// The given form has been placed in whole streams already.
static void try_orders(ts_exploration *e, subject *s) {
    bool small = is_smaller_than(s, SMALL_WORDS) || s->form->phase.earliest;
    bool bloated = is_bloated(e, s);
    if ((small || bloated) && worth_trying(e, busiest(s))) {
        place(e, s, by_destination);
    }
    if (bloated) {
        return;
    }
    if (s->form != e->given && worth_trying(e, busiest(s))) {
        place(e, s, ts_policy_automatic);
    }
    if ((s->dependent || e->goal) && worth_trying(e, busiest(s))) {
        place(e, s, as_listed);
    }
    if ((small || s->dependent) && worth_trying(e, busiest(s))) {
        fill(e, s);
    }
}

// The most rewritten form goes first, since it is the likeliest to make the others needless.
static void try_forms(ts_exploration *e, const subject *given, ts_widths widths) {
    subject forms[3] = {*given, *given, *given};
    uint32_t count = 1;
    ts_form form;
    if (given->dependent &&
        ts_form_short_cut(e->arena, e->machine, &e->given->phase, widths, &form)) {
        forms[count++] = rewritten(e, &form);
    }
    // Merging relieves only the lanes.
    const subject *last = &forms[count - 1];
    if (2 * last->loads.lane > last->loads.mux && worth_trying(e, last->loads.mux) &&
        ts_form_merge(e->arena, e->machine, last->form, last->widths, &form)) {
        forms[count++] = rewritten(e, &form);
    }
    for (uint32_t i = count; i-- > 0;) {
        try_orders(e, &forms[i]);
        if (forms[i].dependent && !is_bloated(e, &forms[i])) {
            try_pipelines(e, &forms[i]);
        }
    }
}

// Placing very many tiny transfers takes long, and is hopeless if the gap filler gets within 1.7
// times their load.
static bool filling_is_enough(ts_exploration *e, const subject *s) {
    if (e->goal || s->form->phase.transfer_count < MANY_TRANSFERS ||
        !is_smaller_than(s, TINY_WORDS) ||
        s->form->phase.destination_count > s->form->phase.transfer_count) {
        return false;
    }
    fill(e, s);
    return ts_explored_cycles(e) <= (s->loads.mux + ROUTE_ALLOWANCE) * 17 / 10;
}

void ts_explore(ts_exploration *e, ts_widths widths) {
    subject given = subject_of(e->given, widths);
    if (filling_is_enough(e, &given)) {
        return;
    }
    bool patched = place(e, &given, ts_policy_automatic);
    if (e->placed.kept.count && !e->plain_cycles) {
        e->plain_cycles = e->placed.kept.items[0].schedule.cycles;
        e->plain_row_bytes = e->placed.kept.items[0].row_bytes;
    }
    // A rewritten source would need patches of its own, which cost time before every barrier. A
    // traffic list with start times means each of its transfers as it stands.
    if (patched || e->given->phase.earliest) {
        try_orders(e, &given);
    } else {
        try_forms(e, &given, widths);
    }
}
