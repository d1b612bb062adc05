#include "sched/fabric/ipu21/place/placer.h"

#include "sim/base/limits.h"

// The piece in hand. Its send and the placer's arrivals are timed from its start.
typedef struct {
    ts_piece piece;
    uint32_t sender, receiver_count;
    ts_send send;
    const ts_reception *loopback;
    bool depends;
    int32_t switch_start; // of the base switch that it needs, or -1
} candidate;

const ts_elements *ts_shared_elements(ts_arena *arena, const ts_machine *machine,
                                      const ts_phase *phase) {
    ts_elements *read = TS_NEW(arena, ts_elements, phase->tile_count);
    ts_elements *shared = TS_NEW(arena, ts_elements, phase->tile_count);
    for (uint32_t t = 0; t < phase->transfer_count; t++) {
        const ts_transfer *transfer = &phase->transfers[t];
        read[transfer->source] |= ts_source_elements(machine, phase, transfer);
        const ts_destination *to = ts_destinations(phase, transfer);
        for (uint32_t i = 0; i < transfer->destination_count; i++) {
            shared[to[i].tile] |=
                ts_element_set(machine, to[i].address, transfer->words * TS_WORD_BYTES);
        }
    }
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        shared[tile] &= read[tile];
    }
    return shared;
}

static void find_elements(ts_placer *placer) {
    const ts_machine *machine = placer->base.job.machine;
    const ts_phase *phase = placer->base.job.phase;
    const ts_elements *shared = ts_shared_elements(placer->arena, machine, phase);
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        placer->guards[tile].shared_elements = shared[tile];
    }
    for (uint32_t t = 0; t < phase->transfer_count && phase->iterations > 1; t++) {
        placer->moving_elements[t] = ts_source_elements(machine, phase, &phase->transfers[t]);
    }
}

ts_placer *ts_placer_new(ts_arena *arena, const ts_machine *machine, const ts_form *form,
                         bool proven) {
    const ts_phase *phase = &form->phase;
    ts_placer *placer = TS_NEW(arena, ts_placer, 1);
    placer->form = form;
    placer->proven = proven;
    placer->arena = arena;
    placer->dependencies = ts_dependencies_find(arena, machine, phase);
    placer->motions = ts_motions_find(arena, form);
    placer->progress = ts_progress_new(arena, phase, &placer->dependencies);
    placer->moving_elements =
        TS_NEW_RAW(arena, ts_elements, phase->iterations > 1 ? phase->transfer_count : 0);
    placer->agendas = ts_agendas_new(arena, machine, phase, proven);
    placer->guards = TS_NEW(arena, ts_guards, phase->tile_count);
    placer->free_from = TS_NEW_RAW(arena, int32_t, phase->tile_count * TS_PORTS);
    placer->arrivals = TS_NEW_RAW(arena, ts_reception, phase->tile_count);
    TS_RESERVE(arena, &placer->pieces, phase->transfer_count);
    placer->base.job = (ts_job){
        .machine = machine,
        .phase = phase,
        .dependencies = &placer->dependencies,
        .ready = placer->progress.ready,
        .free_from = placer->free_from,
    };
    find_elements(placer);
    return placer;
}

void ts_placer_clear_side(ts_placer *placer, uint32_t side) {
    uint32_t tile = side / TS_SIDES;
    ts_agenda *agenda = &placer->agendas[tile];
    ts_guards *guards = &placer->guards[tile];
    int32_t *free_from = &placer->free_from[tile * TS_PORTS];
    if (ts_is_lane_side(side)) {
        agenda->sends.count = guards->switches.count = guards->reads.count = 0;
        agenda->lane_end = free_from[TS_PORT_LANE] = 0;
    } else {
        agenda->cues.count = guards->writes.count = 0;
        agenda->last = (ts_reception){0};
        // No control can fall before cycle 1, and a pair mux selects a cycle ahead.
        free_from[TS_PORT_ORDINARY] = 1;
        free_from[TS_PORT_PAIRED_1] = free_from[TS_PORT_PAIRED_2] = 2;
    }
}

