// What one tile must do and when: its sends and its controls. The placer fills agendas, and the
// encoder turns each into a row.
#ifndef TS_SCHED_FABRIC_IPU21_PLACE_AGENDA_H
#define TS_SCHED_FABRIC_IPU21_PLACE_AGENDA_H

#include "isa/ipu21/instruction.h"
#include "sched/fabric/ipu21/place/motion.h"
#include "sched/piece.h"
#include "sim/base/search.h"
#include "sim/base/vector.h"

enum {
    // No row lasts longer than this after the last send.
    TS_LONGEST_TAIL = 256 + TS_MAX_EXTRA_LATENCY + TS_MAX_WRITE_GUARD,
    TS_LONGEST_PROVEN_SEND = 4148, // words
};

// A tile has two sides, which work at once: its lane and its mux.
enum {
    TS_SIDES = 2
};

static inline uint32_t ts_lane_side(uint32_t tile) {
    return tile * TS_SIDES;
}

static inline uint32_t ts_mux_side(uint32_t tile) {
    return tile * TS_SIDES + 1;
}

static inline bool ts_is_lane_side(uint32_t side) {
    return side % TS_SIDES == 0;
}

// A control and its cycle.
typedef struct {
    int32_t cycle;
    uint32_t value : 24;
    uint32_t kind : 2;   // a ts_control_kind
    uint32_t paired : 1; // it cannot share its cycle
} ts_cue;

// One unbroken stream, which may carry several pieces.
typedef struct {
    int32_t start;
    uint32_t items;
    uint32_t address;  // see ts_address_from_base
    uint32_t transfer; // of its first piece
    uint8_t sctl;
    uint8_t motion; // a ts_source_motion
} ts_send;

// A piece as one of its receivers sees it.
typedef struct {
    // At either width, its first item is written D cycles after this one. An ordinary source is
    // selected in this cycle, and a paired one in the cycle before.
    int32_t mux;
    uint32_t items;
    uint32_t address;
    uint16_t tile;
    uint16_t selector; // the value for the mux, or TS_NO_SOURCE on the later tile of a pair
    uint16_t write_delay;
    uint8_t format;
} ts_reception;

typedef struct {
    TS_VECTOR(ts_cue) cues; // by cycle
    TS_VECTOR(ts_send) sends;
    ts_reception last; // no items if there is none
    int32_t lane_end;  // until when its lane keeps the row going
    uint16_t write_guard;
    bool proven; // no sends join, and each arrival has a selection and, if paired, a pointer
} ts_agenda;

// What an arrival does to the cues. It drops those that closed the last one, if it follows at once.
typedef struct {
    uint32_t added_count, dropped_count;
    ts_cue added[5], dropped[2];
} ts_change;

// The first cycle in which a traffic list lets a transfer start.
static inline int32_t ts_earliest_start(const ts_phase *phase, uint32_t transfer) {
    return phase->earliest ? (int32_t)phase->earliest[transfer] : 0;
}

// The piece's send and arrivals, as if it started in cycle 0.
ts_send ts_send_of(const ts_machine *machine, const ts_phase *phase, const ts_motions *motions,
                   const ts_piece *piece);

static inline ts_reception ts_reception_of(const ts_machine *machine, uint32_t sender,
                                           const ts_piece *piece, ts_destination to) {
    ts_route route = ts_route_between(machine, sender, to.tile);
    ts_reception arrival = {
        .mux = route.mux_delay,
        .items = ts_piece_items(piece),
        .address = to.address,
        .tile = (uint16_t)to.tile,
        .selector = machine->tiles[sender].physical,
        .write_delay = (uint16_t)route.write_delay,
    };
    if (piece->width == TS_PAIRED) {
        bool early = ts_early_tile(machine, sender, to.tile) == to.tile;
        uint32_t selector = ts_pair_mux_source(arrival.selector, machine->tiles[to.tile].physical);
        arrival.mux += early;
        arrival.selector = (uint16_t)(early ? selector : TS_NO_SOURCE);
        arrival.format = (uint8_t)route.direction;
    }
    return arrival;
}

static inline ts_width ts_send_width(const ts_send *send) {
    return send->sctl & TS_SCTL_PAIRED ? TS_PAIRED : TS_ORDINARY;
}

static inline int32_t ts_send_end(const ts_send *send) {
    return send->start + (int32_t)send->items;
}

static inline int32_t ts_reception_end(const ts_reception *arrival) {
    return arrival->mux + (int32_t)arrival->items;
}

