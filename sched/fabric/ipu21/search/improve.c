// It gives trial after trial to whichever part is the longest. Then it gives them to the parts of
// the tile with the largest row: first at no cost in cycles, then allowing more and more of them.
#include "sched/fabric/ipu21/search/improve.h"

#include "sched/fabric/ipu21/encode/encoder.h"
#include "sched/fabric/ipu21/job.h"
#include "sched/fabric/ipu21/place/set_aside.h"
#include "sched/fabric/ipu21/policies/tournament.h"
#include "sched/fabric/ipu21/search/trial.h"
#include "sim/base/listener.h"

enum {
    LEAST_STEP =
        12288, // a step is the work of placing the whole phase, but at least this many ends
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
    ts_front *front;
    uint32_t most_words; // of a row, or 0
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
    part->pieces.count = placer->pieces.count;
    // A trial that only reorders leaves its pieces pointing into the part's arena.
    ts_arena *earlier = part->arena;
    part->arena = ts_arena_child(placer->arena);
    memcpy(part->pieces.items,
           ts_pieces_copy(part->arena, placer->pieces.items, placer->pieces.count),
           placer->pieces.count * sizeof(ts_piece));
    ts_arena_free(earlier);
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
    ts_front_offer(s->front, placer);
}

static int32_t cycles_now(const search *s) {
    return (int32_t)winning_value(&s->longest);
}

static bool has_work_left(const search *s, uint64_t until) {
    return s->trials.work < until && !s->placer->base.failed;
}

static void shorten(search *s, uint32_t steps) {
    uint64_t work_before = s->trials.work;
    for (uint32_t step = 0; step < steps && cycles_now(s) > s->bound; step++) {
        // Finer cuts come later, so that the front also has the best with small rows.
        s->trials.most_cuts = 1U << (uint64_t)step * CUT_DOUBLINGS / steps;
        ts_report_progress(s->placer->arena, "searching", (double)step / steps);
        int32_t before_step = cycles_now(s);
        while (has_work_left(s, work_before + (step + 1) * s->step_work) &&
               cycles_now(s) > s->bound) {
            ts_phase_part *part = &s->parts.items[ts_tournament_winner(&s->longest)];
            length had = length_of(s, part);
            uint32_t had_words = s->most_words ? bulkiness_of(s, part, false).largest : 0;
            ts_method method = begin_trial(s, part, s->bound);
            length tried = length_of(s, part);
            bool shorter = tried.cycles < had.cycles;
            bool as_good = tried.cycles == had.cycles && tried.lateness <= had.lateness;
            bool keep = (shorter || as_good) && !s->placer->base.failed &&
                        (!s->most_words ||
                         bulkiness_of(s, part, false).largest <= TS_MAX(s->most_words, had_words));
            end_trial(s, part, &method, keep, shorter);
        }
        if (cycles_now(s) < before_step) {
            offer(s);
        }
    }
}

// Picks at random between the part that holds this tile's lane and the part that holds its mux.
static ts_phase_part *a_part_of(search *s, uint32_t tile) {
    uint32_t side = tile * TS_SIDES + ts_random_below(&s->trials.random, TS_SIDES);
    const uint32_t *of_side = s->parts.of_side;
    return &s->parts.items[of_side[side] == TS_NONE ? of_side[side ^ 1] : of_side[side]];
}

static void shrink_rows(search *s, uint32_t steps, int32_t most_cycles) {
    s->trials.most_cuts = 2;
    s->trials.wants_small_rows = true;
    for (uint32_t i = 0; i < s->parts.count; i++) {
        bulkiness_of(s, &s->parts.items[i], true);
    }
    uint64_t until = s->trials.work + steps * s->step_work / SHRINKING_SHARE;
    while (has_work_left(s, until) && winning_value(&s->largest) > s->most_words) {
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

static void start_from(search *s, const ts_kept *kept, const ts_policy *policy) {
    ts_placer *placer = s->placer;
    const ts_phase *phase = placer->base.job.phase;
    ts_policy *whole = TS_COPY(placer->arena, ts_policy, policy, 1);
    whole->widths = policy->widths == TS_WIDTHS_AUTO ? TS_WIDTHS_ORDINARY
                                                     : ts_form_widths(kept->form, policy->widths);
    ts_job *job = ts_job_open(placer, whole, false);
    // The kept schedule is freed as soon as it is beaten.
    const ts_piece *pieces =
        ts_pieces_copy(placer->arena, kept->schedule.pieces, kept->schedule.piece_count);
    for (uint32_t p = 0; p < kept->schedule.piece_count; p++) {
        job->place(job, &pieces[p]);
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

void ts_improve(ts_arena *arena, ts_front *front, const ts_improvement *request) {
    const ts_kept *kept = ts_front_pick(front, request->max_row_bytes);
    if (kept->schedule.piece_count == 0) {
        return;
    }
    ts_arena *scratch = ts_arena_child(arena);
    search s = {
        .placer = ts_placer_new(scratch, request->machine, kept->form, request->policy->proven),
        .front = front,
        .most_words = request->max_row_bytes / TS_WORD_BYTES,
        .bound = request->goal,
    };
    bool too_large = request->max_row_bytes && kept->row_bytes > request->max_row_bytes;
    start_from(&s, kept, request->policy);
    if (too_large) {
        shrink_rows(&s, request->shrinking_steps * SHRINKING_SHARE / 2, INT32_MAX);
    }
    shorten(&s, request->steps);
    int64_t fewest = cycles_now(&s);
    size_t rounds = request->all_trades ? TS_COUNT(allowances) : !request->max_row_bytes;
    for (size_t round = 0; round < rounds; round++) {
        int64_t most_cycles = fewest + fewest * allowances[round] / 256;
        shrink_rows(&s, request->shrinking_steps, (int32_t)TS_MIN(most_cycles, INT32_MAX));
    }
    ts_arena_free(scratch);
}
