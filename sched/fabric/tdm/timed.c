// Encodes pieces at their times. A piece's packets follow each other, or with a period come one in
// each period. Collisions and wrong routes can be encoded, so they are left to the simulator.
#include "sched/fabric/tdm/occupancy.h"
#include "sched/fabric/tdm/scheduler.h"
#include "sim/base/limits.h"
#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/io/number.h"

#include <string.h>

typedef struct {
    ts_tdm_leg leg;
    uint32_t source, tile, phits, packets;
    uint64_t start;
    const char *route;
} timed_leg;

typedef struct {
    ts_arena *arena;
    const ts_tdm_task *task;
    ts_tdm_graph graph;
    TS_VECTOR(timed_leg) legs;
    uint32_t period;      // as the pieces give it, or 0
    bool repeats;         // some packet goes after the first period
    uint64_t cycles, end; // after the last word's arrival, and after the last slot that is held
    uint32_t last_transfer;
} encoder;

static bool check_piece(const encoder *self, const ts_piece *piece, ts_error *error) {
    if (piece->width == TS_PAIRED) {
        return TS_FAIL(error, "%s has no paired items", self->task->machine->name);
    }
    if (piece->period != self->period) {
        return TS_FAIL(error, "its period is %u, and another's %u; all tiles share one table",
                       piece->period, self->period);
    }
    if (piece->period > TS_TDM_MAX_PERIOD) {
        return TS_FAIL(error, "a period has at most %s slots", TS_THOUSANDS(TS_TDM_MAX_PERIOD));
    }
    if (piece->route && !ts_tdm_is_route(piece->route)) {
        return TS_FAIL(error, "route '%s' is not made of N, E, S and W with one L at the end",
                       ts_excerpt_of(ts_bytes_of(piece->route)).text);
    }
    return !piece->route || ts_piece_receiver_count(self->task->phase, piece) == 1 ||
           TS_FAIL(error, "a route leads to one receiver; name it in the column tiles");
}

// A piece goes to its receivers one after another.
static void add_piece(encoder *self, const ts_piece *piece) {
    const ts_tdm_task *task = self->task;
    timed_leg next = {
        .source = task->phase->transfers[piece->transfer].source,
        .phits = ts_tdm_packet_phits(task->machine, task->phase, piece->transfer),
        .packets = ts_tdm_packets_for(task->machine, task->phase, piece->transfer, piece->words),
        .start = piece->start,
    };
    uint32_t unfilled =
        next.packets * (next.phits - task->machine->tdm.header_phits) - piece->words;
    for (uint32_t i = 0; i < ts_piece_receiver_count(task->phase, piece); i++) {
        next.leg = ts_tdm_leg_of(piece, i);
        next.tile = ts_tdm_leg_end(task->phase, next.leg).tile;
        next.route = piece->route
                         ? piece->route
                         : ts_tdm_first_route(self->arena, &self->graph, next.source, next.tile);
        *TS_PUSH(self->arena, &self->legs) = next;
        uint64_t last =
            next.start + (uint64_t)(next.packets - 1) * (self->period ? self->period : next.phits);
        uint64_t end =
            last + next.phits + ts_tdm_walk_to_end(&task->network, next.source, next.route).delay;
        self->repeats |= self->period && last >= self->period;
        self->last_transfer = end > self->end ? piece->transfer : self->last_transfer;
        self->end = TS_MAX(self->end, end);
        self->cycles = TS_MAX(self->cycles, end - unfilled);
        next.start += (uint64_t)next.phits * (self->period ? 1 : next.packets);
    }
}

// A problem's table wraps round as far as it can, since its period is what counts.
static uint32_t choose_period(const encoder *self) {
    if (self->period || !ts_is_tdm_problem(self->task->phase)) {
        return self->period ? self->period : (uint32_t)self->end;
    }
    ts_tdm_occupancy occupancy = ts_tdm_occupancy_new(self->arena, &self->task->network, false);
    for (uint32_t i = 0; i < self->legs.count; i++) {
        const timed_leg *own = &self->legs.items[i];
        ts_tdm_hold(&occupancy, own->source, own->route, (uint32_t)own->start,
                    own->packets * own->phits, true);
    }
    return ts_tdm_fold(&occupancy);
}

