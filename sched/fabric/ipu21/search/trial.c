#include "sched/fabric/ipu21/search/trial.h"

#include "sched/fabric/ipu21/policies/rounds.h"
#include "sim/base/sort.h"

enum {
    TRIAL_OVERHEAD = 32,   // in ends placed
    ROUNDS_SPEEDUP = 24,   // batches that the rounds time while one end is placed
    LOOKS_PER_END = 48,    // ends that the dispatcher looks at in that time
    LONGEST_ROUNDS = 32,   // in trials of the usual length
    MOST_REORDERED = 2048, // the size of a part in which moving a single piece is worth a trial
};

static uint32_t pick(ts_trials *t, uint32_t limit) {
    return ts_random_below(&t->random, limit);
}

// Ways of serving that have done well: the first where long multicasts must stay whole, the second
// where lanes have little to spare, the third where long multicasts are best cut and mixed in.
static const ts_method serving_openings[] = {
    {.cuts = 1,
     .first = TS_ORDINARY_FIRST,
     .serving = {.patience = 15,
                 .long_patience = 32,
                 .precedence = 512,
                 .loyalty = 128,
                 .company = 64,
                 .thrift = 24,
                 .leeway = 32}},
    {.cuts = 1,
     .first = TS_ORDINARY_FIRST,
     .serving = {.patience = 7,
                 .long_patience = 16,
                 .precedence = 256,
                 .loyalty = 128,
                 .urgency = 2,
                 .company = 16,
                 .thrift = 2,
                 .jitter = 3}},
    {.cuts = 8,
     .first = TS_NOTHING_FIRST,
     .serving = {.patience = 63,
                 .long_patience = 64,
                 .precedence = 256,
                 .loyalty = 16,
                 .urgency = 32,
                 .company = 256,
                 .thrift = 32,
                 .leeway = 16,
                 .jitter = 15}},
};

static bool can_serve(const ts_phase_part *part) {
    return !part->all_unicast && !part->has_dependencies;
}

static uint32_t openings_for(const ts_phase_part *part) {
    return 1 + (can_serve(part) ? TS_COUNT(serving_openings) : 0);
}

// What is most likely to pay, for a part's first trials.
static ts_method opening(const ts_phase_part *part) {
    bool serves = part->openings > 0 && part->openings < openings_for(part);
    ts_method method = serving_openings[serves ? part->openings - 1 : 0];
    method.lane_weight = part->can_pair ? 16 : 0;
    method.first = part->can_pair ? method.first : TS_NOTHING_FIRST;
    method.order = serves ? TS_SERVED : part->all_unicast ? TS_IN_ROUNDS : TS_DISPATCHED;
    method.rules =
        (ts_dispatch_rules){.directional = true, .shrinking = true, .whole_batches = true};
    return method;
}

typedef enum {
    CUTS,
    ORDER,
    FIRST,
    LANE_WEIGHT,
    IN_STEP,
    BUSIEST_END,
    URGENCY,
    JITTER,
    PATIENCE,
    LONG_PATIENCE,
    PRECEDENCE,
    LOYALTY,
    LANE_URGENCY,
    COMPANY,
    THRIFT,
    LEEWAY,
    SERVING_JITTER,
    KNOBS,
} knob;

static ts_batch_order some_order(ts_trials *t, const ts_phase_part *part) {
    if (pick(t, t->wants_small_rows ? 2 : 8) == 0) {
        return (ts_batch_order)(TS_BY_SIZE + pick(t, TS_ORDERS - TS_BY_SIZE));
    }
    if (part->all_unicast) {
        return pick(t, 2) ? TS_IN_ROUNDS : TS_DISPATCHED;
    }
    return can_serve(part) && pick(t, 2) ? TS_SERVED : TS_DISPATCHED;
}

static void turn(ts_trials *t, const ts_phase_part *part, knob which, ts_method *method) {
    switch (which) {
    case CUTS:
        method->cuts = 1 + pick(t, 1 + pick(t, t->most_cuts));
        break;
    case ORDER:
        method->order = some_order(t, part);
        break;
    case FIRST:
        method->first = (ts_first)pick(t, TS_FIRSTS);
        break;
    case LANE_WEIGHT:
        method->lane_weight = part->can_pair && pick(t, 8) ? 4 + pick(t, 4) : 0;
        method->lane_weight <<= pick(t, 4);
        break;
    case IN_STEP:
        method->rules.in_step = pick(t, 2);
        break;
    case BUSIEST_END:
        method->rules.busiest_end = pick(t, 2);
        break;
    case URGENCY:
        method->rules.urgency = pick(t, 3) ? 1U << pick(t, 9) : 0;
        break;
    case JITTER:
        method->rules.jitter = pick(t, 3) ? 2U << pick(t, 8) : 0;
        break;
    case PATIENCE:
        method->serving.patience = (1U << pick(t, 8)) - 1;
        break;
    case LONG_PATIENCE:
        method->serving.long_patience = pick(t, 4) ? 4U << pick(t, 5) : 0;
        break;
    case PRECEDENCE:
        method->serving.precedence = 64U << pick(t, 5);
        break;
    case LOYALTY:
        method->serving.loyalty = 16U << pick(t, 6);
        break;
    case LANE_URGENCY:
        method->serving.urgency = pick(t, 4) ? 1U << pick(t, 8) : 0;
        break;
    case COMPANY:
        method->serving.company = pick(t, 4) ? 8U << pick(t, 6) : 0;
        break;
    case THRIFT:
        method->serving.thrift = (1U << pick(t, 6)) + pick(t, 8);
        break;
    case LEEWAY:
        method->serving.leeway = pick(t, 4) ? 1U << pick(t, 6) : 0;
        break;
    case SERVING_JITTER:
        method->serving.jitter = (1U << pick(t, 7)) - 1;
        break;
    case KNOBS:
        break;
    }
}

