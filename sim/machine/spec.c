#include "sim/machine/spec.h"

#include "sim/base/string_builder.h"
#include "sim/machine/settings.h"

#include <string.h>

// Takes the text up to the next comma.
static char *next_part(ts_arena *arena, const char **rest) {
    size_t length = strcspn(*rest, ",");
    char *part = ts_format(arena, "%.*s", (int)length, *rest);
    *rest += length + ((*rest)[length] == ',');
    return part;
}

bool ts_machine_parse(ts_arena *arena, const char *spec, ts_machine *machine, ts_error *error) {
    if (!ts_machine_begin(arena, next_part(arena, &spec), machine, error)) {
        return false;
    }
    while (*spec) {
        char *key = next_part(arena, &spec);
        char *value = key + strcspn(key, "=");
        if (*value) {
            *value++ = '\0';
        }
        if (!ts_machine_set(arena, machine, key + strspn(key, " "), value, error)) {
            return false;
        }
    }
    return ts_machine_end(machine, error);
}

const char *ts_machine_spec(ts_arena *arena, const ts_machine *machine) {
    ts_machine *defaults = TS_NEW_RAW(arena, ts_machine, 1);
    ts_machine_start(defaults, machine->preset, machine->grid.width, machine->grid.height);
    ts_string_builder spec = {.arena = arena};
    ts_append(&spec, "%s", ts_machine_preset_text(arena, machine));
    const ts_machine_setting *setting = NULL;
    for (uint32_t i = 0; (setting = ts_preset_setting(machine->preset, i)); i++) {
        uint32_t value = ts_machine_get(machine, setting);
        if (value != ts_machine_get(defaults, setting)) {
            ts_append(&spec, ",%s=%s", setting->key, ts_setting_value_text(arena, setting, value));
        }
    }
    return ts_built(&spec);
}
