#include "isa/chips/machine.h"

const ts_preset ts_presets_chips[] = {{0}};

const ts_machine_setting ts_chips_settings_list[] = {{0}};

void ts_chips_set_defaults(ts_machine *machine) {
    machine->chips.count = 1;
}

const char *ts_chips_derive(ts_machine *machine) {
    machine->tile_count *= machine->chips.count;
    return NULL;
}
