#include "sched/fabric/ipu21/job.h"

#include "sched/fabric/ipu21/policies/policies.h"
#include "sched/schedule.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

// The first failure is the one that is reported.
static TS_PRINTF(2, 3) bool fail(ts_job *job, const char *format, ...) {
    ts_placer *placer = ts_placer_of(job);
    if (!placer->failed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(placer->error.message, sizeof placer->error.message, format, arguments);
        va_end(arguments);
        placer->failed = true;
    }
    return false;
}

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
    placer->failed = placer->failed || !ts_piece_check(job->phase, piece, &placer->error) ||
                     !can_be_placed(job, piece, &placer->error) ||
                     !ts_progress_admits(&placer->progress, piece, &placer->error);
    uint32_t first = placer->pieces.count;
    int32_t start = ts_placer_place(placer, piece, latest);
    for (uint32_t i = first; i < placer->pieces.count && piece->receiver_count; i++) {
        placer->pieces.items[i].receivers =
            TS_COPY(placer->arena, uint32_t, piece->receivers, piece->receiver_count);
    }
    return start;
}

static int32_t earliest(ts_job *job, const ts_piece *piece) {
    return job->place_by(job, piece, -1);
}

static int32_t place(ts_job *job, const ts_piece *piece) {
    return job->place_by(job, piece, INT32_MAX);
}

static uint32_t mark(ts_job *job) {
    return ts_placer_mark(ts_placer_of(job));
}

static void rollback(ts_job *job, uint32_t to) {
    ts_placer *placer = ts_placer_of(job);
    if (to == 0 && !placer->failed) {
        ts_placer_clear(placer);
    } else if (to < placer->first_mark || to > placer->pieces.count) {
        fail(job, "it rolled back to %u, which is not a mark that still stands", to);
    } else {
        ts_placer_rollback(placer, to);
    }
}

static int32_t cycles(const ts_job *job) {
    return ts_agendas_cycles(((const ts_placer *)job)->agendas, job->phase->tile_count);
}

static const char *option(const ts_job *job, const char *key) {
    size_t length = strlen(key);
    for (uint32_t i = job->policy->option_count; i-- > 0;) {
        const char *text = job->policy->options[i];
        if (strncmp(text, key, length) == 0 && text[length] == '=') {
            return text + length + 1;
        }
    }
    return NULL;
}

ts_arena *ts_job_arena(ts_job *job) {
    return ts_placer_of(job)->policy_arena;
}

bool ts_job_patches(const ts_job *job, uint32_t transfer) {
    return ((const ts_placer *)job)->motions.of_transfer[transfer] == TS_PATCHED;
}

bool ts_job_shares_elements(const ts_job *job) {
    uint32_t shared = 0;
    for (uint32_t tile = 0; tile < job->phase->tile_count; tile++) {
        shared |= ((const ts_placer *)job)->guards[tile].shared_elements;
    }
    return shared != 0;
}

static void *allocate(ts_job *job, size_t count, size_t size) {
    return ts_alloc(ts_job_arena(job), count, size);
}

ts_job *ts_job_open(ts_placer *placer, const ts_policy *policy, bool checked) {
    ts_job *job = &placer->job;
    ts_placer_clear(placer);
    placer->tracks_progress = checked || placer->dependencies.longest_chain > 1;
    ts_arena_free(placer->policy_arena);
    placer->policy_arena = ts_arena_child(placer->arena);
    uint8_t *widths = TS_NEW_RAW(placer->policy_arena, uint8_t, job->phase->transfer_count);
    for (uint32_t t = 0; t < job->phase->transfer_count; t++) {
        widths[t] = (uint8_t)ts_width_under(job->phase, &job->phase->transfers[t], policy->widths);
    }
    job->policy = policy;
    job->widths = widths;
    job->earliest = earliest;
    job->place = place;
    job->place_by = checked ? place_checked : place_trusted;
    job->mark = mark;
    job->rollback = rollback;
    job->cycles = cycles;
    job->option = option;
    job->allocate = allocate;
    job->fail = fail;
    return job;
}