void ts_placer_clear(ts_placer *placer) {
    for (uint32_t side = 0; side < placer->base.job.phase->tile_count * TS_SIDES; side++) {
        ts_placer_clear_side(placer, side);
    }
    ts_progress_clear(&placer->progress);
    placer->base.job.ready_count = placer->progress.ready_count;
    placer->pieces.count = placer->undo.count = 0;
    placer->first_mark = TS_NONE;
    placer->base.failed = false;
}

// Whether so many items would bring two of a piece's own controls into one cycle, or its release
// too close to the start of its own send, wherever it is placed.
static bool clashes_with_itself(const ts_placer *placer, const candidate *c, uint32_t items) {
    bool paired = c->piece.width == TS_PAIRED;
    if (c->loopback) {
        int32_t release = c->loopback->mux - paired + (int32_t)items;
        if (release >= 0 && release <= 2) {
            return true;
        }
    }
    for (uint32_t i = 0; paired && i < c->receiver_count; i++) {
        uint32_t delay = placer->arrivals[i].write_delay;
        if (items == 2 || items == delay - 1 || items == delay + 1) {
            return true;
        }
    }
    return false;
}

static void shorten_to_encode(ts_placer *placer, candidate *c) {
    uint32_t most = TS_LONGEST_PROVEN_SEND / ts_item_words(c->piece.width);
    uint32_t items = placer->proven ? TS_MIN(c->send.items, most) : c->send.items;
    while (clashes_with_itself(placer, c, items)) {
        items--;
    }
    if (items < c->send.items) {
        c->send.items = items;
        c->piece.words = items * ts_item_words(c->piece.width);
        for (uint32_t i = 0; i < c->receiver_count; i++) {
            placer->arrivals[i].items = items;
        }
    }
}

// At the barrier, the base is the moving one.
static bool needs_switch(const ts_placer *placer, uint32_t tile, const ts_send *send) {
    if (!placer->motions.bases[tile].addresses) {
        return false;
    }
    const ts_agenda *agenda = &placer->agendas[tile];
    uint32_t count = agenda->sends.count;
    bool riding = count == 0 || agenda->sends.items[count - 1].motion == TS_RIDING;
    return riding != (send->motion == TS_RIDING);
}

// Returns the first start that the ports and the base allow.
static int32_t take_in_hand(ts_placer *placer, const ts_piece *piece, candidate *c) {
    const ts_machine *machine = placer->base.job.machine;
    const ts_phase *phase = placer->base.job.phase;
    uint32_t sender = phase->transfers[piece->transfer].source;
    *c = (candidate){
        .piece = *piece,
        .sender = sender,
        .receiver_count = ts_piece_receiver_count(phase, piece),
        .send = ts_send_of(machine, phase, &placer->motions, piece),
        .depends = placer->dependencies.longest_chain > 1 &&
                   placer->dependencies.depth[piece->transfer] > 0,
        .switch_start = -1,
    };
    const int32_t *free_from = placer->free_from;
    int32_t start = TS_MAX((int32_t)piece->start, free_from[sender * TS_PORTS + TS_PORT_LANE]);
    start = TS_MAX(start, ts_earliest_start(phase, piece->transfer));
    if (piece->width == TS_PAIRED) {
        start = TS_MAX(start, free_from[ts_partner(sender) * TS_PORTS + TS_PORT_LANE]);
    }
    for (uint32_t i = 0; i < c->receiver_count; i++) {
        ts_reception *arrival = &placer->arrivals[i];
        *arrival = ts_reception_of(machine, sender, piece, ts_piece_destination(phase, piece, i));
        start = TS_MAX(start, free_from[arrival->tile * TS_PORTS + arrival->format] - arrival->mux);
        c->loopback = arrival->tile == sender ? arrival : c->loopback;
    }
    if (c->loopback || piece->width == TS_PAIRED || placer->proven) {
        shorten_to_encode(placer, c);
    }
    if (needs_switch(placer, sender, &c->send)) {
        c->switch_start = ts_room_to_switch(&placer->agendas[sender]);
        // A loopback selects before it sends, and that must not fall into the switch.
        int32_t length =
            c->loopback ? TS_SWITCH_CLEARANCE + 2 - c->loopback->mux : TS_CYCLES_BASE_ZERO;
        start = TS_MAX(start, c->switch_start + length);
    }
    return start;
}

