// It starts from the fastest of the standard policies, and gives trial after trial to whichever
// part is the longest. Then it gives them to the parts of the tile with the largest row: first at
// no cost in cycles, then allowing more and more of them.
#include "sched/fabric/ipu21/search/search.h"

#include "sched/bound.h"
#include "sched/fabric/ipu21/encode/encoder.h"
#include "sched/fabric/ipu21/job.h"
#include "sched/fabric/ipu21/place/set_aside.h"
#include "sched/fabric/ipu21/policies/policies.h"
#include "sched/fabric/ipu21/policies/tournament.h"
#include "sched/fabric/ipu21/search/trial.h"

enum {
    LEAST_STEP = 8192, // a step is the work of placing the whole phase, but at least this many ends
    SHRINKING_SHARE = 12, // each round of shrinking rows takes this fraction of the steps again
    CUT_DOUBLINGS = 5,
};

// The 256ths of the fewest cycles that each round of shrinking may add.
static const uint32_t allowances[] = {0, 2, 16, 256};

typedef struct {
    int32_t cycles;
    uint64_t lateness; // of all muxes, so that progress shows before the latest one moves
} length;

typedef struct {
    uint32_t largest;
    uint64_t bulk; // of all rows, likewise
} bulkiness;

typedef struct {
    ts_placer *placer;
    ts_front front;
    int32_t bound;
    ts_parts parts;
    ts_set_aside stash;
    ts_trials trials;
    ts_encoder encoder;
    ts_tournament longest, largest; // parts by cycles, and tiles by row; the greatest wins
    uint64_t step_work;
} search;

static void enter(ts_tournament *tournament, uint32_t player, uint32_t value) {
    ts_tournament_set(tournament, player, (uint64_t)~value << 32 | player);
}

static uint32_t winning_value(const ts_tournament *tournament) {
    return ~(uint32_t)(ts_tournament_least(tournament) >> 32);
}

static void try_standard_policies(search *s, ts_widths widths) {
    for (uint32_t i = 0; i < TS_STANDARD_POLICIES; i++) {
        ts_policy policy;
        ts_policy_find(s->placer->arena, ts_standard_policy(i), &policy, &s->placer->base.error);
        policy.widths = widths;
        policy.plugin->schedule(ts_job_open(s->placer, &policy, false));
        ts_front_offer(&s->front, s->placer);
    }
    // Whole streams as the capture lists them are slow, but often have the smallest rows.
    ts_job *job = ts_job_open(s->placer, &(ts_policy){.widths = widths}, false);
    ts_arena *arena = ts_job_arena(job);
    ts_batches_place(job, ts_streams_waves(arena, ts_streams_find(arena, job), UINT32_MAX));
    ts_front_offer(&s->front, s->placer);
}

static void try_distinct_widths(search *s) {
    const ts_phase *phase = s->placer->base.job.phase;
    uint32_t pairable = 0;
    uint32_t captured = 0;
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        pairable += ts_width_under(phase, &phase->transfers[t], TS_WIDTHS_PAIRED) == TS_PAIRED;
        captured += ts_width_under(phase, &phase->transfers[t], TS_WIDTHS_CAPTURED) == TS_PAIRED;
    }
    try_standard_policies(s, TS_WIDTHS_ORDINARY);
    if (pairable > 0) {
        try_standard_policies(s, TS_WIDTHS_PAIRED);
    }
    if (captured > 0 && captured < pairable) {
        try_standard_policies(s, TS_WIDTHS_CAPTURED);
    }
}

// Every row ends after its sends have arrived somewhere, so the muxes tell the length.
static length length_of(const search *s, const ts_phase_part *part) {
    length result = {0};
    for (uint32_t i = 0; i < part->sides.count; i++) {
        uint32_t side = part->sides.items[i];
        if (!ts_is_lane_side(side)) {
            int32_t cycles = ts_agenda_mux_end(&s->placer->agendas[side / TS_SIDES]);
            uint64_t late = (uint64_t)TS_MAX(cycles - s->bound, 0);
            result = (length){TS_MAX(result.cycles, cycles), result.lateness + late * late};
        }
    }
    return result;
}