// Legs with one key can share a channel. In a table that repeats, each slot is a channel.
static ts_keyed *sort_legs(const encoder *self) {
    uint32_t count = self->legs.count;
    ts_keyed *order = TS_NEW_RAW(self->arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){self->legs.items[i].start, i};
    }
    ts_sort_keyed(self->arena, order, count);
    for (uint32_t i = 0; i < count; i++) {
        const timed_leg *own = &self->legs.items[order[i].index];
        uint64_t ends = ts_is_tdm_problem(self->task->phase) ? own->leg.transfer
                                                             : ts_tdm_pair(own->source, own->tile);
        order[i].key = ends * TS_TDM_MAX_PERIOD + (self->repeats ? own->start % self->period : 0);
    }
    ts_sort_keyed(self->arena, order, count);
    return order;
}

// A leg that needs the slot while another has it, or on another route, starts a channel of its own.
static void write_slot(const encoder *self, ts_tdm_writer *writer, const ts_keyed *order,
                       uint32_t count) {
    const timed_leg *before = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const timed_leg *own = &self->legs.items[order[i].index];
        if (!before || strcmp(own->route, before->route) != 0 ||
            own->start < before->start + (uint64_t)before->packets * self->period) {
            ts_tdm_write_channel(writer, own->source, own->tile, own->phits);
            ts_tdm_write_packets(writer, (uint32_t)(own->start % self->period), 1, own->route);
        }
        ts_tdm_write_piece(writer, own->leg, (uint32_t)(own->start / self->period));
        before = own;
    }
}

// Each leg takes just its own packets, so none has to wait. Legs that go on where another ends, at
// the end of a packet, become one piece.
static void write_channel(const encoder *self, ts_tdm_writer *writer, const ts_keyed *order,
                          uint32_t count) {
    const timed_leg *first = &self->legs.items[order->index];
    uint32_t packet_words = first->phits - self->task->machine->tdm.header_phits;
    ts_tdm_write_channel(writer, first->source, first->tile, first->phits);
    for (uint32_t i = 0; i < count; i++) {
        const timed_leg *own = &self->legs.items[order[i].index];
        ts_tdm_write_packets(writer, (uint32_t)own->start, own->packets, own->route);
    }
    ts_tdm_leg joined = first->leg;
    for (uint32_t i = 1; i < count; i++) {
        ts_tdm_leg next = self->legs.items[order[i].index].leg;
        if (next.transfer == joined.transfer && next.offset == joined.offset + joined.words &&
            joined.words % packet_words == 0) {
            joined.words += next.words;
        } else {
            ts_tdm_write_piece(writer, joined, 0);
            joined = next;
        }
    }
    ts_tdm_write_piece(writer, joined, 0);
}

static ts_rows write_rows(ts_arena *arena, const encoder *self) {
    ts_tdm_writer *writer =
        ts_tdm_writer_new(arena, self->task->machine, self->task->phase, choose_period(self));
    const ts_keyed *order = sort_legs(self);
    for (uint32_t first = 0, end = 0; first < self->legs.count; first = end) {
        while (end < self->legs.count && order[end].key == order[first].key) {
            end++;
        }
        (self->repeats ? write_slot : write_channel)(self, writer, &order[first], end - first);
    }
    return ts_tdm_writer_end(writer);
}

bool ts_tdm_encode(ts_arena *arena, const ts_tdm_task *task, const ts_piece *pieces, uint32_t count,
                   ts_schedule *schedule, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    encoder self = {.arena = scratch,
                    .task = task,
                    .graph = ts_tdm_graph_new(scratch, &task->network),
                    .period = count ? pieces->period : 0};
    bool valid = true;
    for (uint32_t i = 0; i < count && valid; i++) {
        valid = check_piece(&self, &pieces[i], error) ||
                TS_FAIL_AT(error, "transfer %u", pieces[i].transfer);
        if (valid) {
            add_piece(&self, &pieces[i]);
        }
    }
    *schedule =
        (ts_schedule){.piece_count = count, .pieces = pieces, .cycles = (uint32_t)self.cycles};
    uint64_t longest = self.period ? (uint64_t)self.period * TS_TDM_MAX_VALUE : TS_TDM_MAX_PERIOD;
    if (valid && self.end > TS_MIN(longest, TS_MAX_CYCLES)) {
        schedule->clash = TS_COPY(arena, ts_clash,
                                  &((ts_clash){{self.last_transfer, TS_NONE},
                                               task->phase->transfers[self.last_transfer].source,
                                               (int64_t)TS_MIN(self.end, TS_MAX_CYCLES),
                                               "it ends later than a row can count"}),
                                  1);
    } else if (valid) {
        schedule->rows = write_rows(arena, &self);
    }
    ts_arena_free(scratch);
    return valid;
}
