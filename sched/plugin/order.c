#include "sched/plugin/order.h"

#include "sched/plugin/job.h"
#include "sched/plugin/loader.h"
#include "sched/progress.h"
#include "sched/schedule.h"
#include "sim/base/limits.h"
#include "sim/base/text.h"

// A time as it was before a piece raised it.
typedef struct {
    int32_t *time;
    int32_t before;
    uint32_t piece;
} change;

typedef struct {
    ts_job_base base;
    ts_arena *arena; // of the pieces
    const ts_timer *timer;
    ts_phase phase;
    ts_progress progress;
    TS_VECTOR(ts_piece) pieces;
    int32_t cycles;
    int32_t *ports;    // the job's free_from, if there is no timer
    int32_t *released; // by node: when all that it waits for has arrived
    int32_t *arrived;  // by transfer
    bool may_roll_back;
    TS_VECTOR(change) changes;
    ts_indices pending; // nodes whose waiters are yet to be released
} recorder;

static void raise_to(recorder *self, int32_t *time, uint64_t least) {
    if ((uint64_t)*time >= least) {
        return;
    }
    if (self->may_roll_back) {
        *TS_PUSH(self->base.policy_arena, &self->changes) =
            (change){time, *time, self->pieces.count};
    }
    *time = (int32_t)TS_MIN(least, TS_MAX_CYCLES);
}

static ts_stretch time_by_ports(recorder *self, const ts_piece *piece, int32_t latest) {
    const ts_phase *phase = &self->phase;
    uint32_t receivers = ts_piece_receiver_count(phase, piece);
    int32_t *lane =
        &self->ports[phase->transfers[piece->transfer].source * TS_PORTS + TS_PORT_LANE];
    int64_t start = TS_MAX((int64_t)piece->start, *lane);
    for (uint32_t i = 0; i < receivers; i++) {
        int64_t free_from = self->ports[ts_piece_destination(phase, piece, i).tile * TS_PORTS];
        start = TS_MAX(start, free_from - (int64_t)i * piece->words);
    }
    uint64_t end = (uint64_t)start;
    for (uint32_t i = 0; i < receivers; i++) {
        end += piece->words;
        if (start <= latest) {
            raise_to(self, &self->ports[ts_piece_destination(phase, piece, i).tile * TS_PORTS],
                     end);
            raise_to(self, lane, end);
        }
    }
    return (ts_stretch){(uint64_t)start, end};
}

// Passes the time of a transfer that is wholly placed on to its waiters, also through joins.
static void release_waiters(recorder *self, uint32_t transfer) {
    const ts_dependencies *graph = self->base.job.dependencies;
    *TS_PUSH(self->base.policy_arena, &self->pending) = transfer;
    while (self->pending.count > 0) {
        uint32_t node = self->pending.items[--self->pending.count];
        int32_t time = node == transfer ? self->arrived[node] : self->released[node];
        for (uint32_t i = graph->first_after[node]; i < graph->first_after[node + 1]; i++) {
            uint32_t next = graph->after[i];
            raise_to(self, &self->released[next], (uint64_t)time);
            if (next >= self->phase.transfer_count && self->progress.waiting[next] == 0) {
                *TS_PUSH(self->base.policy_arena, &self->pending) = next;
            }
        }
    }
}

static void record(recorder *self, ts_piece piece, uint64_t end) {
    ts_progress_add(&self->progress, &piece);
    self->base.job.ready_count = self->progress.ready_count;
    raise_to(self, &self->cycles, end);
    raise_to(self, &self->arrived[piece.transfer], end);
    if (self->progress.unplaced[piece.transfer] == 0) {
        release_waiters(self, piece.transfer);
    }
    if (piece.receiver_count) {
        piece.receivers = TS_COPY(self->arena, uint32_t, piece.receivers, piece.receiver_count);
    }
    *TS_PUSH(self->arena, &self->pieces) = piece;
}

static bool try_piece(recorder *self, ts_piece piece, const char *route, int32_t latest,
                      ts_stretch *stretch, ts_error *error) {
    if (piece.width == TS_PAIRED) {
        return TS_FAIL(error, "transfer %u cannot go paired: %s has no paired items",
                       piece.transfer, self->base.job.machine->name);
    }
    if (!ts_piece_check(&self->phase, &piece, error) ||
        !ts_progress_admits(&self->progress, &piece, error)) {
        return false;
    }
    if (self->phase.earliest) {
        piece.start = TS_MAX(piece.start, self->phase.earliest[piece.transfer]);
    }
    ts_piece released = piece;
    released.start = TS_MAX(piece.start, (uint32_t)self->released[piece.transfer]);
    if (!self->timer) {
        *stretch = time_by_ports(self, &released, latest);
    } else if (!self->timer->place(self->timer->context, &released, route, latest, stretch,
                                   error)) {
        return TS_FAIL_AT(error, "transfer %u", piece.transfer);
    }
    if (stretch->end > TS_MAX_CYCLES) {
        return TS_FAIL(error, "the phase would outlast %s cycles", TS_THOUSANDS(TS_MAX_CYCLES));
    }
    if ((int64_t)stretch->start <= latest) {
        record(self, piece, stretch->end);
    }
    return true;
}

