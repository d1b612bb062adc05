// Lays a table out once over the whole phase. Each packet takes the first slot that has a free
// shortest route, and those after it follow on that route for as long as it is free.
#include "sched/fabric/tdm/occupancy.h"
#include "sched/fabric/tdm/scheduler.h"
#include "sim/base/text.h"
#include "sim/io/number.h"

#include <string.h>

enum {
    LOOKBACK =
        4096 // a gap is given up once it lies this many slots before its sender's last packet
};

// In a loopback whose source and destination overlap, no word may be overwritten before it is read.
// Gives the most words that can go at a time, which is negative if the last must go first; or 0 if
// the two do not overlap.
static bool find_overlap(const ts_phase *phase, ts_tdm_leg leg, int32_t *step, ts_error *error) {
    const ts_transfer *transfer = &phase->transfers[leg.transfer];
    int32_t to = (int32_t)(ts_destinations(phase, transfer)[leg.receiver].address / TS_WORD_BYTES);
    *step = 0;
    for (uint32_t i = 0; i < transfer->address_count; i++) {
        int32_t shift = (int32_t)(ts_source_address(phase, transfer, i) / TS_WORD_BYTES) - to;
        if (shift == 0 || (uint32_t)TS_MAX(shift, -shift) >= transfer->words) {
            continue;
        }
        if (*step && (shift < 0) != (*step < 0)) {
            return TS_FAIL(error,
                           "tile %u sends to itself, over its source from above in one iteration "
                           "and from below in another",
                           transfer->source);
        }
        *step = *step == 0 || (shift < 0 ? shift > *step : shift < *step) ? shift : *step;
    }
    return true;
}

static bool send_loopback(const ts_phase *phase, ts_tdm_leg leg, ts_tdm_sender *send, void *context,
                          ts_stretch *all, ts_error *error) {
    int32_t step = 0;
    if (!find_overlap(phase, leg, &step, error)) {
        return false;
    }
    uint32_t most = step ? (uint32_t)TS_MAX(step, -step) : leg.words;
    for (uint32_t done = 0; done < leg.words; done += most) {
        ts_tdm_leg part = leg;
        part.words = TS_MIN(most, leg.words - done);
        part.offset += step < 0 ? leg.words - done - part.words : done;
        ts_stretch own = {0};
        if (!send(context, part, step ? TS_MAX(all->start, all->end) : all->start, &own, error)) {
            return false;
        }
        *all = (ts_stretch){all->end ? all->start : own.start, TS_MAX(all->end, own.end)};
    }
    return true;
}

bool ts_tdm_send_legs(const ts_phase *phase, const ts_piece *piece, ts_tdm_sender *send,
                      void *context, ts_stretch *stretch, ts_error *error) {
    uint32_t loopback = TS_NONE;
    *stretch = (ts_stretch){piece->start, 0};
    for (uint32_t i = 0; i < ts_piece_receiver_count(phase, piece); i++) {
        ts_stretch own = {0};
        if (ts_piece_destination(phase, piece, i).tile ==
            phase->transfers[piece->transfer].source) {
            loopback = i;
        } else if (send(context, ts_tdm_leg_of(piece, i), piece->start, &own, error)) {
            *stretch = (ts_stretch){stretch->end ? TS_MIN(stretch->start, own.start) : own.start,
                                    TS_MAX(stretch->end, own.end)};
        } else {
            return false;
        }
    }
    return loopback == TS_NONE ||
           send_loopback(phase, ts_tdm_leg_of(piece, loopback), send, context, stretch, error);
}

// Packets that follow each other on one route, and what their ports' `free_from` was before.
typedef struct {
    ts_tdm_leg leg;
    uint32_t slot, slots;
    size_t route; // in the placer's letters
    int32_t free_from[2];
} burst;

