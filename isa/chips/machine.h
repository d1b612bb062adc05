// Chips, links and the host are settings of the ipu21 preset.
#ifndef TS_ISA_CHIPS_MACHINE_H
#define TS_ISA_CHIPS_MACHINE_H

#include "isa/presets.h"

extern const ts_machine_setting ts_chips_settings_list[];
void ts_chips_set_defaults(ts_machine *machine);

// Takes a machine that is derived as one chip.
const char *ts_chips_derive(ts_machine *machine);

// Any one of a machine's chips, as a machine of its own.
void ts_one_chip(const ts_machine *machine, ts_machine *chip);

#endif