// With `note`, the tournament of rows learns of them too.
static bulkiness bulkiness_of(search *s, const ts_phase_part *part, bool note) {
    bulkiness result = {0};
    for (uint32_t i = 0; i < part->sides.count; i++) {
        uint32_t tile = part->sides.items[i] / TS_SIDES;
        uint64_t words = ts_encoder_measure(&s->encoder, s->placer->agendas, tile);
        result = (bulkiness){TS_MAX(result.largest, (uint32_t)words),
                             result.bulk + words * words * words};
        if (note) {
            enter(&s->largest, tile, (uint32_t)words);
        }
    }
    s->trials.work += part->size / 4;
    return result;
}

static ts_method begin_trial(search *s, ts_phase_part *part, int32_t goal) {
    for (uint32_t i = 0; i < part->sides.count; i++) {
        ts_set_aside_take(&s->stash, s->placer, part->sides.items[i]);
    }
    s->placer->pieces.count = 0;
    return ts_trial_run(&s->trials, part, goal);
}

static void end_trial(search *s, ts_phase_part *part, const ts_method *method, bool keep,
                      bool better) {
    ts_placer *placer = s->placer;
    if (!keep || placer->base.failed) {
        for (uint32_t i = 0; i < part->sides.count; i++) {
            ts_set_aside_put_back(&s->stash, placer, part->sides.items[i]);
        }
        return;
    }
    TS_RESERVE(placer->arena, &part->pieces, placer->pieces.count);
    memcpy(part->pieces.items, placer->pieces.items, placer->pieces.count * sizeof(ts_piece));
    part->pieces.count = placer->pieces.count;
    part->method = *method;
    if (better) {
        s->trials.last_success = *method;
        part->successes_seen = ++s->trials.successes;
    }
    uint32_t index = (uint32_t)(part - s->parts.items);
    enter(&s->longest, index, (uint32_t)length_of(s, part).cycles);
}

static void offer(search *s) {
    ts_placer *placer = s->placer;
    placer->pieces.count = 0;
    for (const ts_phase_part *part = s->parts.items; part < s->parts.items + s->parts.count;
         part++) {
        TS_RESERVE(placer->arena, &placer->pieces,
                   (size_t)placer->pieces.count + part->pieces.count);
        memcpy(&placer->pieces.items[placer->pieces.count], part->pieces.items,
               part->pieces.count * sizeof(ts_piece));
        placer->pieces.count += part->pieces.count;
    }
    ts_front_offer(&s->front, placer);
}

static int32_t cycles_now(const search *s) {
    return (int32_t)winning_value(&s->longest);
}

static bool has_work_left(const search *s, uint64_t until) {
    return s->trials.work < until && !s->placer->base.failed;
}

// Returns the steps taken.
static uint32_t shorten(search *s, uint32_t steps) {
    uint32_t step = 0;
    for (; step < steps && cycles_now(s) > s->bound; step++) {
        // Finer cuts come later, so that the front also has the best with small rows.
        s->trials.most_cuts = 1U << (uint64_t)step * CUT_DOUBLINGS / steps;
        int32_t before_step = cycles_now(s);
        while (has_work_left(s, (step + 1) * s->step_work) && cycles_now(s) > s->bound) {
            ts_phase_part *part = &s->parts.items[ts_tournament_winner(&s->longest)];
            length had = length_of(s, part);
            ts_method method = begin_trial(s, part, s->bound);
            length tried = length_of(s, part);
            bool shorter = tried.cycles < had.cycles;
            bool as_good = tried.cycles == had.cycles && tried.lateness <= had.lateness;
            end_trial(s, part, &method, shorter || as_good, shorter);
        }
        if (cycles_now(s) < before_step) {
            offer(s);
        }
    }
    return step;
}

// Picks at random between the part that holds this tile's lane and the part that holds its mux.
static ts_phase_part *a_part_of(search *s, uint32_t tile) {
    uint32_t side = tile * TS_SIDES + ts_random_below(&s->trials.random, TS_SIDES);
    const uint32_t *of_side = s->parts.of_side;
    return &s->parts.items[of_side[side] == TS_NONE ? of_side[side ^ 1] : of_side[side]];
}

