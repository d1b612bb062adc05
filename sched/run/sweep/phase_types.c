#include "sched/run/sweep/phase_types.h"

#include "sim/base/sort.h"
#include "sim/io/json.h"

typedef enum {
    COUNT,
    WIDE_COUNT,
    SPREAD,
    TEXT,
} field_type;

typedef struct {
    const char *key;
    field_type type;
    size_t offset;
} field_spec;

#define AT(member) offsetof(ts_traffic, member)

static const field_spec fields[] = {
    {"phase", COUNT, AT(phase)},
    {"label", TEXT, AT(label)},
    {"tile_count", COUNT, AT(tile_count)},
    {"senders", COUNT, AT(senders)},
    {"receivers", COUNT, AT(receivers)},
    {"transfers", COUNT, AT(transfers)},
    {"destinations", COUNT, AT(destinations)},
    {"multicast_transfers", COUNT, AT(multicasts)},
    {"loopback_transfers", COUNT, AT(loopbacks)},
    {"fan_out", SPREAD, AT(fan_out)},
    {"words", SPREAD, AT(words)},
    {"words_sent", WIDE_COUNT, AT(words_sent)},
    {"words_delivered", WIDE_COUNT, AT(words_delivered)},
    {"repeat_iterations", COUNT, AT(iterations)},
    {"moving_transfers", COUNT, AT(moving)},
    {"pairable_transfers", COUNT, AT(pairable)},
    {"paired_transfers", COUNT, AT(paired)},
    {"dependency_depth", COUNT, AT(dependency_depth)},
    {"conflict_tiles", COUNT, AT(conflict_tiles)},
};

static void put_spread(ts_json_writer *json, const char *key, const ts_spread *spread) {
    ts_json_begin_object(json, key);
    ts_json_put_number(json, "min", spread->min);
    ts_json_put_number(json, "median", spread->median);
    ts_json_put_real(json, "mean", spread->mean, 2);
    ts_json_put_number(json, "max", spread->max);
    ts_json_end_object(json);
}

static void put_field(ts_json_writer *json, const field_spec *field, const void *value) {
    switch (field->type) {
    case COUNT:
        ts_json_put_number(json, field->key, *(const uint32_t *)value);
        break;
    case WIDE_COUNT:
        ts_json_put_number(json, field->key, *(const uint64_t *)value);
        break;
    case SPREAD:
        put_spread(json, field->key, value);
        break;
    case TEXT:
        ts_json_put_string(json, field->key, *(const char *const *)value);
        break;
    }
}

bool ts_phase_types_write(ts_arena *arena, const char *path, const ts_traffic_list *phases,
                          ts_error *error) {
    ts_output *output;
    if (!ts_output_open(arena, path, &output, error)) {
        return false;
    }
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, phases->count);
    for (uint32_t i = 0; i < phases->count; i++) {
        order[i] = (ts_keyed){phases->items[i].phase, i};
    }
    ts_sort_keyed(arena, order, phases->count);

    ts_json_writer *json = ts_json_writer_new(arena, output, true);
    ts_json_begin_object(json, NULL);
    ts_json_begin_array(json, "phases");
    for (uint32_t i = 0; i < phases->count; i++) {
        if (i > 0 && order[i].key == order[i - 1].key) {
            continue;
        }
        ts_json_begin_object(json, NULL);
        for (const field_spec *field = fields; field < fields + TS_COUNT(fields); field++) {
            put_field(json, field, (const char *)&phases->items[order[i].index] + field->offset);
        }
        ts_json_end_object(json);
    }
    ts_json_end_array(json);
    ts_json_end_object(json);
    return ts_output_commit(output, error);
}

static bool get_count(const ts_json *object, const char *key, uint32_t *count, ts_error *error) {
    uint64_t value = 0;
    bool found = ts_json_get_whole(object, key, UINT32_MAX, &value, error);
    *count = (uint32_t)value;
    return found;
}

static bool get_spread(const ts_json *object, const char *key, ts_spread *spread, ts_error *error) {
    const ts_json *member;
    return ts_json_get(object, key, TS_JSON_OBJECT, &member, error) &&
           get_count(member, "min", &spread->min, error) &&
           get_count(member, "median", &spread->median, error) &&
           ts_json_get_real(member, "mean", &spread->mean, error) &&
           get_count(member, "max", &spread->max, error);
}

static bool get_field(const ts_json *object, const field_spec *field, void *value,
                      ts_error *error) {
    switch (field->type) {
    case COUNT:
        return get_count(object, field->key, value, error);
    case WIDE_COUNT:
        return ts_json_get_whole(object, field->key, UINT64_MAX, value, error);
    case SPREAD:
        return get_spread(object, field->key, value, error);
    case TEXT:
        return ts_json_get_string(object, field->key, value, error);
    }
    return false;
}

bool ts_phase_types_load(ts_arena *arena, const char *path, ts_traffic_list *phases,
                         ts_error *error) {
    const ts_json *root;
    const ts_json *list;
    if (!ts_json_load(arena, path, &root, error) ||
        !ts_json_get(root, "phases", TS_JSON_ARRAY, &list, error)) {
        return false;
    }
    for (uint32_t i = 0; i < list->count; i++) {
        ts_traffic traffic = {0};
        for (const field_spec *field = fields; field < fields + TS_COUNT(fields); field++) {
            if (!get_field(&list->items[i], field, (char *)&traffic + field->offset, error)) {
                return false;
            }
        }
        *TS_PUSH(arena, phases) = traffic;
    }
    return true;
}
