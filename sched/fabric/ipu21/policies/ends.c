#include "sched/fabric/ipu21/policies/ends.h"

static ts_end lane_end(uint32_t tile) {
    return (ts_end){(uint16_t)(tile * TS_PORTS + TS_PORT_LANE), (uint16_t)ts_lane_side(tile), 0};
}

void ts_ends_add(ts_arena *arena, ts_ends *ends, const ts_job *job, const ts_piece *piece) {
    uint32_t sender = job->phase->transfers[piece->transfer].source;
    uint32_t receivers = ts_piece_receiver_count(job->phase, piece);
    TS_RESERVE(arena, ends, (size_t)ends->count + receivers + 2);
    ends->items[ends->count++] = lane_end(sender);
    if (piece->width == TS_PAIRED) {
        ends->items[ends->count++] = lane_end(ts_partner(sender));
    }
    for (uint32_t i = 0; i < receivers; i++) {
        ts_destination to = ts_piece_destination(job->phase, piece, i);
        ts_reception arrival = ts_reception_of(job->machine, sender, piece, to);
        ends->items[ends->count++] = (ts_end){(uint16_t)(to.tile * TS_PORTS + arrival.format),
                                              (uint16_t)ts_mux_side(to.tile), (int16_t)arrival.mux};
    }
}
