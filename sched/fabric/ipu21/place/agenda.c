#include "sched/fabric/ipu21/place/agenda.h"

#include <assert.h>

enum {
    CUES_PER_ARRIVAL = 3,
    MOST_CUES_PER_ARRIVAL = 5,
};

// One receiver, or one pair, needs one direction. A multicast goes both ways, as on the chip.
static uint32_t directions_of(const ts_machine *machine, const ts_phase *phase,
                              const ts_piece *piece) {
    uint32_t sender = phase->transfers[piece->transfer].source;
    uint32_t receiver = ts_piece_destination(phase, piece, 0).tile;
    bool loops_back = piece->width == TS_PAIRED && receiver / 2 == sender / 2;
    if (ts_piece_receiver_count(phase, piece) > ts_item_words(piece->width) || loops_back) {
        return TS_SCTL_DIRECTIONS;
    }
    return ts_route_between(machine, sender, receiver).direction;
}

ts_send ts_send_of(const ts_machine *machine, const ts_phase *phase, const ts_motions *motions,
                   const ts_piece *piece) {
    uint32_t width = piece->width == TS_PAIRED ? TS_SCTL_PAIRED : 0;
    return (ts_send){
        .items = ts_piece_items(piece),
        .address =
            ts_address_from_base(motions, phase, piece->transfer) + piece->offset * TS_WORD_BYTES,
        .transfer = piece->transfer,
        .sctl = (uint8_t)(directions_of(machine, phase, piece) | width),
        .motion = motions->of_transfer[piece->transfer],
    };
}

ts_agenda *ts_agendas_new(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                          bool proven) {
    uint32_t sends[TS_MAX_TILES] = {0};
    uint32_t arrivals[TS_MAX_TILES] = {0};
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        sends[phase->transfers[t].source]++;
    }
    for (uint32_t i = 0; i < phase->destination_count; i++) {
        arrivals[phase->destinations[i].tile]++;
    }
    ts_agenda *agendas = TS_NEW(arena, ts_agenda, phase->tile_count);
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        agendas[tile].write_guard = (uint16_t)machine->ipu21.write_guard;
        agendas[tile].proven = proven;
        size_t cues = (size_t)arrivals[tile] * CUES_PER_ARRIVAL;
        TS_RESERVE(arena, &agendas[tile].sends, sends[tile]);
        TS_RESERVE(arena, &agendas[tile].cues, cues ? cues + MOST_CUES_PER_ARRIVAL : 0);
    }
    return agendas;
}

static void last_until(ts_agenda *agenda, int32_t cycles) {
    agenda->lane_end = TS_MAX(agenda->lane_end, cycles);
}

void ts_agendas_send(ts_arena *arena, ts_agenda *agendas, uint32_t tile, const ts_send *send) {
    ts_agenda *agenda = &agendas[tile];
    if (ts_send_joins(agenda, send)) {
        ts_send *last = &agenda->sends.items[agenda->sends.count - 1];
        last->items += send->items;
        last->sctl |= send->sctl;
    } else {
        *TS_PUSH(arena, &agenda->sends) = *send;
    }
    last_until(agenda, TS_MAX(ts_send_end(send), TS_MIN_SENDING_ROW));
    if (ts_send_width(send) == TS_PAIRED) {
        last_until(&agendas[ts_partner(tile)], ts_send_end(send));
    }
}

static void insert_cue(ts_agenda *agenda, ts_cue cue) {
    ts_cue *cues = agenda->cues.items;
    uint32_t at = agenda->cues.count++;
    for (; at > 0 && cues[at - 1].cycle > cue.cycle; at--) {
        cues[at] = cues[at - 1];
    }
    cues[at] = cue;
}

static void remove_cue(ts_agenda *agenda, ts_cue cue) {
    ts_cue *cues = agenda->cues.items;
    uint32_t at = --agenda->cues.count;
    for (ts_cue moved = cues[at]; moved.cycle != cue.cycle || moved.kind != cue.kind;) {
        assert(at > 0);
        ts_cue earlier = cues[--at];
        cues[at] = moved;
        moved = earlier;
    }
}

void ts_agenda_receive(ts_arena *arena, ts_agenda *agenda, const ts_reception *arrival) {
    ts_change change;
    ts_change_for(&agenda->last, arrival, agenda->proven, &change);
    TS_RESERVE(arena, &agenda->cues, (size_t)agenda->cues.count + MOST_CUES_PER_ARRIVAL);
    for (uint32_t i = 0; i < change.dropped_count; i++) {
        remove_cue(agenda, change.dropped[i]);
    }
    for (uint32_t i = 0; i < change.added_count; i++) {
        insert_cue(agenda, change.added[i]);
    }
    agenda->last = *arrival;
}

void ts_agenda_unreceive(ts_agenda *agenda, const ts_reception *earlier) {
    ts_change change;
    ts_change_for(earlier, &agenda->last, agenda->proven, &change);
    for (uint32_t i = 0; i < change.added_count; i++) {
        remove_cue(agenda, change.added[i]);
    }
    for (uint32_t i = 0; i < change.dropped_count; i++) {
        insert_cue(agenda, change.dropped[i]);
    }
    agenda->last = *earlier;
}

int32_t ts_agendas_cycles(const ts_agenda *agendas, uint32_t tile_count) {
    int32_t cycles = 0;
    for (uint32_t tile = 0; tile < tile_count; tile++) {
        cycles = TS_MAX(cycles, ts_agenda_cycles(&agendas[tile]));
    }
    return cycles;
}
