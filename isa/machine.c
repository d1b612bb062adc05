#include "isa/machine.h"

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

// The route formula of docs/machine.md, with its terms sorted by the end that they depend on.
static ts_tile describe_tile(uint32_t physical) {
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
        .write_delay = (int16_t)(52 + 2 * y),
    };
}

void ts_machine_ipu21(ts_machine *machine) {
    *machine = (ts_machine){
        .name = "IPU21",
        .tile_count = TS_MAX_TILES,
        .regions = {{.start = 0x4c000, .end = 0x80000, .element_shift = 14, .first_element = 0},
                    {.start = 0x80000, .end = 0xe8000, .element_shift = 15, .first_element = 13}},
        .element_count = 26,
        .aperture_start = 0x50000,
        .aperture_end = 0x58000,
        .clock_mhz = 1500,
        .sync_cycles = 270,
        .patch_cycles = 54,
        .row_budget = 80 * 1024,
    };
    for (uint32_t tile = 0; tile < machine->tile_count; tile++) {
        uint32_t physical = physical_number(tile);
        machine->tiles[tile] = describe_tile(physical);
        machine->logical[physical] = (uint16_t)tile;
    }
}