typedef struct {
    ts_arena *arena;
    const ts_tdm_task *task;
    ts_tdm_occupancy occupancy;
    ts_tdm_graph graph;
    const char *route; // that the present piece must take, or NULL
    bool only_asking;  // when the present piece would start
    TS_VECTOR(burst) bursts;
    TS_VECTOR(char) letters;
    ts_indices first_bursts; // of each piece
    int32_t *free_from;
} placer;

static void find_ports(const placer *self, ts_tdm_leg leg, int32_t *ports[2]) {
    const ts_phase *phase = self->task->phase;
    ports[0] = &self->free_from[phase->transfers[leg.transfer].source * TS_PORTS + TS_PORT_LANE];
    ports[1] = &self->free_from[ts_tdm_leg_end(phase, leg).tile * TS_PORTS + TS_PORT_ORDINARY];
}

static bool check_route(const placer *self, uint32_t source, uint32_t tile, ts_error *error) {
    const ts_tdm_network *network = &self->task->network;
    const ts_grid *grid = &network->machine->grid;
    if (ts_tdm_is_route(self->route)) {
        ts_tdm_walk end = ts_tdm_walk_to_end(network, source, self->route);
        if (!*end.rest && end.tile == tile &&
            strlen(self->route) == ts_tdm_hops(network, source, tile) + 1) {
            return true;
        }
    }
    return TS_FAIL(error, "'%s' is not a shortest route from %s to %s, such as %s",
                   ts_excerpt_of(ts_bytes_of(self->route)).text, TS_TDM_NODE(grid, source),
                   TS_TDM_NODE(grid, tile),
                   ts_tdm_first_route(self->arena, &self->graph, source, tile));
}

static void hold(placer *self, burst packets, uint32_t source, uint32_t tile) {
    int32_t *ports[2];
    find_ports(self, packets.leg, ports);
    packets.free_from[0] = *ports[0];
    packets.free_from[1] = *ports[1];
    *TS_PUSH(self->arena, &self->bursts) = packets;
    ts_tdm_hold(&self->occupancy, source, &self->letters.items[packets.route], packets.slot,
                packets.slots, true);
    int32_t given_up = (int32_t)(packets.slot + packets.slots) - LOOKBACK;
    *ports[0] =
        (int32_t)ts_tdm_next_free(&self->occupancy, ts_tdm_carrier(source, TS_TDM_INJECTION),
                                  (uint32_t)TS_MAX(*ports[0], given_up));
    *ports[1] = (int32_t)ts_tdm_next_free(&self->occupancy, ts_tdm_carrier(tile, TS_TDM_EJECTION),
                                          (uint32_t)*ports[1]);
}

static bool place_leg(void *context, ts_tdm_leg leg, uint64_t from, ts_stretch *stretch,
                      ts_error *error) {
    placer *self = context;
    const ts_tdm_task *task = self->task;
    uint32_t source = task->phase->transfers[leg.transfer].source;
    uint32_t tile = ts_tdm_leg_end(task->phase, leg).tile;
    uint32_t hops = ts_tdm_hops(&task->network, source, tile);
    uint32_t phits = ts_tdm_packet_phits(task->machine, task->phase, leg.transfer);
    uint32_t packet_words = phits - task->machine->tdm.header_phits;
    if (!self->route) {
        ts_tdm_graph_between(&self->graph, source, tile);
    } else if (check_route(self, source, tile, error)) {
        ts_tdm_graph_along(&self->graph, source, self->route);
    } else {
        return false;
    }
    uint32_t slot =
        TS_MAX((uint32_t)from, (uint32_t)self->free_from[source * TS_PORTS + TS_PORT_LANE]);
    for (*stretch = (ts_stretch){0}; leg.words > 0;) {
        TS_RESERVE(self->arena, &self->letters, (size_t)self->letters.count + hops + 2);
        char *route = &self->letters.items[self->letters.count];
        slot = ts_tdm_find_slot(&self->occupancy, &self->graph, phits, slot, route, hops);
        if (slot == TS_NONE) {
            return TS_FAIL(error, "it would end after the longest slot table, of %s slots",
                           TS_THOUSANDS(TS_TDM_MAX_PERIOD));
        }
        uint64_t wanted = (uint64_t)((leg.words - 1) / packet_words + 1) * phits;
        uint32_t most = (uint32_t)TS_MIN(wanted, TS_TDM_MAX_PERIOD - slot);
        uint32_t packets = ts_tdm_free_run(&self->occupancy, source, route, slot, most) / phits;
        burst sent = {
            .leg = leg, .slot = slot, .slots = packets * phits, .route = self->letters.count};
        sent.leg.words = TS_MIN(leg.words, packets * packet_words);
        uint64_t end = slot + sent.slots - (packets * packet_words - sent.leg.words) +
                       ts_tdm_walk_to_end(&task->network, source, route).delay;
        *stretch = (ts_stretch){stretch->end ? stretch->start : slot, TS_MAX(stretch->end, end)};
        if (self->only_asking) {
            break;
        }
        self->letters.count += hops + 2;
        hold(self, sent, source, tile);
        leg.offset += sent.leg.words;
        leg.words -= sent.leg.words;
        slot += sent.slots;
    }
    return true;
}