// Sharing an element item by item is not proven to work.
static ts_element_pass held_if_proven(const ts_placer *placer, ts_element_pass pass) {
    if (placer->proven && !pass.held) {
        pass.held =
            ts_element_set(placer->base.job.machine, pass.address, pass.items * pass.item_bytes);
    }
    return pass;
}

static ts_element_pass read_of(const ts_placer *placer, const ts_send *send) {
    ts_element_pass read = {
        .start = send->start,
        .items = send->items,
        .item_bytes = ts_item_bytes(ts_send_width(send)),
        .address = send->address,
        .held = send->motion == TS_FIXED ? 0 : placer->moving_elements[send->transfer],
    };
    return held_if_proven(placer, read);
}

static ts_element_pass write_of(const ts_placer *placer, const ts_reception *arrival) {
    ts_element_pass write = {
        .start = arrival->mux + arrival->write_delay,
        .items = arrival->items,
        .item_bytes = ts_arrival_item_bytes(arrival),
        .address = arrival->address,
        .guard = (int32_t)placer->base.job.machine->ipu21.write_guard,
    };
    return held_if_proven(placer, write);
}

// These two say by how much a start must at least be put off.
static int32_t sender_delay(const ts_placer *placer, const candidate *c, int32_t start) {
    const ts_guards *guards = &placer->guards[c->sender];
    ts_send send = c->send;
    send.start = start;
    if (guards->writes.count) {
        ts_element_pass read = read_of(placer, &send);
        int32_t delay = ts_element_pass_delay(placer->base.job.machine, guards->shared_elements,
                                              &guards->writes, &read, c->depends);
        if (delay) {
            return delay;
        }
    }
    return !ts_room_to_send(&placer->agendas[c->sender], &send);
}

static int32_t receiver_delay(const ts_placer *placer, const candidate *c, ts_reception arrival,
                              int32_t start) {
    const ts_guards *guards = &placer->guards[arrival.tile];
    arrival.mux += start;
    if (guards->reads.count) {
        ts_element_pass write = write_of(placer, &arrival);
        int32_t delay = ts_element_pass_delay(placer->base.job.machine, guards->shared_elements,
                                              &guards->reads, &write, c->depends);
        if (delay) {
            return delay;
        }
    }
    return !ts_room_to_receive(&placer->agendas[arrival.tile], &guards->switches, &arrival);
}

// Asks the receivers and the sender in turn, until all of them agree.
static int32_t first_legal_start(const ts_placer *placer, const candidate *c, int32_t start) {
    uint32_t parties = c->receiver_count + 1;
    for (uint32_t agreed = 0, turn = 0; agreed < parties;) {
        int32_t delay = turn == 0 ? sender_delay(placer, c, start)
                                  : receiver_delay(placer, c, placer->arrivals[turn - 1], start);
        if (delay) {
            start += delay;
            agreed = 0;
        } else {
            agreed++;
            turn = turn + 1 == parties ? 0 : turn + 1;
        }
    }
    return start;
}

static void remember_piece(ts_placer *placer, const candidate *c) {
    ts_placer_remember(placer, c->sender, false);
    if (c->piece.width == TS_PAIRED) {
        ts_placer_remember(placer, ts_partner(c->sender), false);
    }
    for (uint32_t i = 0; i < c->receiver_count; i++) {
        ts_placer_remember(placer, placer->arrivals[i].tile, true);
    }
}

