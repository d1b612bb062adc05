// A send or an arrival that clashes with another is left out, so that the rest can be checked for
// further clashes, and drawn.
#include "sched/fabric/ipu21/timed.h"

#include "sched/fabric/ipu21/encode/encoder.h"
#include "sim/base/sort.h"

enum {
    MOST_REBUILT = 1 << 25 // sends and arrivals, in all the agendas that are filled again
};

// A piece at one of its ends.
typedef struct {
    union {
        ts_send send;
        ts_reception arrival;
    };
    uint32_t piece;
    bool at_sender, left_out;
} event;

typedef struct {
    ts_arena *arena, *scratch;
    const ts_machine *machine;
    const ts_form *form;
    const ts_phase *phase;
    const ts_piece *pieces;
    uint32_t count;
    ts_motions motions;
    ts_agenda *agendas;
    uint32_t *first_event; // by side, with one more entry
    event *events;
    TS_VECTOR(ts_keyed) order; // of the side in hand
    TS_VECTOR(ts_clash) clashes;
} timing;

static uint32_t original_transfer(const timing *t, uint32_t piece) {
    return piece == TS_NONE ? TS_NONE
                            : ts_form_stand_in(t->form, t->pieces[piece].transfer, 0).transfer;
}

static void add_clash(timing *t, uint32_t piece, uint32_t other_piece, uint32_t tile, int64_t cycle,
                      const char *cause) {
    *TS_PUSH(t->arena, &t->clashes) = (ts_clash){
        {original_transfer(t, piece), original_transfer(t, other_piece)}, tile, cycle, cause};
}

// Lists the piece's events, unless one of its selections would have to be made before cycle 1.
// `next` is where each side's next event goes.
static void add_events(timing *t, uint32_t p, uint32_t *next) {
    const ts_piece *piece = &t->pieces[p];
    uint32_t sender = ts_piece_source(t->phase, piece);
    uint32_t receivers = ts_piece_receiver_count(t->phase, piece);
    int32_t first_selection = INT32_MAX;
    uint32_t first_tile = TS_NONE;
    for (uint32_t i = 0; i < receivers; i++) {
        ts_reception arrival =
            ts_reception_of(t->machine, sender, piece, ts_piece_destination(t->phase, piece, i));
        arrival.mux += (int32_t)piece->start;
        int32_t selection = arrival.mux - (piece->width == TS_PAIRED);
        if (arrival.selector != TS_NO_SOURCE && selection < first_selection) {
            first_selection = selection;
            first_tile = arrival.tile;
        }
        t->events[next[ts_mux_side(arrival.tile)]++] = (event){.arrival = arrival, .piece = p};
    }
    bool too_early = first_selection < 1;
    ts_send send = ts_send_of(t->machine, t->phase, &t->motions, piece);
    send.start = (int32_t)piece->start;
    t->events[next[ts_lane_side(sender)]++] =
        (event){.send = send, .piece = p, .at_sender = true, .left_out = too_early};
    for (uint32_t i = 0; i < receivers && too_early; i++) {
        uint32_t tile = ts_piece_destination(t->phase, piece, i).tile;
        t->events[next[ts_mux_side(tile)] - 1].left_out = true;
    }
    if (too_early) {
        add_clash(t, p, TS_NONE, first_tile, first_selection,
                  ts_format(t->arena,
                            "a control would fall before cycle 1; the earliest start that works on "
                            "its routes is %d",
                            (int32_t)piece->start + 1 - first_selection));
    }
}

static void list_events(timing *t) {
    uint32_t sides = t->phase->tile_count * TS_SIDES;
    uint32_t *first = TS_NEW(t->scratch, uint32_t, sides + 2);
    for (const ts_piece *piece = t->pieces; piece < t->pieces + t->count; piece++) {
        first[ts_lane_side(ts_piece_source(t->phase, piece)) + 2]++;
        for (uint32_t i = 0; i < ts_piece_receiver_count(t->phase, piece); i++) {
            first[ts_mux_side(ts_piece_destination(t->phase, piece, i).tile) + 2]++;
        }
    }
    for (uint32_t side = 0; side < sides; side++) {
        first[side + 2] += first[side + 1];
    }
    t->events = TS_NEW_RAW(t->scratch, event, first[sides + 1]);
    for (uint32_t p = 0; p < t->count; p++) {
        add_events(t, p, first + 1);
    }
    t->first_event = first;
}

static void order_events(timing *t, uint32_t side) {
    t->order.count = 0;
    for (uint32_t e = t->first_event[side]; e < t->first_event[side + 1]; e++) {
        const event *it = &t->events[e];
        if (!it->left_out) {
            uint32_t cycle = (uint32_t)(it->at_sender ? it->send.start : it->arrival.mux);
            *TS_PUSH(t->scratch, &t->order) = (ts_keyed){cycle, e};
        }
    }
    ts_sort_keyed(t->scratch, t->order.items, t->order.count);
}

// Pieces that differ only in their receivers are one multicast.
static bool same_send(const ts_phase *phase, const ts_piece *a, const ts_piece *b) {
    bool same = a->words == b->words && a->width == b->width;
    for (uint32_t i = 0; i < phase->iterations && same; i++) {
        same = ts_piece_source_address(phase, a, i) == ts_piece_source_address(phase, b, i);
    }
    return same;
}

static const char *both_at_once(timing *t, const char *verb, int64_t earliest) {
    return ts_format(t->arena,
                     "the tile would %s both at once; the earliest start of the second after the "
                     "first is %lld",
                     verb, (long long)earliest);
}