static void undo(void *context) {
    placer *self = context;
    for (uint32_t first = self->first_bursts.items[--self->first_bursts.count];
         self->bursts.count > first;) {
        const burst *last = &self->bursts.items[--self->bursts.count];
        int32_t *ports[2];
        find_ports(self, last->leg, ports);
        *ports[0] = last->free_from[0];
        *ports[1] = last->free_from[1];
        ts_tdm_hold(&self->occupancy, self->task->phase->transfers[last->leg.transfer].source,
                    &self->letters.items[last->route], last->slot, last->slots, false);
        self->letters.count = (uint32_t)last->route;
    }
}

static bool place_piece(void *context, const ts_piece *piece, const char *route, int32_t latest,
                        ts_stretch *stretch, ts_error *error) {
    placer *self = context;
    self->route = route;
    self->only_asking = latest < 0;
    *TS_PUSH(self->arena, &self->first_bursts) = self->bursts.count;
    if (!ts_tdm_send_legs(self->task->phase, piece, place_leg, self, stretch, error)) {
        return false;
    }
    if ((int64_t)stretch->start > latest) {
        undo(self);
    }
    return true;
}

static uint32_t packet_words(const ts_job *job, uint32_t transfer) {
    return ts_tdm_packet_words(job->machine, job->phase, transfer);
}

bool ts_tdm_place(ts_arena *arena, const ts_tdm_task *task, const ts_policy *plugin,
                  const ts_given_pieces *list, ts_schedule *schedule, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    placer self = {
        .arena = scratch,
        .task = task,
        .occupancy = ts_tdm_occupancy_new(scratch, &task->network, false),
        .graph = ts_tdm_graph_new(scratch, &task->network),
        .free_from = TS_NEW(scratch, int32_t, (size_t)task->phase->tile_count * TS_PORTS),
    };
    ts_timer timer = {&self, place_piece, undo, self.free_from, packet_words};
    ts_order_request request = {task->machine, task->phase, &task->dependencies, &timer};
    ts_order order;
    bool placed =
        plugin ? ts_order_by_policy(scratch, &request, plugin, &order, error)
        : list ? ts_order_as_listed(scratch, &request, list->pieces, list->count, &order, error)
               : ts_order_as_ready(scratch, &request, &order, error);
    uint32_t count = placed ? self.bursts.count : 0;
    const char *letters = TS_COPY(arena, char, self.letters.items, self.letters.count);
    ts_piece *pieces = TS_NEW_RAW(arena, ts_piece, count);
    for (uint32_t i = 0; i < count; i++) {
        const burst *sent = &self.bursts.items[i];
        pieces[i] = ts_tdm_piece_of(task, sent->leg, sent->slot, &letters[sent->route]);
    }
    ts_arena_free(scratch);
    return placed && ts_tdm_encode(arena, task, pieces, count, schedule, error);
}
