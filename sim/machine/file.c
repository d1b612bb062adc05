#include "sim/machine/file.h"

#include "isa/tdm/network.h"
#include "sim/base/text.h"
#include "sim/base/vector.h"
#include "sim/io/number.h"
#include "sim/machine/settings.h"

#include <inttypes.h>
#include <string.h>

static const char format_name[] = "tilesim-machine";

enum {
    MACHINE_VERSION = 1
};

static bool fail_at(const ts_json *place, ts_error *error) {
    return TS_FAIL_AT(error, "%s: line %" PRIu64, place->file, place->line);
}

static bool check_once(const ts_json *object, const ts_json *member, ts_error *error) {
    return ts_json_find(object, member->key) == member ||
           TS_FAIL(error, "\"%s\" is given twice", ts_excerpt_of(ts_bytes_of(member->key)).text);
}

static bool check_key(const ts_json *member, ts_error *error) {
    static const char *const keys[] = {"format", "version", "preset", "settings", "links"};
    ts_nearest nearest = {.typed = member->key};
    for (size_t i = 0; i < TS_COUNT(keys); i++) {
        if (strcmp(keys[i], member->key) == 0) {
            return true;
        }
        ts_nearest_offer(&nearest, keys[i]);
    }
    ts_excerpt key = ts_excerpt_of(ts_bytes_of(member->key));
    return nearest.best
               ? TS_FAIL(error, "a machine has no key \"%s\"; did you mean \"%s\"?", key.text,
                         nearest.best)
               : TS_FAIL(error, "a machine has no key \"%s\"; its figures go under \"settings\"",
                         key.text);
}

static bool check_outline(const ts_json *object, ts_error *error) {
    const ts_json *format = ts_json_find(object, "format");
    if (!ts_json_find(object, "preset") || (format && strcmp(format->text, format_name) != 0)) {
        ts_error_set(
            error,
            "this is no machine: 'tilesim machine SPEC -o FILE' writes one, with a \"preset\"");
        return fail_at(object, error);
    }
    uint64_t version = MACHINE_VERSION;
    if (ts_json_has(object, "version") &&
        !ts_json_get_whole(object, "version", UINT32_MAX, &version, error)) {
        return false;
    }
    if (version != MACHINE_VERSION) {
        ts_error_set(error,
                     "the machine is of version %" PRIu64 ", and this tilesim reads version %d",
                     version, MACHINE_VERSION);
        return fail_at(object, error);
    }
    for (uint32_t i = 0; i < object->count; i++) {
        if (!check_key(&object->items[i], error) || !check_once(object, &object->items[i], error)) {
            return fail_at(&object->items[i], error);
        }
    }
    return true;
}

static bool read_settings(ts_arena *arena, const ts_json *object, ts_machine *machine,
                          ts_error *error) {
    const ts_json *settings = NULL;
    if (!ts_json_has(object, "settings")) {
        return true;
    }
    if (!ts_json_get(object, "settings", TS_JSON_OBJECT, &settings, error)) {
        return false;
    }
    for (uint32_t i = 0; i < settings->count; i++) {
        const ts_json *setting = &settings->items[i];
        const char *value = setting->text;
        if (setting->type == TS_JSON_BOOL) {
            value = ts_off_on[strcmp(value, "true") == 0];
        }
        if (!check_once(settings, setting, error) ||
            (setting->type != TS_JSON_NULL &&
             !ts_machine_set(arena, machine, setting->key, value, error))) {
            return fail_at(setting, error);
        }
    }
    return true;
}

// A node is written [x, y].
static bool read_node(const ts_json *link, const char *key, const ts_grid *grid, uint32_t *tile,
                      ts_error *error) {
    const ts_json *node = NULL;
    if (!ts_json_get(link, key, TS_JSON_ARRAY, &node, error)) {
        return false;
    }
    uint64_t x = 0;
    uint64_t y = 0;
    if (node->count != 2 ||
        !ts_parse_json_whole(ts_bytes_of(node->items[0].text), grid->width - 1, &x, error) ||
        !ts_parse_json_whole(ts_bytes_of(node->items[1].text), grid->height - 1, &y, error)) {
        ts_error_set(error, "\"%s\" must be a node of the grid, from [0, 0] to [%u, %u]", key,
                     grid->width - 1, grid->height - 1);
        return fail_at(node, error);
    }
    *tile = ts_grid_tile(grid, (uint32_t)x, (uint32_t)y);
    return true;
}

