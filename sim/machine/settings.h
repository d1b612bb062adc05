// A machine step by step, for the readers of specs and files. Errors give only the cause.
#ifndef TS_SIM_MACHINE_SETTINGS_H
#define TS_SIM_MACHINE_SETTINGS_H

#include "isa/presets.h"
#include "sim/base/arena.h"

// Starts from a preset's defaults: "ipu21", "tdm-mesh:8x8".
bool ts_machine_begin(ts_arena *arena, const char *preset, ts_machine *machine, ts_error *error);
bool ts_machine_set(ts_arena *arena, ts_machine *machine, const char *key, const char *value,
                    ts_error *error);
bool ts_machine_end(ts_machine *machine, ts_error *error);

// What ts_machine_begin takes for this machine.
const char *ts_machine_preset_text(ts_arena *arena, const ts_machine *machine);

// A value as a user writes it, and the values that a setting takes: "0 to 400", "off or on".
const char *ts_setting_value_text(ts_arena *arena, const ts_machine_setting *setting,
                                  uint32_t value);
const char *ts_setting_range_text(ts_arena *arena, const ts_machine_setting *setting);

#endif
