#include "isa/presets.h"

#include <string.h>

enum {
    MEMORY_START = 0x4c000,
    REGION_1_START = 0x80000,
    MEMORY_END = 0xe8000,
};

const char *const ts_off_on[] = {"off", "on"};

const ts_machine_setting ts_barrier_settings[] = {
    {"clock_mhz", TS_MACHINE_FIELD(clock_mhz), 1, 1000000, NULL,
     "the clock that turns cycles into time", TS_MEASURED, "ipu-stack's profiles of a C600"},
    {"sync_cycles", TS_MACHINE_FIELD(sync_cycles), 0, 1000000, NULL,
     "from the last tile's arrival at a barrier to cycle 0", TS_MEASURED,
     "the median of six measurements by ipu-stack on a C600"},
    {"patch_cycles", TS_MACHINE_FIELD(patch_cycles), 0, 1000000, NULL,
     "to patch one row word before a barrier", TS_ASSUMED, "a count of ipu-stack's instructions"},
    {"row_budget", TS_MACHINE_FIELD(row_budget), 0, UINT32_MAX, NULL,
     "bytes for all of a tile's rows", TS_ASSUMED, "ipu-stack's default"},
    {0},
};

const ts_machine_setting ts_routed_settings[] = {
    {"memory_bytes", TS_MACHINE_FIELD(memory_bytes), 256 << 10, TS_MAX_MEMORY_BYTES, NULL,
     "a tile's memory, from address 0x4c000", TS_ASSUMED, "the IPU21's, so that its captures run"},
    {"clock_mhz", TS_MACHINE_FIELD(clock_mhz), 1, 1000000, NULL,
     "the clock that turns cycles into time", TS_ASSUMED, "the IPU21's, so that times compare"},
    {"sync_cycles", TS_MACHINE_FIELD(sync_cycles), 0, 1000000, NULL,
     "from the last tile's arrival at a barrier to cycle 0", TS_ASSUMED, "the IPU21's"},
    {0},
};

const ts_preset *ts_preset_at(uint32_t index) {
    static const ts_preset *const lists[] = {
#define X(upper, lower) ts_presets_##lower,
        TS_FABRICS(X)
#undef X
    };
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        for (const ts_preset *preset = lists[i]; preset->name; preset++) {
            if (index-- == 0) {
                return preset;
            }
        }
    }
    return NULL;
}

static const ts_machine_setting *first_with_key(const ts_preset *preset, const char *key) {
    for (uint32_t list = 0; list < TS_SETTING_LISTS && preset->settings[list]; list++) {
        for (const ts_machine_setting *setting = preset->settings[list]; setting->key; setting++) {
            if (strcmp(setting->key, key) == 0) {
                return setting;
            }
        }
    }
    return NULL;
}

const ts_machine_setting *ts_preset_setting(const ts_preset *preset, uint32_t index) {
    for (uint32_t list = 0; list < TS_SETTING_LISTS && preset->settings[list]; list++) {
        for (const ts_machine_setting *setting = preset->settings[list]; setting->key; setting++) {
            if (first_with_key(preset, setting->key) == setting && index-- == 0) {
                return setting;
            }
        }
    }
    return NULL;
}

void ts_machine_start(ts_machine *machine, const ts_preset *preset, uint32_t width,
                      uint32_t height) {
    *machine = (ts_machine){.name = preset->name, .preset = preset};
    if (preset->takes_size) {
        machine->grid = (ts_grid){width, height, false};
    }
    preset->set_defaults(machine);
}

uint32_t ts_machine_get(const ts_machine *machine, const ts_machine_setting *setting) {
    uint32_t value = 0;
    memcpy(&value, (const char *)machine + setting->offset, sizeof value);
    return value;
}

void ts_machine_put(ts_machine *machine, const ts_machine_setting *setting, uint32_t value) {
    memcpy((char *)machine + setting->offset, &value, sizeof value);
}

void ts_set_shared_defaults(ts_machine *machine) {
    machine->regions[0] = (ts_region){MEMORY_START, REGION_1_START, 14, 0};
    machine->regions[1] = (ts_region){REGION_1_START, MEMORY_END, 15, 13};
    machine->memory_bytes = MEMORY_END - MEMORY_START;
    machine->clock_mhz = 1500;
    machine->sync_cycles = 270;
    machine->patch_cycles = 54;
    machine->row_budget = 80 * 1024;
}

const char *ts_derive_routed(ts_machine *machine) {
    uint64_t tiles = (uint64_t)machine->grid.width * machine->grid.height;
    if (tiles == 0 || tiles > TS_TILE_LIMIT) {
        return "a grid has 1 to 65,536 tiles";
    }
    if (machine->memory_bytes % TS_WORD_BYTES) {
        return "memory_bytes must be a multiple of 4";
    }
    machine->tile_count = (uint32_t)tiles;
    machine->loadable_end = machine->regions[1].end = MEMORY_START + machine->memory_bytes;
    // Elements have no meaning here, but they are a quick first test of whether two spans meet.
    machine->regions[1].element_shift = 16;
    machine->element_count = ts_element(machine, ts_memory_end(machine) - 1) + 1;
    return NULL;
}