static bool read_link(const ts_json *object, const ts_grid *grid, ts_tdm_link *link,
                      ts_error *error) {
    uint64_t depth = TS_NONE;
    if (!read_node(object, "source", grid, &link->from, error) ||
        !read_node(object, "sink", grid, &link->to, error) ||
        (ts_json_has(object, "depth") &&
         !ts_json_get_whole(object, "depth", TS_NONE - 1, &depth, error))) {
        return false;
    }
    link->depth = (uint32_t)depth;
    const char *problem = ts_tdm_link_problem(grid, link);
    return !problem || TS_FAIL(error, "%s", problem) || fail_at(object, error);
}

static bool read_links(ts_arena *arena, const ts_json *object, ts_machine *machine,
                       ts_error *error) {
    const ts_json *list = NULL;
    if (!ts_json_has(object, "links")) {
        return true;
    }
    if (!ts_json_get(object, "links", TS_JSON_ARRAY, &list, error)) {
        return false;
    }
    if (machine->fabric != TS_FABRIC_TDM) {
        ts_error_set(error, "only tdm-mesh and tdm-torus take links of their own");
        return fail_at(list, error);
    }
    ts_tdm_link *links = TS_NEW(arena, ts_tdm_link, list->count + 1);
    for (uint32_t i = 0; i < list->count; i++) {
        if (!read_link(&list->items[i], &machine->grid, &links[i], error)) {
            return false;
        }
    }
    machine->tdm.links = links;
    machine->tdm.link_count = list->count;
    return ts_machine_end(machine, error) || fail_at(list, error);
}

static void write_node(ts_json_writer *json, const char *key, const ts_grid *grid, uint32_t tile) {
    ts_json_begin_array(json, key);
    ts_json_put_number(json, NULL, ts_grid_x(grid, tile));
    ts_json_put_number(json, NULL, ts_grid_y(grid, tile));
    ts_json_end_array(json);
}

static void write_links(ts_json_writer *json, const ts_machine *machine) {
    ts_json_begin_array(json, "links");
    for (uint32_t i = 0; i < machine->tdm.link_count; i++) {
        const ts_tdm_link *link = &machine->tdm.links[i];
        ts_json_begin_object(json, NULL);
        write_node(json, "source", &machine->grid, link->from);
        write_node(json, "sink", &machine->grid, link->to);
        if (link->depth != TS_NONE) {
            ts_json_put_number(json, "depth", link->depth);
        }
        ts_json_end_object(json);
    }
    ts_json_end_array(json);
}

bool ts_machine_from_json(ts_arena *arena, const ts_json *object, ts_machine *machine,
                          ts_error *error) {
    const ts_json *preset = NULL;
    if (!check_outline(object, error) ||
        !ts_json_get(object, "preset", TS_JSON_STRING, &preset, error)) {
        return false;
    }
    if (!ts_machine_begin(arena, preset->text, machine, error)) {
        return fail_at(preset, error);
    }
    return read_settings(arena, object, machine, error) &&
           (ts_machine_end(machine, error) || fail_at(object, error)) &&
           read_links(arena, object, machine, error);
}

void ts_machine_to_json(ts_arena *arena, ts_json_writer *json, const char *key,
                        const ts_machine *machine) {
    ts_json_begin_object(json, key);
    ts_json_put_string(json, "format", format_name);
    ts_json_put_number(json, "version", MACHINE_VERSION);
    ts_json_put_string(json, "preset", ts_machine_preset_text(arena, machine));
    ts_json_begin_object(json, "settings");
    const ts_machine_setting *setting = NULL;
    for (uint32_t i = 0; (setting = ts_preset_setting(machine->preset, i)); i++) {
        uint32_t value = ts_machine_get(machine, setting);
        if (setting->names) {
            ts_json_put_string(json, setting->key, ts_setting_value_text(arena, setting, value));
        } else {
            ts_json_put_number(json, setting->key, value);
        }
    }
    ts_json_end_object(json);
    if (machine->tdm.links) {
        write_links(json, machine);
    }
    ts_json_end_object(json);
}
