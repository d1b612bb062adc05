#include "sim/io/json.h"

#include "sim/base/format.h"
#include "sim/base/text.h"
#include "sim/io/json_stream.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <yajl/yajl_gen.h>

enum {
    NUMBER_BYTES = 400, // the largest double has 309 digits
};

struct ts_json_writer {
    ts_arena *arena;
    yajl_gen yajl;
    TS_VECTOR(unsigned char) text;
};

static void print(void *output, const char *text, size_t size) {
    ts_output_write(output, text, size);
}

static void release(void *yajl) {
    yajl_gen_free(yajl);
}

ts_json_writer *ts_json_writer_new(ts_arena *arena, ts_output *output, bool indented) {
    ts_json_writer *json = TS_NEW(arena, ts_json_writer, 1);
    json->arena = arena;
    yajl_alloc_funcs allocator = ts_yajl_allocator(arena);
    json->yajl = yajl_gen_alloc(&allocator);
    ts_arena_defer(arena, release, json->yajl);
    yajl_gen_config(json->yajl, yajl_gen_print_callback, print, output);
    yajl_gen_config(json->yajl, yajl_gen_beautify, (int)indented);
    yajl_gen_config(json->yajl, yajl_gen_indent_string, "  ");
    return json;
}

// yajl fails only where the calls do not nest as JSON does.
static void must(yajl_gen_status status) {
    assert(status == yajl_gen_status_ok);
    (void)status;
}

static void put_text(ts_json_writer *json, const char *text) {
    static const unsigned char replacement[] = {0xef, 0xbf, 0xbd};
    TS_RESERVE(json->arena, &json->text, sizeof replacement * strlen(text) + 1);
    size_t used = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t size = ts_utf8_size((const char *)at);
        memcpy(json->text.items + used, size ? at : replacement, size ? size : sizeof replacement);
        used += size ? size : sizeof replacement;
        at += size ? size : 1;
    }
    must(yajl_gen_string(json->yajl, json->text.items, used));
}

static yajl_gen after_key(ts_json_writer *json, const char *key) {
    if (key) {
        put_text(json, key);
    }
    return json->yajl;
}

static void put_digits(ts_json_writer *json, const char *key, const char *digits) {
    must(yajl_gen_number(after_key(json, key), digits, strlen(digits)));
}

void ts_json_begin_object(ts_json_writer *json, const char *key) {
    must(yajl_gen_map_open(after_key(json, key)));
}

void ts_json_end_object(ts_json_writer *json) {
    must(yajl_gen_map_close(json->yajl));
}

void ts_json_begin_array(ts_json_writer *json, const char *key) {
    must(yajl_gen_array_open(after_key(json, key)));
}

void ts_json_end_array(ts_json_writer *json) {
    must(yajl_gen_array_close(json->yajl));
}

void ts_json_put_string(ts_json_writer *json, const char *key, const char *text) {
    after_key(json, key);
    put_text(json, text);
}

void ts_json_put_number(ts_json_writer *json, const char *key, uint64_t number) {
    char digits[NUMBER_BYTES];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    put_digits(json, key, digits);
}

void ts_json_put_real(ts_json_writer *json, const char *key, double number, int decimals) {
    if (!isfinite(number)) {
        ts_json_put_null(json, key);
        return;
    }
    char digits[NUMBER_BYTES];
    ts_snprintf(digits, sizeof digits, "%.*f", decimals, number);
    put_digits(json, key, digits);
}

void ts_json_put_bool(ts_json_writer *json, const char *key, bool value) {
    must(yajl_gen_bool(after_key(json, key), value));
}

void ts_json_put_null(ts_json_writer *json, const char *key) {
    must(yajl_gen_null(after_key(json, key)));
}

static void put_items(ts_json_writer *json, const ts_json *parent) {
    for (uint32_t i = 0; i < parent->count; i++) {
        ts_json_put_tree(json, parent->items[i].key, &parent->items[i]);
    }
}

void ts_json_put_tree(ts_json_writer *json, const char *key, const ts_json *value) {
    switch (value->type) {
    case TS_JSON_NULL:
        ts_json_put_null(json, key);
        break;
    case TS_JSON_BOOL:
        ts_json_put_bool(json, key, strcmp(value->text, "true") == 0);
        break;
    case TS_JSON_NUMBER:
        put_digits(json, key, value->text);
        break;
    case TS_JSON_STRING:
        ts_json_put_string(json, key, value->text);
        break;
    case TS_JSON_ARRAY:
        ts_json_begin_array(json, key);
        put_items(json, value);
        ts_json_end_array(json);
        break;
    case TS_JSON_OBJECT:
        ts_json_begin_object(json, key);
        put_items(json, value);
        ts_json_end_object(json);
        break;
    }
}
