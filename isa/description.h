// What a machine is: its tiles, their memory, and the settings of the fabric between them.
// Everything else asks the description, so no size or latency stands anywhere else.
#ifndef TS_ISA_DESCRIPTION_H
#define TS_ISA_DESCRIPTION_H

#include "isa/chips/settings.h"
#include "isa/grid.h"
#include "isa/ipu21/chip.h"
#include "isa/packet/settings.h"
#include "isa/tdm/settings.h"

enum {
    TS_TILE_LIMIT = 65536, // no machine has more tiles
    TS_MAX_ELEMENTS = 64,
    TS_MAX_MEMORY_BYTES = 2 << 20, // on a tile
    TS_WORD_BYTES = 4,
};

// X(NAME, name): the kinds of network. Each has a folder in isa, sim/fabric and sched/fabric.
#define TS_FABRICS(X) X(IPU21, ipu21) X(TDM, tdm) X(PACKET, packet) X(CHIPS, chips)

typedef enum {
#define X(upper, lower) TS_FABRIC_##upper,
    TS_FABRICS(X)
#undef X
} ts_fabric_kind;

// An element is a part of a tile's memory that serves one access at a time. A set has a bit for
// each.
typedef uint64_t ts_elements;

typedef struct {
    uint32_t start, end;
    uint32_t element_shift; // an element has 1 << element_shift bytes
    uint32_t first_element;
} ts_region;

typedef struct ts_preset ts_preset; // isa/presets.h

// Compiled plugins read this, so members are only ever added at the end.
typedef struct {
    const char *name;
    uint32_t tile_count;
    // One IPU21's tiles. Other fabrics leave these empty.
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

    const ts_preset *preset;
    ts_fabric_kind fabric;
    uint32_t memory_bytes;  // of a tile
    uint32_t loadable_end;  // the loader fills memory only below this address
    bool elements_conflict; // whether a tile must not read an element while it writes it
    ts_grid grid;           // of a routed fabric; otherwise 0 by 0
    ts_ipu21_settings ipu21;
    ts_tdm_settings tdm;
    ts_packet_settings packet;
    ts_chips_settings chips;
} ts_machine;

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
    uint32_t start = region->start + ((element - region->first_element) << region->element_shift);
    return start < region->end ? start : region->end;
}

// The elements under a span of at least one byte in memory.
static inline ts_elements ts_element_set(const ts_machine *machine, uint32_t address,
                                         uint32_t bytes) {
    return ((ts_elements)2 << ts_element(machine, address + bytes - 1)) -
           ((ts_elements)1 << ts_element(machine, address));
}

#endif
