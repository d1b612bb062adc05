// Rows for times that are given. Nothing is moved, and no rule is checked but that an encoding
// exists: the rest is the simulator's to find.
#include "sched/fabric/ipu21/encode/encoder.h"
#include "sched/fabric/ipu21/scheduler.h"
#include "sim/base/limits.h"
#include "sim/base/sort.h"

typedef struct {
    ts_arena *scratch;
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_piece *pieces;
    uint32_t count;
    ts_motions motions;
    ts_agenda *agendas;
    ts_clash clash;
} timing;

static uint32_t sender_of(const timing *t, const ts_piece *piece) {
    return t->phase->transfers[piece->transfer].source;
}

static ts_reception arrival_at(const timing *t, const ts_piece *piece, uint32_t receiver) {
    ts_reception arrival = ts_reception_of(t->machine, sender_of(t, piece), piece,
                                           ts_piece_destination(t->phase, piece, receiver));
    arrival.mux += (int32_t)piece->start;
    return arrival;
}

// Pieces that differ only in their receivers are one multicast.
static bool same_send(const ts_piece *a, const ts_piece *b) {
    return a->transfer == b->transfer && a->start == b->start && a->offset == b->offset &&
           a->words == b->words && a->width == b->width;
}

static bool add_sends(timing *t) {
    ts_keyed *order = TS_NEW_RAW(t->scratch, ts_keyed, t->count);
    for (uint32_t p = 0; p < t->count; p++) {
        order[p] = (ts_keyed){t->pieces[p].start, p};
    }
    ts_sort_keyed(t->scratch, order, t->count);
    const ts_piece *last[TS_MAX_TILES] = {0};
    for (uint32_t i = 0; i < t->count; i++) {
        const ts_piece *piece = &t->pieces[order[i].index];
        uint32_t tile = sender_of(t, piece);
        ts_send send = ts_send_of(t->machine, t->phase, &t->motions, piece);
        send.start = (int32_t)piece->start;
        if (last[tile] && same_send(last[tile], piece)) {
            t->agendas[tile].sends.items[t->agendas[tile].sends.count - 1].sctl |=
                TS_SCTL_DIRECTIONS;
            continue;
        }
        if (last[tile] && last[tile]->start + ts_piece_items(last[tile]) > piece->start) {
            t->clash = (ts_clash){{last[tile]->transfer, piece->transfer},
                                  tile,
                                  piece->start,
                                  "the tile would send both at once"};
            return false;
        }
        last[tile] = piece;
        ts_agendas_send(t->scratch, t->agendas, tile, &send);
    }
    return true;
}

typedef struct {
    ts_reception arrival;
    uint32_t transfer;
} delivery;

static bool add_arrivals(timing *t) {
    TS_VECTOR(delivery) deliveries = {0};
    TS_VECTOR(ts_keyed) order = {0};
    for (const ts_piece *piece = t->pieces; piece < t->pieces + t->count; piece++) {
        for (uint32_t i = 0; i < ts_piece_receiver_count(t->phase, piece); i++) {
            ts_reception arrival = arrival_at(t, piece, i);
            *TS_PUSH(t->scratch, &order) = (ts_keyed){
                (uint64_t)arrival.mux + arrival.write_delay + TS_LONGEST_TAIL, deliveries.count};
            *TS_PUSH(t->scratch, &deliveries) = (delivery){arrival, piece->transfer};
        }
    }
    ts_sort_keyed(t->scratch, order.items, order.count);
    uint32_t last_transfer[TS_MAX_TILES] = {0};
    for (uint32_t i = 0; i < order.count; i++) {
        const delivery *next = &deliveries.items[order.items[i].index];
        uint32_t tile = next->arrival.tile;
        ts_agenda *agenda = &t->agendas[tile];
        if (agenda->last.items && ts_reception_end(&agenda->last) > next->arrival.mux) {
            t->clash = (ts_clash){{last_transfer[tile], next->transfer},
                                  tile,
                                  next->arrival.mux,
                                  "the tile would receive both at once"};
            return false;
        }
        last_transfer[tile] = next->transfer;
        ts_agenda_receive(t->scratch, agenda, &next->arrival);
    }
    return true;
}

// Whether the piece, on its own, starts a send or needs a control at the clash.
static bool takes_part(const timing *t, const ts_piece *piece) {
    int64_t since_start = t->clash.cycle - piece->start;
    if (sender_of(t, piece) == t->clash.tile && (since_start == 0 || since_start == 1)) {
        return true;
    }
    for (uint32_t i = 0; i < ts_piece_receiver_count(t->phase, piece); i++) {
        if (ts_piece_destination(t->phase, piece, i).tile != t->clash.tile) {
            continue;
        }
        ts_reception arrival = arrival_at(t, piece, i);
        ts_change change;
        ts_change_for(&(ts_reception){0}, &arrival, &change);
        for (uint32_t c = 0; c < change.added_count; c++) {
            if (change.added[c].cycle == t->clash.cycle) {
                return true;
            }
        }
    }
    return false;
}

static bool encode(timing *t, ts_arena *arena, ts_rows *rows) {
    ts_encoder encoder = {.scratch = t->scratch, .phase = t->phase, .motions = &t->motions};
    uint32_t tile = ts_encoder_rows(&encoder, arena, t->agendas, rows);
    if (tile == TS_NONE) {
        return true;
    }
    t->clash = (ts_clash){{TS_NONE, TS_NONE}, tile, encoder.snag.cycle, encoder.snag.cause};
    uint32_t *named = t->clash.transfers;
    for (uint32_t p = 0; p < t->count && named[1] == TS_NONE; p++) {
        if (t->pieces[p].transfer != named[0] && takes_part(t, &t->pieces[p])) {
            named[named[0] != TS_NONE] = t->pieces[p].transfer;
        }
    }
    return false;
}

static bool check_piece(const ts_phase *phase, const ts_piece *piece, ts_error *error) {
    if (!ts_piece_check(phase, piece, error)) {
        return false;
    }
    if (piece->start + ts_piece_items(piece) > TS_MAX_CYCLES - TS_LONGEST_TAIL) {
        return TS_FAIL(error, "transfer %u: from start %u it would pass the limit of %d cycles",
                       piece->transfer, piece->start, TS_MAX_CYCLES);
    }
    return true;
}

bool ts_ipu21_timed(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                    ts_error *error) {
    for (uint32_t p = 0; p < count; p++) {
        if (!check_piece(phase, &pieces[p], error)) {
            return false;
        }
    }
    ts_arena *scratch = ts_arena_child(arena);
    timing t = {
        .scratch = scratch,
        .machine = machine,
        .phase = phase,
        .pieces = pieces,
        .count = count,
        .motions = ts_motions_find(scratch, phase),
        .agendas = ts_agendas_new(scratch, phase),
    };
    *schedule = (ts_schedule){.piece_count = count, .pieces = pieces};
    if (add_sends(&t) && add_arrivals(&t) && encode(&t, arena, &schedule->rows)) {
        schedule->cycles = (uint32_t)ts_agendas_cycles(t.agendas, phase->tile_count);
    } else {
        schedule->rows = (ts_rows){0};
        schedule->clash = TS_COPY(arena, ts_clash, &t.clash, 1);
    }
    ts_arena_free(scratch);
    return true;
}