static void shrink_rows(search *s, uint32_t steps, int32_t most_cycles) {
    uint64_t until = s->trials.work + steps * s->step_work / SHRINKING_SHARE;
    while (has_work_left(s, until)) {
        ts_phase_part *part = a_part_of(s, ts_tournament_winner(&s->largest));
        bulkiness had = bulkiness_of(s, part, false);
        ts_method method = begin_trial(s, part, most_cycles);
        bool keep = !s->placer->base.failed && length_of(s, part).cycles <= most_cycles;
        bulkiness tried = keep ? bulkiness_of(s, part, false) : had;
        keep &=
            tried.largest < had.largest || (tried.largest == had.largest && tried.bulk <= had.bulk);
        end_trial(s, part, &method, keep, tried.largest < had.largest);
        if (keep) {
            bulkiness_of(s, part, true);
        }
    }
    offer(s);
}

static void start_from_fastest(search *s, const ts_policy *policy) {
    ts_placer *placer = s->placer;
    const ts_phase *phase = placer->base.job.phase;
    ts_policy *whole = TS_COPY(placer->arena, ts_policy, policy, 1);
    whole->widths = policy->widths == TS_WIDTHS_AUTO ? TS_WIDTHS_ORDINARY : policy->widths;
    ts_job *job = ts_job_open(placer, whole, false);
    const ts_kept *fastest = ts_front_pick(&s->front, 0);
    for (uint32_t p = 0; p < fastest->piece_count; p++) {
        job->place(job, &fastest->pieces[p]);
    }
    s->parts = ts_parts_find(placer->arena, placer, policy->widths);
    s->stash = ts_set_aside_new(placer);
    s->trials = (ts_trials){
        .arena = placer->arena, .job = job, .dispatcher = ts_dispatcher_new(placer->arena, job)};
    s->encoder =
        (ts_encoder){.scratch = placer->arena, .phase = phase, .motions = &placer->motions};
    s->step_work = TS_MAX((uint64_t)phase->transfer_count + phase->destination_count, LEAST_STEP);
    s->largest = ts_tournament_new(placer->arena, phase->tile_count);
    s->longest = ts_tournament_new(placer->arena, s->parts.count);
    for (uint32_t i = 0; i < s->parts.count; i++) {
        int32_t cycles = length_of(s, &s->parts.items[i]).cycles;
        enter(&s->longest, i, (uint32_t)cycles);
    }
}

static bool meets_bound(const search *s, const ts_policy *policy) {
    const ts_kept *kept = ts_front_pick(&s->front, policy->max_row_bytes);
    return kept->cycles <= s->bound &&
           (!policy->max_row_bytes || kept->row_bytes <= policy->max_row_bytes);
}

ts_findings ts_search(ts_placer *placer, const ts_policy *policy, bool all_trades) {
    const ts_phase *phase = placer->base.job.phase;
    search s = {.placer = placer, .front = ts_front_new(placer->arena, placer->base.job.machine)};
    if (policy->widths != TS_WIDTHS_AUTO) {
        try_standard_policies(&s, policy->widths);
    } else {
        try_distinct_widths(&s);
    }
    if (s.front.kept.count == 0 || phase->transfer_count == 0) {
        return (ts_findings){s.front, true};
    }
    s.bound = (int32_t)ts_bound_for_policies(
                  ts_lower_bound(placer->arena, placer->base.job.machine, phase, policy->widths))
                  .cycles;
    start_from_fastest(&s, policy);
    // A great effort that met the bound early need not all be spent on the rows.
    uint32_t steps = TS_MAX(shorten(&s, policy->effort), TS_MIN(policy->effort, TS_DEFAULT_EFFORT));

    int64_t fewest = cycles_now(&s);
    s.trials.most_cuts = 2;
    s.trials.wants_small_rows = true;
    for (uint32_t i = 0; i < s.parts.count; i++) {
        bulkiness_of(&s, &s.parts.items[i], true);
    }
    bool wants_trades = all_trades || policy->max_row_bytes;
    for (size_t round = 0; round < (wants_trades ? TS_COUNT(allowances) : 1); round++) {
        int64_t most_cycles = fewest + fewest * allowances[round] / 256;
        shrink_rows(&s, steps, (int32_t)TS_MIN(most_cycles, INT32_MAX));
        if (!all_trades && meets_bound(&s, policy)) {
            return (ts_findings){s.front, true};
        }
    }
    return (ts_findings){s.front, false};
}