static void fill_lane(timing *t, uint32_t tile) {
    ts_agenda *agenda = &t->agendas[tile];
    agenda->sends.count = 0;
    order_events(t, ts_lane_side(tile));
    const event *last = NULL;
    for (uint32_t i = 0; i < t->order.count; i++) {
        event *it = &t->events[t->order.items[i].index];
        if (!last || ts_send_end(&last->send) <= it->send.start) {
            ts_agendas_send(t->scratch, t->agendas, tile, &it->send);
            last = it;
        } else if (last->send.start == it->send.start &&
                   same_send(t->phase, &t->pieces[last->piece], &t->pieces[it->piece])) {
            agenda->sends.items[agenda->sends.count - 1].sctl |= TS_SCTL_DIRECTIONS;
        } else {
            it->left_out = true;
            add_clash(t, last->piece, it->piece, tile, it->send.start,
                      both_at_once(t, "send", ts_send_end(&last->send)));
        }
    }
}

static void fill_mux(timing *t, uint32_t tile) {
    ts_agenda *agenda = &t->agendas[tile];
    agenda->cues.count = 0;
    agenda->last = (ts_reception){0};
    order_events(t, ts_mux_side(tile));
    for (uint32_t i = 0, last = TS_NONE; i < t->order.count; i++) {
        event *it = &t->events[t->order.items[i].index];
        int32_t overlap = ts_reception_end(&agenda->last) - it->arrival.mux;
        if (overlap > 0) {
            it->left_out = true;
            add_clash(t, last, it->piece, tile, it->arrival.mux,
                      both_at_once(t, "receive", (int64_t)t->pieces[it->piece].start + overlap));
        } else {
            ts_agenda_receive(t->scratch, agenda, &it->arrival);
            last = it->piece;
        }
    }
}

// Whether the event, on its own, starts a send or needs a control at the snag.
static bool takes_part(const event *it, int32_t cycle) {
    if (it->at_sender) {
        int64_t since_start = (int64_t)cycle - it->send.start;
        return since_start == 0 || since_start == 1;
    }
    ts_change change;
    ts_change_for(&(ts_reception){0}, &it->arrival, false, &change);
    for (uint32_t c = 0; c < change.added_count; c++) {
        if (change.added[c].cycle == cycle) {
            return true;
        }
    }
    return false;
}

// Reports the snag, and leaves out the last of the tile's events that take part in it.
static bool leave_out_at(timing *t, uint32_t tile, ts_snag snag) {
    event *first = NULL;
    event *last = NULL;
    const event *end = &t->events[t->first_event[ts_mux_side(tile) + 1]];
    for (event *it = &t->events[t->first_event[ts_lane_side(tile)]]; it < end; it++) {
        if (!it->left_out && takes_part(it, snag.cycle)) {
            first = first ? first : it;
            last = it;
        }
    }
    if (!last) {
        add_clash(t, TS_NONE, TS_NONE, tile, snag.cycle, snag.cause);
        return false;
    }
    add_clash(t, TS_MIN(first->piece, last->piece),
              first == last ? TS_NONE : TS_MAX(first->piece, last->piece), tile, snag.cycle,
              snag.cause);
    last->left_out = true;
    return true;
}

// Once MOST_REBUILT is spent, a tile's first snag is its last, and it is left idle.
static void remove_snags(timing *t, ts_encoder *encoder, uint32_t first_tile) {
    uint64_t rebuilt = 0;
    for (uint32_t tile = first_tile; tile < t->phase->tile_count; tile++) {
        while (ts_encoder_measure(encoder, t->agendas, tile) == 0) {
            rebuilt += t->first_event[ts_mux_side(tile) + 1] - t->first_event[ts_lane_side(tile)];
            if (!leave_out_at(t, tile, encoder->snag) || rebuilt > MOST_REBUILT) {
                t->agendas[tile] = (ts_agenda){0};
                break;
            }
            fill_lane(t, tile);
            fill_mux(t, tile);
        }
    }
}

void ts_encode_timed(ts_arena *arena, const ts_machine *machine, const ts_form *form,
                     const ts_given_pieces *given, ts_schedule *schedule) {
    ts_arena *scratch = ts_arena_child(arena);
    const ts_phase *phase = &form->phase;
    timing t = {
        .arena = arena,
        .scratch = scratch,
        .machine = machine,
        .form = form,
        .phase = phase,
        .pieces = given->pieces,
        .count = given->count,
        .motions = ts_motions_find(scratch, form),
        .agendas = ts_agendas_new(scratch, machine, phase, given->proven),
    };
    list_events(&t);
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        fill_lane(&t, tile);
        fill_mux(&t, tile);
    }
    *schedule = (ts_schedule){0};
    ts_encoder encoder = {.scratch = scratch, .phase = phase, .motions = &t.motions};
    uint32_t stuck = ts_encoder_rows(&encoder, arena, t.agendas, &schedule->rows);
    if (stuck != TS_NONE) {
        remove_snags(&t, &encoder, stuck);
        ts_encoder_rows(&encoder, arena, t.agendas, &schedule->rows);
    }
    if (t.clashes.count) {
        schedule->clash = t.clashes.items;
        schedule->further_clashes = t.clashes.count - 1;
    } else {
        schedule->cycles = (uint32_t)ts_agendas_cycles(t.agendas, phase->tile_count);
    }
    ts_arena_free(scratch);
}
