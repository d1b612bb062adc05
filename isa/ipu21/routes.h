// Routes and pairs on the IPU21. Tile numbers here are those of one chip.
#ifndef TS_ISA_IPU21_ROUTES_H
#define TS_ISA_IPU21_ROUTES_H

#include "isa/description.h"

// An item that leaves in cycle t passes the receiver's mux in cycle t + mux_delay, and is written
// write_delay cycles after that.
typedef struct {
    int32_t mux_delay;   // M, often negative
    int32_t write_delay; // D
    uint32_t direction;  // 1 or 2
} ts_route;

static inline uint32_t ts_partner(uint32_t tile) {
    return tile ^ 1U;
}

// The logical number of a physical one, or TS_NONE if the machine has no such tile.
static inline uint32_t ts_logical(const ts_machine *machine, uint32_t physical) {
    return physical < TS_MAX_TILES ? machine->logical[physical] : TS_NONE;
}

static inline ts_route ts_route_between(const ts_machine *machine, uint32_t sender,
                                        uint32_t receiver) {
    const ts_tile *from = &machine->tiles[sender];
    const ts_tile *to = &machine->tiles[receiver];
    int32_t along = to->receive_position - from->send_position;
    return (ts_route){
        .mux_delay = (along < 0 ? -along : along) + from->send_bias[to->half] + to->receive_bias,
        .write_delay = to->write_delay,
        .direction = along > 0 ? 1 : 2,
    };
}

// Which tile of the receiver's pair the sender's items reach first. It drives the pair mux.
static inline uint32_t ts_early_tile(const ts_machine *machine, uint32_t sender,
                                     uint32_t receiver) {
    uint32_t partner = ts_partner(receiver);
    return ts_route_between(machine, sender, receiver).mux_delay <
                   ts_route_between(machine, sender, partner).mux_delay
               ? receiver
               : partner;
}

static inline uint32_t ts_item_words(ts_width width) {
    return width == TS_PAIRED ? 2 : 1;
}

static inline uint32_t ts_item_bytes(ts_width width) {
    return TS_WORD_BYTES * ts_item_words(width);
}

#endif
