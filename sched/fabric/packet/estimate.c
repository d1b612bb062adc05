// A rough length for an order, by which `best` chooses without simulating. Each tile sends one
// packet after another, and a packet takes all of its route at once, when all of that is free.
#include "isa/packet/routing.h"
#include "sched/fabric/packet/parts.h"
#include "sim/base/sort.h"

enum {
    MOST_STEPS = 1 << 18 // a longer phase is estimated in longer packets
};

typedef struct {
    uint32_t next, end;      // its pieces, in `order`
    uint32_t receiver, sent; // how far it is with the next one
    uint64_t cycle;
} sender;

typedef struct {
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_piece *pieces;
    ts_keyed *order; // of the pieces, by source
    uint32_t step_words;
    uint64_t *free_from; // by router and output
    ts_indices outputs;  // of the route at hand
} estimator;

static void find_outputs(estimator *self, ts_arena *arena, const ts_piece *piece,
                         uint32_t receiver) {
    const ts_machine *machine = self->machine;
    ts_journey journey = {.source = ts_piece_source(self->phase, piece),
                          .destination = ts_piece_destination(self->phase, piece, receiver).tile,
                          .positive = {receiver % 2, piece->transfer % 2},
                          .plane = ts_plane_of(machine, self->phase, piece->transfer)};
    ts_packet_route route;
    ts_route_packet(machine, &journey, &route);
    self->outputs.count = 0;
    uint32_t tile = journey.source;
    for (const ts_leg *leg = route.legs; self->outputs.count <= route.links; leg++) {
        for (uint32_t hop = 0; hop < leg->hops; hop++) {
            *TS_PUSH(arena, &self->outputs) =
                (journey.plane * machine->tile_count + tile) * TS_ROUTER_PORTS + leg->port;
            tile = ts_tile_beyond(&machine->grid, tile, leg->port);
        }
    }
}

// An output is booked for the flits that it carries, and not for the time that they wait elsewhere.
static void send_packet(estimator *self, ts_arena *arena, sender *from) {
    const ts_piece *piece = &self->pieces[self->order[from->next].index];
    uint32_t words = TS_MIN(piece->words - from->sent, self->step_words);
    uint32_t flit_words = ts_flit_words(&self->machine->packet);
    uint32_t flits = (words + flit_words - 1) / flit_words;
    uint64_t ready = TS_MAX(from->cycle, piece->start);
    find_outputs(self, arena, piece, from->receiver);
    for (uint32_t i = 0; i < self->outputs.count; i++) {
        uint64_t *free_from = &self->free_from[self->outputs.items[i]];
        *free_from = TS_MAX(*free_from, ready) + flits;
        from->cycle = TS_MAX(from->cycle, *free_from);
    }
    if ((from->sent += words) == piece->words) {
        from->sent = 0;
        from->receiver = (from->receiver + 1) % ts_piece_receiver_count(self->phase, piece);
        from->next += from->receiver == 0;
    }
}

// The senders go in rounds, each of which takes them to a common time.
uint64_t ts_estimate_order(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_piece_list *pieces) {
    ts_arena *scratch = ts_arena_child(arena);
    uint32_t flit_words = ts_flit_words(&machine->packet);
    uint64_t longer = ts_phase_words(phase) / phase->iterations / MOST_STEPS;
    estimator self = {
        .machine = machine,
        .phase = phase,
        .pieces = pieces->items,
        .order = TS_NEW_RAW(scratch, ts_keyed, pieces->count),
        .step_words = (uint32_t)TS_MAX(machine->packet.packet_flits * flit_words, longer),
        .free_from = TS_NEW(scratch, uint64_t, 2 * machine->tile_count * TS_ROUTER_PORTS),
    };
    for (uint32_t i = 0; i < pieces->count; i++) {
        uint32_t plane = ts_plane_of(machine, phase, pieces->items[i].transfer);
        self.order[i] = (ts_keyed){2 * ts_piece_source(phase, &pieces->items[i]) + plane, i};
    }
    ts_sort_keyed(scratch, self.order, pieces->count);
    TS_VECTOR(sender) busy = {0};
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (i == 0 || self.order[i].key != self.order[i - 1].key) {
            *TS_PUSH(scratch, &busy) = (sender){.next = i};
        }
        busy.items[busy.count - 1].end = i + 1;
    }
    uint64_t length = 0;
    for (uint64_t now = 0; busy.count > 0;) {
        uint64_t soonest = UINT64_MAX;
        uint32_t kept = 0;
        for (sender *from = busy.items; from < busy.items + busy.count; from++) {
            if (from->cycle <= now) {
                send_packet(&self, scratch, from);
            }
            length = TS_MAX(length, from->cycle);
            if (from->next < from->end) {
                from->cycle =
                    TS_MAX(from->cycle, pieces->items[self.order[from->next].index].start);
                soonest = TS_MIN(soonest, from->cycle);
                busy.items[kept++] = *from;
            }
        }
        busy.count = kept;
        now = soonest + self.step_words / flit_words / 2;
    }
    ts_arena_free(scratch);
    return length;
}