// Turns a few knobs, and now and then all of them, to get out of a rut.
static void vary(ts_trials *t, const ts_phase_part *part, ts_method *method) {
    if (pick(t, method->order == TS_SERVED ? 16 : 4) == 0) {
        for (knob which = CUTS; which < KNOBS; which++) {
            turn(t, part, which, method);
        }
        return;
    }
    for (uint32_t turns = 1 + pick(t, 3); turns > 0; turns--) {
        uint32_t own_knobs = method->order == TS_DISPATCHED ? PATIENCE - IN_STEP
                             : method->order == TS_SERVED   ? KNOBS - PATIENCE
                                                            : 0;
        uint32_t which = pick(t, IN_STEP + own_knobs);
        which += which >= IN_STEP && method->order == TS_SERVED ? PATIENCE - IN_STEP : 0;
        turn(t, part, (knob)which, method);
    }
}

// Places the part's pieces in their order, but for a few neighbours of one sender, which move.
static void reorder(ts_trials *t, ts_arena *scratch, const ts_phase_part *part) {
    const ts_transfer *transfers = t->job->phase->transfers;
    const ts_piece *pieces = part->pieces.items;
    uint32_t count = part->pieces.count;
    uint32_t first = pick(t, count);
    uint32_t end = first + 1;
    uint32_t sender = transfers[pieces[first].transfer].source;
    bool all = pick(t, 4);
    while (all && first > 0 && transfers[pieces[first - 1].transfer].source == sender) {
        first--;
    }
    while (all && end < count && transfers[pieces[end].transfer].source == sender) {
        end++;
    }
    uint32_t to = pick(t, count + 1);
    ts_keyed *order = TS_NEW_RAW(scratch, ts_keyed, count);
    for (uint32_t p = 0; p < count; p++) {
        order[p] = (ts_keyed){p >= first && p < end ? 2 * to : 2 * p + 1, p};
    }
    ts_sort_keyed(scratch, order, count);
    for (uint32_t p = 0; p < count; p++) {
        ts_piece piece = pieces[order[p].index];
        piece.start = 0;
        t->job->place(t->job, &piece);
    }
}

static void follow(ts_trials *t, ts_arena *scratch, const ts_phase_part *part,
                   const ts_method *method, int32_t goal) {
    ts_batches batches =
        ts_method_batches(scratch, t->job, method, part->streams.items, part->streams.count);
    ts_rounds *rounds =
        method->order == TS_IN_ROUNDS ? ts_rounds_new(scratch, t->job, batches) : NULL;
    if (rounds) {
        uint64_t work = part->size * TS_MIN(1 + part->trials / 2, LONGEST_ROUNDS);
        t->work +=
            ts_rounds_improve(rounds, goal, work * ROUNDS_SPEEDUP, &t->random) / ROUNDS_SPEEDUP;
        ts_rounds_place(rounds, t->job);
    } else if (method->order == TS_SERVED && !part->has_dependencies) {
        t->work +=
            ts_serve(scratch, t->job, batches, method->serving, goal, &t->random) / LOOKS_PER_END;
    } else if (method->order > TS_IN_ROUNDS) {
        ts_batches_place(t->job, batches);
    } else {
        ts_dispatcher_begin(t->dispatcher, method->rules, batches);
        ts_dispatcher_run_waves(t->dispatcher, batches);
        t->work += ts_dispatcher_looks(t->dispatcher) / LOOKS_PER_END;
    }
}

ts_method ts_trial_run(ts_trials *t, ts_phase_part *part, int32_t goal) {
    ts_arena_free(t->scratch);
    ts_arena *scratch = t->scratch = ts_arena_child(t->arena);
    ts_method method = part->method.cuts ? part->method : opening(part);
    if (part->successes_seen < t->successes && pick(t, 4)) {
        part->successes_seen = t->successes;
        method = t->last_success;
        follow(t, scratch, part, &method, goal);
    } else if (part->trials > 8 && !part->has_dependencies && part->size <= MOST_REORDERED &&
               pick(t, 2)) {
        reorder(t, scratch, part);
    } else {
        if (part->openings < openings_for(part)) {
            method = opening(part);
            part->openings++;
        } else {
            vary(t, part, &method);
        }
        follow(t, scratch, part, &method, goal);
    }
    const ts_placer *placer = ts_placer_of(t->job);
    for (uint32_t p = 0; p < placer->pieces.count; p++) {
        t->work += 1 + ts_piece_receiver_count(t->job->phase, &placer->pieces.items[p]);
    }
    t->work += TRIAL_OVERHEAD;
    part->trials++;
    return method;
}