static inline uint32_t ts_arrival_item_bytes(const ts_reception *arrival) {
    return ts_item_bytes(arrival->format ? TS_PAIRED : TS_ORDINARY);
}

// Whether a send goes on from the tile's last one, so that they are one stream.
static inline bool ts_send_joins(const ts_agenda *agenda, const ts_send *send) {
    if (agenda->sends.count == 0 || agenda->proven) {
        return false;
    }
    const ts_send *last = &agenda->sends.items[agenda->sends.count - 1];
    return ts_send_end(last) == send->start && ts_send_width(last) == ts_send_width(send) &&
           last->address + last->items * ts_item_bytes(ts_send_width(last)) == send->address &&
           last->motion == send->motion &&
           (send->motion != TS_PATCHED || last->transfer == send->transfer);
}

// Opens something for an arrival and closes it after, unless the last arrival left it as needed.
static inline void ts_change_bracket(ts_change *change, ts_cue open, ts_cue close, bool follows,
                                     bool unchanged) {
    if (follows) {
        ts_cue *dropped = &change->dropped[change->dropped_count++];
        *dropped = close;
        dropped->cycle = open.cycle;
    }
    if (!follows || !unchanged) {
        change->added[change->added_count++] = open;
    }
    change->added[change->added_count++] = close;
}

static inline void ts_change_for(const ts_reception *last, const ts_reception *next, bool proven,
                                 ts_change *change) {
    bool paired = next->format != 0;
    bool follows =
        last->items && ts_reception_end(last) == next->mux && last->format == next->format;
    int32_t items = (int32_t)next->items;
    int32_t write = next->mux + next->write_delay;
    change->added_count = change->dropped_count = 0;
    if (next->selector != TS_NO_SOURCE) {
        ts_control_kind mux = paired ? TS_CONTROL_PAIR_MUX : TS_CONTROL_MUX;
        int32_t select = next->mux - paired;
        ts_change_bracket(change, (ts_cue){select, next->selector, mux, paired},
                          (ts_cue){select + items, TS_NO_SOURCE, mux, paired}, follows,
                          last->selector == next->selector && !proven);
    }
    if (paired) {
        ts_change_bracket(change, (ts_cue){write - 2, next->format, TS_CONTROL_FORMAT, true},
                          (ts_cue){write - 2 + items, 0, TS_CONTROL_FORMAT, true}, follows, true);
    }
    if (last->address + last->items * ts_arrival_item_bytes(last) != next->address ||
        (paired && proven)) {
        change->added[change->added_count++] =
            (ts_cue){write, next->address / TS_WORD_BYTES, TS_CONTROL_POINTER, paired};
    }
}

// The first of some records whose leading int32_t is at least `cycle`. They are sorted by it, and
// the answer is usually among the last few.
static inline uint32_t ts_first_from(const void *records, size_t size, uint32_t count,
                                     int32_t cycle) {
    const char *bytes = records;
    uint32_t high = count;
    for (int looked = 0; looked < 6; looked++, high--) {
        if (high == 0 || *(const int32_t *)(bytes + (high - 1) * size) < cycle) {
            return high;
        }
    }
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, high, *(const int32_t *)(bytes + at * size) >= cycle);
    return at;
}

#define TS_FIRST_FROM(vector, cycle) \
    ts_first_from((vector)->items, sizeof *(vector)->items, (vector)->count, cycle)

// Empty agendas for all tiles, with room for the phase's transfers.
ts_agenda *ts_agendas_new(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                          bool proven);

// Each tile takes its sends in order of time, and its arrivals too. Nothing is checked here.
void ts_agendas_send(ts_arena *arena, ts_agenda *agendas, uint32_t tile, const ts_send *send);
void ts_agenda_receive(ts_arena *arena, ts_agenda *agenda, const ts_reception *arrival);

// Until when the tile's arrivals keep its row going.
static inline int32_t ts_agenda_mux_end(const ts_agenda *agenda) {
    const ts_reception *last = &agenda->last;
    return last->items ? ts_reception_end(last) + last->write_delay + agenda->write_guard : 0;
}

static inline int32_t ts_agenda_cycles(const ts_agenda *agenda) {
    return TS_MAX(agenda->lane_end, ts_agenda_mux_end(agenda));
}

// The longest row.
int32_t ts_agendas_cycles(const ts_agenda *agendas, uint32_t tile_count);

// Takes back the cues of the last arrival. `earlier` is the one before it.
void ts_agenda_unreceive(ts_agenda *agenda, const ts_reception *earlier);

#endif
