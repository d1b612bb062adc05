// The scheduler of packet networks, for the files of this folder. The routers decide when words
// move, so a schedule is only an order of pieces, and the waits that keep memory right.
#ifndef TS_SCHED_FABRIC_PACKET_PARTS_H
#define TS_SCHED_FABRIC_PACKET_PARTS_H

#include "isa/packet/instruction.h"
#include "sched/dependencies.h"
#include "sched/fabric/scheduler.h"
#include "sim/base/vector.h"
#include "sim/capture/wormhole/recording.h"

typedef TS_VECTOR(ts_piece) ts_piece_list;

// What a trace recorded of a transfer, if the machine can do the same; otherwise NULL.
static inline const ts_recorded_transfer *ts_recorded(const ts_machine *machine,
                                                      const ts_phase *phase, uint32_t transfer) {
    return phase->recording && machine->packet.is_wormhole ? &phase->recording->transfers[transfer]
                                                           : NULL;
}

// The tile whose row starts a transfer: its source, or the receiver of a read.
static inline uint32_t ts_issuer(const ts_machine *machine, const ts_phase *phase,
                                 uint32_t transfer) {
    const ts_recorded_transfer *recorded = ts_recorded(machine, phase, transfer);
    return recorded && recorded->kind == TS_RECORDED_READ
               ? ts_destinations(phase, &phase->transfers[transfer])->tile
               : phase->transfers[transfer].source;
}

// One instruction's worth of a piece: it goes to one of the piece's receivers, or is a multicast to
// all of them.
typedef struct {
    const ts_piece *piece;
    uint32_t first_receiver, receiver_count;
    ts_packet_op op;
} ts_message;

// Before a message starts, a tile that it reads or writes must be done with an earlier one.
typedef struct {
    uint32_t message, tile;
    uint32_t written; // the earlier message, if it writes that tile; TS_NONE if it reads it
} ts_hazard;

typedef TS_VECTOR(ts_hazard) ts_hazards;

// hazards.c. They come by message and then by tile.
ts_hazards ts_find_hazards(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_message *messages, uint32_t count);

// encoder.c. The pieces last as long as the schedule.
bool ts_encode_packet_rows(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_piece *pieces, uint32_t count, ts_schedule *schedule,
                           ts_error *error);

// policies.c. The names end with NULL.
extern const char *const ts_packet_policies[];
ts_piece_list ts_order_for_packets(ts_arena *arena, const ts_machine *machine,
                                   const ts_phase *phase, const ts_policy *policy);
void ts_sort_by_start(ts_arena *arena, ts_piece_list *pieces);

// The NoC that carries a transfer.
static inline uint8_t ts_plane_of(const ts_machine *machine, const ts_phase *phase,
                                  uint32_t transfer) {
    const ts_recorded_transfer *recorded = ts_recorded(machine, phase, transfer);
    uint8_t plane = recorded ? recorded->plane : 0;
    const uint8_t planes[] = {
        [TS_NOC_RECORDED] = plane, [TS_NOC_0] = 0, [TS_NOC_1] = 1, [TS_NOC_OTHER] = !plane};
    return planes[machine->packet.noc];
}

// estimate.c. In cycles, and with no regard to waits.
uint64_t ts_estimate_order(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                           const ts_piece_list *pieces);

// load_bound.c
ts_bound_without_waste ts_packet_load_bound(ts_arena *arena, const ts_machine *machine,
                                            const ts_phase *phase);

// bound.c
ts_bound ts_packet_bound(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                         ts_widths widths);

#endif
