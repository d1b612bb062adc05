#include "sim/machine/settings.h"

#include "sim/base/string_builder.h"
#include "sim/base/text.h"
#include "sim/io/number.h"

#include <string.h>

#define EXCERPT(string) (ts_excerpt_of(ts_bytes_of(string)).text)

static bool find_preset(ts_arena *arena, const char *name, const ts_preset **found,
                        ts_error *error) {
    ts_nearest nearest = {.typed = name};
    ts_string_builder known = {.arena = arena};
    for (uint32_t i = 0; (*found = ts_preset_at(i)); i++) {
        if (strcmp((*found)->name, name) == 0) {
            return true;
        }
        ts_nearest_offer(&nearest, (*found)->name);
        ts_append(&known, "%s%s%s", i ? ", " : "", (*found)->name,
                  (*found)->takes_size ? ":WxH" : "");
    }
    if (nearest.best) {
        return TS_FAIL(error, "there is no machine '%s'; did you mean '%s'?", EXCERPT(name),
                       nearest.best);
    }
    return TS_FAIL(error, "there is no machine '%s'; there are %s", EXCERPT(name),
                   ts_built(&known));
}

static bool parse_size(const char *name, const char *size, uint64_t sides[2], ts_error *error) {
    const char *cross = size ? strpbrk(size, "xX") : NULL;
    if (!cross) {
        return TS_FAIL(error, "%s needs a width and a height, as in %s:8x8", name, name);
    }
    ts_bytes width = {size, (size_t)(cross - size)};
    return (ts_parse_whole(width, false, 1, TS_TILE_LIMIT, &sides[0], error) ||
            TS_FAIL_AT(error, "the width")) &&
           (ts_parse_whole(ts_bytes_of(cross + 1), false, 1, TS_TILE_LIMIT, &sides[1], error) ||
            TS_FAIL_AT(error, "the height"));
}

bool ts_machine_begin(ts_arena *arena, const char *preset, ts_machine *machine, ts_error *error) {
    const char *colon = strchr(preset, ':');
    const char *name = ts_format(arena, "%.*s", (int)strcspn(preset, ":"), preset);
    const ts_preset *found = NULL;
    uint64_t sides[2] = {0};
    if (!find_preset(arena, name, &found, error) ||
        (found->takes_size && !parse_size(name, colon ? colon + 1 : NULL, sides, error))) {
        return false;
    }
    if (colon && !found->takes_size) {
        return TS_FAIL(error, "%s takes no size; its settings follow a comma", name);
    }
    ts_machine_start(machine, found, (uint32_t)sides[0], (uint32_t)sides[1]);
    return true;
}

const char *ts_machine_preset_text(ts_arena *arena, const ts_machine *machine) {
    const ts_preset *preset = machine->preset;
    return preset->takes_size ? ts_format(arena, "%s:%ux%u", preset->name, machine->grid.width,
                                          machine->grid.height)
                              : preset->name;
}

const char *ts_setting_value_text(ts_arena *arena, const ts_machine_setting *setting,
                                  uint32_t value) {
    return setting->names ? setting->names[value - setting->least] : ts_format(arena, "%u", value);
}

const char *ts_setting_range_text(ts_arena *arena, const ts_machine_setting *setting) {
    if (!setting->names) {
        return ts_format(arena, "%u to %u", setting->least, setting->most);
    }
    ts_string_builder text = {.arena = arena};
    for (uint32_t value = setting->least; value <= setting->most; value++) {
        const char *joint = value == setting->most ? " or " : ", ";
        ts_append(&text, "%s%s", value == setting->least ? "" : joint,
                  setting->names[value - setting->least]);
    }
    return ts_built(&text);
}

static bool parse_value(const ts_machine_setting *setting, const char *text, uint64_t *value) {
    for (*value = setting->least; setting->names && *value <= setting->most; ++*value) {
        if (strcmp(setting->names[*value - setting->least], text) == 0) {
            return true;
        }
    }
    ts_error ignored;
    return (!setting->names || setting->names == ts_off_on) &&
           ts_parse_whole(ts_bytes_of(text), false, setting->least, setting->most, value, &ignored);
}

static bool unknown_key(ts_arena *arena, const ts_preset *preset, const char *key,
                        ts_error *error) {
    ts_nearest nearest = {.typed = key};
    const ts_machine_setting *meant = NULL;
    const ts_machine_setting *setting = NULL;
    ts_string_builder known = {.arena = arena};
    for (uint32_t i = 0; (setting = ts_preset_setting(preset, i)); i++) {
        ts_nearest_offer(&nearest, setting->key);
        bool has_part = !nearest.best && !meant && *key && strstr(setting->key, key);
        meant = nearest.best == setting->key || has_part ? setting : meant;
        ts_append(&known, "%s%s", i ? ", " : "", setting->key);
    }
    if (meant) {
        return TS_FAIL(error, "%s has no setting '%s'; did you mean '%s' (%s)?", preset->name,
                       EXCERPT(key), meant->key, ts_setting_range_text(arena, meant));
    }
    return TS_FAIL(error, "%s has no setting '%s'; it has %s", preset->name, EXCERPT(key),
                   ts_built(&known));
}

bool ts_machine_set(ts_arena *arena, ts_machine *machine, const char *key, const char *value,
                    ts_error *error) {
    const ts_machine_setting *setting = NULL;
    for (uint32_t i = 0; (setting = ts_preset_setting(machine->preset, i)); i++) {
        if (strcmp(setting->key, key) != 0) {
            continue;
        }
        uint64_t number = 0;
        if (!parse_value(setting, value, &number)) {
            return TS_FAIL(error, "%s cannot be '%s'; it takes %s", key, EXCERPT(value),
                           ts_setting_range_text(arena, setting));
        }
        ts_machine_put(machine, setting, (uint32_t)number);
        return true;
    }
    return unknown_key(arena, machine->preset, key, error);
}

bool ts_machine_end(ts_machine *machine, ts_error *error) {
    const char *impossible = machine->preset->derive(machine);
    return !impossible || TS_FAIL(error, "%s", impossible);
}