static int32_t place_routed(ts_job *job, const ts_piece *piece, const char *route, int32_t latest) {
    recorder *self = (recorder *)job;
    // A plugin that was compiled against an older header passes no more than these members.
    ts_piece own = {.transfer = piece->transfer,
                    .offset = piece->offset,
                    .words = piece->words,
                    .width = piece->width,
                    .start = piece->start,
                    .receiver_count = piece->receiver_count,
                    .receivers = piece->receivers};
    ts_stretch stretch = {0};
    self->base.failed =
        self->base.failed || !try_piece(self, own, route, latest, &stretch, &self->base.error);
    return self->base.failed ? -1 : (int32_t)stretch.start;
}

static int32_t place_by(ts_job *job, const ts_piece *piece, int32_t latest) {
    return place_routed(job, piece, NULL, latest);
}

static uint32_t mark(ts_job *job) {
    return ((recorder *)job)->pieces.count;
}

static void rollback(ts_job *job, uint32_t to) {
    recorder *self = (recorder *)job;
    if (to > self->pieces.count) {
        job->fail(job, "it rolled back to %u, which is not a mark that still stands", to);
    }
    while (self->pieces.count > to && !self->base.failed) {
        ts_progress_remove(&self->progress, &self->pieces.items[--self->pieces.count]);
        if (self->timer) {
            self->timer->undo(self->timer->context);
        }
    }
    while (self->changes.count > 0 && self->changes.items[self->changes.count - 1].piece >= to) {
        const change *last = &self->changes.items[--self->changes.count];
        *last->time = last->before;
    }
    job->ready_count = self->progress.ready_count;
}

static int32_t cycles(const ts_job *job) {
    return ((const recorder *)job)->cycles;
}

static recorder *begin(ts_arena *arena, const ts_order_request *request, const ts_policy *policy) {
    static const ts_policy none = {.widths = TS_WIDTHS_ORDINARY};
    ts_arena *scratch = ts_arena_child(arena);
    const ts_timer *timer = request->timer;
    recorder *self = TS_NEW(scratch, recorder, 1);
    self->arena = arena;
    self->timer = timer;
    self->phase = *request->phase;
    self->phase.unpairable = true;
    self->progress = ts_progress_new(scratch, &self->phase, request->dependencies);
    ts_progress_clear(&self->progress);
    self->ports = TS_NEW(scratch, int32_t, (size_t)self->phase.tile_count * TS_PORTS);
    self->released = TS_NEW(scratch, int32_t, request->dependencies->node_count);
    self->arrived = TS_NEW(scratch, int32_t, self->phase.transfer_count);
    self->may_roll_back = policy != NULL;
    self->base.policy_arena = scratch;
    self->base.job = (ts_job){
        .machine = request->machine,
        .phase = &self->phase,
        .dependencies = request->dependencies,
        .ready = self->progress.ready,
        .ready_count = self->progress.ready_count,
        .free_from = timer ? timer->free_from : self->ports,
        .place_by = place_by,
        .mark = mark,
        .rollback = rollback,
        .cycles = cycles,
        .place_routed = timer && timer->packet_words ? place_routed : NULL,
        .packet_words = timer ? timer->packet_words : NULL,
    };
    ts_job_base_open(&self->base, policy ? policy : &none);
    return self;
}

static bool conclude(recorder *self, ts_order *order, ts_error *error) {
    *order = (ts_order){self->pieces.count, self->pieces.items, (uint32_t)self->cycles};
    if (self->base.failed) {
        *error = self->base.error;
    }
    bool whole =
        !self->base.failed && ts_progress_complete(self->arena, &self->progress, order->pieces,
                                                   order->piece_count, error);
    ts_arena_free(self->base.policy_arena);
    return whole;
}

bool ts_order_by_policy(ts_arena *arena, const ts_order_request *request, const ts_policy *policy,
                        ts_order *order, ts_error *error) {
    recorder *self = begin(arena, request, policy);
    const char *path = policy->plugin->path;
    ts_job_run(&self->base, error);
    return conclude(self, order, error) || (path && TS_FAIL_AT(error, "plugin %s", path));
}

bool ts_order_as_listed(ts_arena *arena, const ts_order_request *request, const ts_piece *pieces,
                        uint32_t count, ts_order *order, ts_error *error) {
    recorder *self = begin(arena, request, NULL);
    for (uint32_t i = 0; i < count; i++) {
        place_routed(&self->base.job, &pieces[i], pieces[i].route, INT32_MAX);
    }
    return conclude(self, order, error);
}

bool ts_order_as_ready(ts_arena *arena, const ts_order_request *request, ts_order *order,
                       ts_error *error) {
    recorder *self = begin(arena, request, NULL);
    ts_job *job = &self->base.job;
    for (uint32_t i = 0; i < job->ready_count; i++) {
        ts_piece piece = ts_whole_transfer(job, job->ready[i]);
        job->place(job, &piece);
    }
    return conclude(self, order, error);
}
