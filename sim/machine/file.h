// A machine as JSON: a file of its own, or an object in another document.
#ifndef TS_SIM_MACHINE_FILE_H
#define TS_SIM_MACHINE_FILE_H

#include "isa/machine.h"
#include "sim/io/json.h"

bool ts_machine_from_json(ts_arena *arena, const ts_json *object, ts_machine *machine,
                          ts_error *error);

// Writes every setting, so that the object keeps its meaning if a default changes.
void ts_machine_to_json(ts_arena *arena, ts_json_writer *json, const char *key,
                        const ts_machine *machine);

#endif
