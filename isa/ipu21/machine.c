#include "isa/chips/machine.h"

enum {
    COLUMN_PAIRS = 23
};

// Even columns count their pairs away from the spine, and odd ones towards it.
static uint32_t physical_number(uint32_t logical) {
    uint32_t column = logical / (2 * COLUMN_PAIRS);
    uint32_t step = logical % (2 * COLUMN_PAIRS) / 2;
    uint32_t y = column % 2 ? COLUMN_PAIRS - 1 - step : step;
    return 64 * y + 4 * (column / 2) + 2 * (logical % 2) + column % 2;
}

// The route formula of docs/ipu21.md, with its terms sorted by the end that they depend on.
static ts_tile describe_tile(uint32_t physical, uint32_t extra_latency) {
    int y = (int)(physical >> 6);
    int half = (int)(physical >> 5 & 1);
    int group = (int)(physical >> 2 & 15);
    int x = half ? 15 - group : group;
    int u = (int)(physical & 1);
    int v = (int)(physical >> 1 & 1);
    return (ts_tile){
        .physical = (uint16_t)physical,
        .x = (uint8_t)x,
        .y = (uint8_t)y,
        .half = (uint8_t)half,
        .u = (uint8_t)u,
        .v = (uint8_t)v,
        .send_position = (int16_t)(6 * (x + (half ^ u))),
        .send_bias = {(int16_t)(2 * y + 5 * x + 16 * half), (int16_t)(2 * y + 3 * x)},
        .receive_position = (int16_t)(6 * x + (half == u ? 1 + v : 5 - v)),
        .receive_bias = (int16_t)(-2 * y - (half ? 3 : 5) * x - 29),
        .write_delay = (int16_t)(52 + 2 * y + (int)extra_latency),
    };
}

static const ts_machine_setting settings[] = {
    {"extra_latency", TS_MACHINE_FIELD(ipu21.extra_latency), 0, TS_MAX_EXTRA_LATENCY, NULL,
     "cycles added to every route, between the mux and memory (D)", TS_RECOVERED,
     "ipu-stack's route formula needs none"},
    {"write_guard", TS_MACHINE_FIELD(ipu21.write_guard), 0, TS_MAX_WRITE_GUARD, NULL,
     "cycles after a write in which its element cannot be read", TS_RECOVERED,
     "ipu-stack's margin, which is enough and may be more than is needed"},
    {"pairing", TS_MACHINE_FIELD(ipu21.pairing), 0, 1, ts_off_on,
     "whether a tile can send 64 bits a cycle on its partner's lane", TS_RECOVERED, "ipu-stack"},
    {"element_bytes_0", TS_MACHINE_FIELD(ipu21.element_bytes[0]), 8 << 10, 256 << 10, NULL,
     "the size of a memory element in region 0, a power of two", TS_RECOVERED, "ipu-stack"},
    {"element_bytes_1", TS_MACHINE_FIELD(ipu21.element_bytes[1]), 8 << 10, 512 << 10, NULL,
     "the size of a memory element in region 1, a power of two", TS_RECOVERED, "ipu-stack"},
    {0},
};

static void set_defaults(ts_machine *machine) {
    ts_set_shared_defaults(machine);
    machine->name = "IPU21";
    machine->aperture_start = 0x50000;
    machine->aperture_end = 0x58000;
    machine->loadable_end = 0xe7bb0;
    machine->elements_conflict = true;
    machine->ipu21 = (ts_ipu21_settings){
        .write_guard = TS_WRITE_GUARD, .pairing = 1, .element_bytes = {16 << 10, 32 << 10}};
    ts_chips_set_defaults(machine);
}

// A region's last element is short if the size does not divide the region.
static const char *cut_into_elements(ts_machine *machine) {
    machine->element_count = 0;
    for (uint32_t i = 0; i < 2; i++) {
        ts_region *region = &machine->regions[i];
        uint32_t bytes = machine->ipu21.element_bytes[i];
        if (bytes & (bytes - 1)) {
            return "the size of an element must be a power of two";
        }
        region->element_shift = (uint32_t)__builtin_ctz(bytes);
        region->first_element = machine->element_count;
        machine->element_count += (region->end - region->start + bytes - 1) / bytes;
    }
    return machine->element_count > TS_MAX_ELEMENTS
               ? "a tile has at most 64 elements; raise element_bytes_0 or element_bytes_1"
               : NULL;
}

static const char *derive(ts_machine *machine) {
    machine->fabric = TS_FABRIC_IPU21;
    machine->tile_count = TS_MAX_TILES;
    for (uint32_t tile = 0; tile < TS_MAX_TILES; tile++) {
        uint32_t physical = physical_number(tile);
        machine->tiles[tile] = describe_tile(physical, machine->ipu21.extra_latency);
        machine->logical[physical] = (uint16_t)tile;
    }
    const char *impossible = cut_into_elements(machine);
    return impossible ? impossible : ts_chips_derive(machine);
}

const ts_preset ts_presets_ipu21[] = {
    {"ipu21",
     "Graphcore's IPU21: 1,472 tiles, no routers, every word timed by the compiler",
     false,
     {settings, ts_barrier_settings, ts_chips_settings_list},
     set_defaults,
     derive},
    {0},
};

void ts_machine_ipu21(ts_machine *machine) {
    ts_machine_start(machine, ts_presets_ipu21, 0, 0);
    derive(machine);
}
