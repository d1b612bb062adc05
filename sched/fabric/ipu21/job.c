#include "sched/fabric/ipu21/job.h"

#include "sched/fabric/ipu21/encode/encoder.h"
#include "sched/fabric/ipu21/policies/policies.h"

#include <assert.h>
#include <stddef.h>
#include <string.h>

static int32_t place_trusted(ts_job *job, const ts_piece *piece, int32_t latest) {
    return ts_placer_place(ts_placer_of(job), piece, latest);
}

static bool can_be_placed(const ts_job *job, const ts_piece *piece, ts_error *error) {
    const ts_transfer *transfer = &job->phase->transfers[piece->transfer];
    if (piece->receiver_count == 1 &&
        ts_piece_destination(job->phase, piece, 0).tile == transfer->source) {
        return TS_FAIL(error, "transfer %u: tile %u can receive its own words only beside another",
                       piece->transfer, transfer->source);
    }
    ts_widths widths = job->policy->widths;
    if (widths != TS_WIDTHS_AUTO && piece->width != job->widths[piece->transfer]) {
        return TS_FAIL(error, "transfer %u cannot go %s under --widths %s; use --widths auto",
                       piece->transfer, piece->width == TS_PAIRED ? "paired" : "ordinary",
                       ts_widths_name(widths));
    }
    return true;
}

static int32_t place_checked(ts_job *job, const ts_piece *given, int32_t latest) {
    // A plugin's piece may end after `receivers`, as it did in the first release.
    ts_piece own = {0};
    memcpy(&own, given, offsetof(ts_piece, route));
    const ts_piece *piece = &own;
    ts_placer *placer = ts_placer_of(job);
    placer->base.failed = placer->base.failed ||
                          !ts_piece_check(job->phase, piece, &placer->base.error) ||
                          !can_be_placed(job, piece, &placer->base.error) ||
                          !ts_progress_admits(&placer->progress, piece, &placer->base.error);
    uint32_t first = placer->pieces.count;
    int32_t start = ts_placer_place(placer, piece, latest);
    for (uint32_t i = first; i < placer->pieces.count && piece->receiver_count; i++) {
        placer->pieces.items[i].receivers =
            TS_COPY(placer->arena, uint32_t, piece->receivers, piece->receiver_count);
    }
    return start;
}

static uint32_t mark(ts_job *job) {
    return ts_placer_mark(ts_placer_of(job));
}

static void rollback(ts_job *job, uint32_t to) {
    ts_placer *placer = ts_placer_of(job);
    if (to == 0 && !placer->base.failed) {
        ts_placer_clear(placer);
    } else if (to < placer->first_mark || to > placer->pieces.count) {
        job->fail(job, "it rolled back to %u, which is not a mark that still stands", to);
    } else {
        ts_placer_rollback(placer, to);
    }
}

static int32_t cycles(const ts_job *job) {
    return ts_agendas_cycles(((const ts_placer *)job)->agendas, job->phase->tile_count);
}

ts_arena *ts_job_arena(ts_job *job) {
    return ts_placer_of(job)->base.policy_arena;
}

bool ts_job_patches(const ts_job *job, uint32_t transfer) {
    return ((const ts_placer *)job)->motions.of_transfer[transfer] == TS_PATCHED;
}

bool ts_job_shares_elements(const ts_job *job) {
    ts_elements shared = 0;
    for (uint32_t tile = 0; tile < job->phase->tile_count; tile++) {
        shared |= ((const ts_placer *)job)->guards[tile].shared_elements;
    }
    return shared != 0;
}

ts_job *ts_job_open(ts_placer *placer, const ts_policy *policy, bool checked) {
    ts_job *job = &placer->base.job;
    ts_placer_clear(placer);
    placer->tracks_progress = checked || placer->dependencies.longest_chain > 1;
    ts_arena_free(placer->base.policy_arena);
    placer->base.policy_arena = ts_arena_child(placer->arena);
    ts_job_base_open(&placer->base, policy);
    job->place_by = checked ? place_checked : place_trusted;
    job->mark = mark;
    job->rollback = rollback;
    job->cycles = cycles;
    return job;
}

void ts_job_take(ts_arena *arena, ts_placer *placer, ts_schedule *schedule) {
    const ts_phase *phase = placer->base.job.phase;
    *schedule = (ts_schedule){
        .piece_count = placer->pieces.count,
        .pieces = ts_pieces_copy(arena, placer->pieces.items, placer->pieces.count),
        .cycles = (uint32_t)ts_agendas_cycles(placer->agendas, phase->tile_count),
    };
    ts_encoder encoder = {.scratch = placer->arena, .phase = phase, .motions = &placer->motions};
    uint32_t stuck = ts_encoder_rows(&encoder, arena, placer->agendas, &schedule->rows);
    assert(stuck == TS_NONE); // the placer leaves room for an encoding
    (void)stuck;
}

bool ts_job_conclude(ts_placer *placer, bool checked, ts_error *error) {
    if (placer->base.failed) {
        *error = placer->base.error;
        return false;
    }
    return !checked || ts_progress_complete(placer->arena, &placer->progress, placer->pieces.items,
                                            placer->pieces.count, error);
}