static void add_send(ts_placer *placer, const candidate *c, int32_t start) {
    ts_guards *guards = &placer->guards[c->sender];
    ts_send send = c->send;
    send.start = start;
    ts_agendas_send(placer->arena, placer->agendas, c->sender, &send);
    if (c->switch_start >= 0) {
        *TS_PUSH(placer->arena, &guards->switches) = c->switch_start;
    }
    if (guards->shared_elements) {
        ts_element_pass read = read_of(placer, &send);
        ts_element_pass_record(placer->arena, placer->base.job.machine, guards->shared_elements,
                               &guards->reads, &read);
    }
    placer->free_from[c->sender * TS_PORTS + TS_PORT_LANE] = ts_send_end(&send);
    if (c->piece.width == TS_PAIRED) {
        placer->free_from[ts_partner(c->sender) * TS_PORTS + TS_PORT_LANE] = ts_send_end(&send);
    }
}

// The format comes on two cycles before its first write, and ordinary words must have drained by
// then. After paired items, the later tile may not touch its muxes while they are on their way;
// for the other direction, it is the one that would have to select.
static void occupy_mux(int32_t *free_from, const ts_reception *arrival) {
    int32_t end = ts_reception_end(arrival);
    if (arrival->format == 0) {
        free_from[TS_PORT_PAIRED_1] = free_from[TS_PORT_PAIRED_2] = end + 2;
    } else {
        int32_t turned_round = end + arrival->write_delay - 2;
        free_from[TS_PORT_ORDINARY] = arrival->selector == TS_NO_SOURCE ? turned_round : end;
        free_from[TS_PORT_PAIRED_1] = free_from[TS_PORT_PAIRED_2] = turned_round + 1;
    }
    free_from[arrival->format] = end;
}

static void add_arrival(ts_placer *placer, ts_reception arrival, int32_t start) {
    ts_guards *guards = &placer->guards[arrival.tile];
    arrival.mux += start;
    ts_agenda_receive(placer->arena, &placer->agendas[arrival.tile], &arrival);
    if (guards->shared_elements) {
        ts_element_pass write = write_of(placer, &arrival);
        ts_element_pass_record(placer->arena, placer->base.job.machine, guards->shared_elements,
                               &guards->writes, &write);
    }
    occupy_mux(&placer->free_from[arrival.tile * TS_PORTS], &arrival);
}

static void commit(ts_placer *placer, candidate *c, int32_t start) {
    if (placer->first_mark != TS_NONE) {
        remember_piece(placer, c);
    }
    add_send(placer, c, start);
    for (uint32_t i = 0; i < c->receiver_count; i++) {
        add_arrival(placer, placer->arrivals[i], start);
    }
    c->piece.start = (uint32_t)start;
    *TS_PUSH(placer->arena, &placer->pieces) = c->piece;
    if (placer->tracks_progress) {
        ts_progress_add(&placer->progress, &c->piece);
        placer->base.job.ready_count = placer->progress.ready_count;
    }
}

int32_t ts_placer_place(ts_placer *placer, const ts_piece *piece, int32_t latest) {
    int32_t first_start = -1;
    for (ts_piece rest = *piece; rest.words > 0 && !placer->base.failed;) {
        candidate c;
        int32_t start = first_legal_start(placer, &c, take_in_hand(placer, &rest, &c));
        if (first_start < 0 && start > latest) {
            return start;
        }
        if (start > TS_MAX_CYCLES - (int32_t)c.send.items - TS_LONGEST_TAIL) {
            placer->base.failed = true;
            ts_error_set(&placer->base.error, "the schedule would pass the limit of %d cycles",
                         TS_MAX_CYCLES);
            break;
        }
        commit(placer, &c, start);
        first_start = first_start < 0 ? start : first_start;
        rest.offset += c.piece.words;
        rest.words -= c.piece.words;
    }
    return placer->base.failed ? -1 : first_start;
}
