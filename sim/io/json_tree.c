#include "sim/io/json.h"

#include "sim/io/json_stream.h"
#include "sim/io/number.h"

#include <inttypes.h>

typedef struct {
    ts_arena *arena;
    ts_json_stream *stream;
    const char *file;
} loader;

static const char *copy_text(const loader *load, const ts_token *token) {
    ts_bytes text = ts_token_text(load->stream, token);
    return memcpy(TS_NEW(load->arena, char, text.size + 1), text.bytes, text.size);
}

static bool load_value(const loader *load, const ts_token *token, ts_json *value, ts_error *error);

static bool load_items(const loader *load, ts_json *parent, ts_error *error) {
    TS_VECTOR(ts_json) items = {0};
    const ts_token *token = NULL;
    while ((token = ts_json_take(load->stream))->kind != TS_TOKEN_CLOSE) {
        const char *key = NULL;
        if (token->kind == TS_TOKEN_KEY) {
            key = copy_text(load, token);
            token = ts_json_take(load->stream);
        }
        ts_json *item = TS_PUSH(load->arena, &items);
        if (!load_value(load, token, item, error)) {
            return false;
        }
        item->key = key;
    }
    parent->items = items.items;
    parent->count = items.count;
    return true;
}

static bool load_value(const loader *load, const ts_token *token, ts_json *value, ts_error *error) {
    *value = (ts_json){.text = "", .file = load->file, .line = ts_json_line(load->stream)};
    switch (token->kind) {
    case TS_TOKEN_WHOLE:
        value->type = TS_JSON_NUMBER;
        value->text = ts_format(load->arena, "%u", token->value);
        return true;
    case TS_TOKEN_NUMBER:
        value->type = TS_JSON_NUMBER;
        value->text = copy_text(load, token);
        return true;
    case TS_TOKEN_STRING:
    case TS_TOKEN_BOOL:
        value->type = token->kind == TS_TOKEN_BOOL ? TS_JSON_BOOL : TS_JSON_STRING;
        value->text = copy_text(load, token);
        return true;
    case TS_TOKEN_NULL:
        value->type = TS_JSON_NULL;
        return true;
    case TS_TOKEN_OBJECT:
    case TS_TOKEN_ARRAY:
        value->type = token->kind == TS_TOKEN_ARRAY ? TS_JSON_ARRAY : TS_JSON_OBJECT;
        return load_items(load, value, error);
    case TS_TOKEN_KEY:
    case TS_TOKEN_CLOSE:
    case TS_TOKEN_FAILED:
        break;
    }
    return TS_JSON_UNEXPECTED(load->stream, "this", "a value", error);
}

bool ts_json_load_input(ts_arena *arena, ts_input *input, const ts_json **root, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    loader load = {arena, ts_json_stream_new(scratch, input),
                   ts_format(arena, "%s", ts_input_name(input))};
    ts_json *value = TS_NEW(arena, ts_json, 1);
    *root = value;
    bool loaded = load_value(&load, ts_json_take(load.stream), value, error) &&
                  ts_json_finish(load.stream, error);
    ts_arena_free(scratch);
    return loaded || TS_FAIL_AT(error, "%s", load.file);
}

bool ts_json_load(ts_arena *arena, const char *path, const ts_json **root, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_input *input = NULL;
    bool loaded = ts_input_open(scratch, path, &input, error) &&
                  ts_json_load_input(arena, input, root, error);
    ts_arena_free(scratch);
    return loaded;
}

const ts_json *ts_json_find(const ts_json *object, const char *key) {
    for (uint32_t i = 0; object && object->type == TS_JSON_OBJECT && i < object->count; i++) {
        if (strcmp(object->items[i].key, key) == 0) {
            return &object->items[i];
        }
    }
    return NULL;
}

static bool fail_at(const ts_json *value, ts_error *error) {
    return TS_FAIL_AT(error, "%s: line %" PRIu64, value->file, value->line);
}

bool ts_json_get(const ts_json *object, const char *key, ts_json_type type, const ts_json **member,
                 ts_error *error) {
    static const char *const type_names[] = {
        [TS_JSON_NULL] = "null",       [TS_JSON_BOOL] = "true or false",
        [TS_JSON_NUMBER] = "a number", [TS_JSON_STRING] = "a string",
        [TS_JSON_ARRAY] = "a list",    [TS_JSON_OBJECT] = "an object",
    };
    *member = ts_json_find(object, key);
    if (!*member) {
        ts_error_set(error, "\"%s\" is missing", key);
        return fail_at(object, error);
    }
    if ((*member)->type != type) {
        ts_error_set(error, "\"%s\" must be %s", key, type_names[type]);
        return fail_at(*member, error);
    }
    return true;
}

bool ts_json_get_string(const ts_json *object, const char *key, const char **value,
                        ts_error *error) {
    const ts_json *member = NULL;
    if (!ts_json_get(object, key, TS_JSON_STRING, &member, error)) {
        return false;
    }
    *value = member->text;
    return true;
}

static bool fail_in_member(const ts_json *member, ts_error *error) {
    ts_error_prefix(error, "\"%s\"", member->key);
    return fail_at(member, error);
}

bool ts_json_get_whole(const ts_json *object, const char *key, uint64_t max, uint64_t *value,
                       ts_error *error) {
    const ts_json *member = ts_json_find(object, key);
    bool hex = member && ts_is_hex_number(ts_bytes_of(member->text));
    return (hex || ts_json_get(object, key, TS_JSON_NUMBER, &member, error)) &&
           (ts_parse_json_whole(ts_bytes_of(member->text), max, value, error) ||
            fail_in_member(member, error));
}

bool ts_json_get_real(const ts_json *object, const char *key, double *value, ts_error *error) {
    const ts_json *member = NULL;
    return ts_json_get(object, key, TS_JSON_NUMBER, &member, error) &&
           (ts_parse_real(ts_bytes_of(member->text), false, value, error) ||
            fail_in_member(member, error));
}
