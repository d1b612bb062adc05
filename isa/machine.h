// The machine description: tiles, routes and the memory map. Everything else asks it, so that
// another fabric is another description.
#ifndef TS_ISA_MACHINE_H
#define TS_ISA_MACHINE_H

#include "isa/api.h"

enum {
    TS_MAX_TILES = 1472,
    TS_MAX_ELEMENTS = 32, // so that a set of elements fits in one word
    TS_WORD_BYTES = 4,
    TS_WRITE_GUARD = 5,      // an element cannot be read for this many cycles after a write
    TS_MIN_SENDING_ROW = 6,  // cycles that a row lasts at least, if it sends
    TS_ROW_ALIGNMENT = 8,    // bytes
    TS_FETCH_LOOKAHEAD = 64, // bytes that the tile fetches past a row's end
};

// The size of an item: what a lane moves in one cycle.
typedef enum {
    TS_ORDINARY, // 32 bits
    TS_PAIRED,   // 64 bits, on the sender's lane and its partner's
} ts_width;

typedef struct {
    uint32_t start, end;
    uint32_t element_shift; // an element has 1 << element_shift bytes
    uint32_t first_element;
} ts_region;

typedef struct {
    uint16_t physical;
    uint8_t x, y, half, u, v; // place on the die
    // The terms of a route that depend on one end only; see ts_route_between.
    int16_t send_position, send_bias[2];
    int16_t receive_position, receive_bias;
    int16_t write_delay;
} ts_tile;

// An item that leaves in cycle t passes the receiver's mux in cycle t + mux_delay, and is written
// write_delay cycles after that.
typedef struct {
    int32_t mux_delay;   // M, often negative
    int32_t write_delay; // D
    uint32_t direction;  // 1 or 2
} ts_route;

typedef struct {
    const char *name;
    uint32_t tile_count;
    ts_tile tiles[TS_MAX_TILES];    // by logical number
    uint16_t logical[TS_MAX_TILES]; // by physical number

    ts_region regions[2]; // only region 0 can hold a row
    uint32_t element_count;
    uint32_t aperture_start, aperture_end;

    // Around a phase. These are defaults, which the caller may change.
    uint32_t clock_mhz;
    uint32_t sync_cycles;  // from the last arrival at the barrier to cycle 0
    uint32_t patch_cycles; // for each patched row word
    uint32_t row_budget;   // bytes for all of a tile's rows
} ts_machine;

// Describes the IPU21 of the C600 card.
TS_API void ts_machine_ipu21(ts_machine *machine);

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

static inline uint32_t ts_memory_start(const ts_machine *machine) {
    return machine->regions[0].start;
}

static inline uint32_t ts_memory_end(const ts_machine *machine) {
    return machine->regions[1].end;
}

static inline bool ts_in_memory(const ts_machine *machine, uint64_t address, uint64_t bytes) {
    return address >= ts_memory_start(machine) && address + bytes <= ts_memory_end(machine);
}

// The element of an address in memory. Elements are numbered through both regions.
static inline uint32_t ts_element(const ts_machine *machine, uint32_t address) {
    const ts_region *region = &machine->regions[address >= machine->regions[1].start];
    return region->first_element + ((address - region->start) >> region->element_shift);
}

// An element's first address. That of element_count is the end of memory.
static inline uint32_t ts_element_start(const ts_machine *machine, uint32_t element) {
    const ts_region *region = &machine->regions[element >= machine->regions[1].first_element];
    return region->start + ((element - region->first_element) << region->element_shift);
}

// The elements under a span of at least one byte in memory, a bit for each.
static inline uint32_t ts_element_set(const ts_machine *machine, uint32_t address, uint32_t bytes) {
    return (2U << ts_element(machine, address + bytes - 1)) - (1U << ts_element(machine, address));
}

#endif
