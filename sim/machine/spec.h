// A machine from the text that names it: a preset with an optional size and settings, as in
// "tdm-torus:4x4,router_depth=3". The path of a machine file may stand in for the preset.
#ifndef TS_SIM_MACHINE_SPEC_H
#define TS_SIM_MACHINE_SPEC_H

#include "isa/machine.h"
#include "sim/base/arena.h"

// The machine may point into the arena.
TS_API bool ts_machine_parse(ts_arena *arena, const char *spec, ts_machine *machine,
                             ts_error *error);

// The machine file that a spec names, or NULL.
const char *ts_machine_spec_file(ts_arena *arena, const char *spec);

// The shortest spec that gives the machine: its preset, and the settings that are not the default.
// No spec can give custom links, so these are only mentioned, in words that do not parse.
TS_API const char *ts_machine_spec(ts_arena *arena, const ts_machine *machine);

#endif
