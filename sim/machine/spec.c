#include "sim/machine/spec.h"

#include "sim/base/string_builder.h"
#include "sim/machine/file.h"
#include "sim/machine/settings.h"

#include <string.h>
#include <unistd.h>

// Takes the text up to the next comma.
static char *next_part(ts_arena *arena, const char **rest) {
    size_t length = strcspn(*rest, ",");
    char *part = ts_format(arena, "%.*s", (int)length, *rest);
    *rest += length + ((*rest)[length] == ',');
    return part;
}

const char *ts_machine_spec_file(ts_arena *arena, const char *spec) {
    const char *rest = spec;
    const char *head = next_part(arena, &rest);
    size_t name_length = strcspn(head, ":");
    const ts_preset *preset = NULL;
    for (uint32_t i = 0; (preset = ts_preset_at(i)); i++) {
        if (strlen(preset->name) == name_length && strncmp(preset->name, head, name_length) == 0) {
            return NULL;
        }
    }
    if (access(spec, F_OK) == 0) {
        return spec; // its name may hold commas
    }
    return strchr(head, '/') || ts_path_has_extension(head, ".json") || access(head, F_OK) == 0
               ? head
               : NULL;
}

// Takes the preset or the file off the spec.
static bool begin(ts_arena *arena, const char **spec, ts_machine *machine, ts_error *error) {
    const char *path = ts_machine_spec_file(arena, *spec);
    if (!path) {
        return ts_machine_begin(arena, next_part(arena, spec), machine, error);
    }
    *spec += strlen(path);
    *spec += **spec == ',';
    const ts_json *root = NULL;
    return ts_json_load(arena, path, &root, error) &&
           ts_machine_from_json(arena, root, machine, error);
}

bool ts_machine_parse(ts_arena *arena, const char *spec, ts_machine *machine, ts_error *error) {
    if (!begin(arena, &spec, machine, error)) {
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
    if (machine->tdm.links) {
        ts_append(&spec, " with %u custom links", machine->tdm.link_count);
    }
    return ts_built(&spec);
}
