// Small JSON documents read whole, and JSON of any size written. Large files are read with
// json_stream.h.
#ifndef TS_SIM_IO_JSON_H
#define TS_SIM_IO_JSON_H

#include "sim/io/input.h"
#include "sim/io/output.h"

typedef enum {
    TS_JSON_NULL,
    TS_JSON_BOOL,
    TS_JSON_NUMBER,
    TS_JSON_STRING,
    TS_JSON_ARRAY,
    TS_JSON_OBJECT,
} ts_json_type;

typedef struct ts_json {
    ts_json_type type;
    uint32_t count; // of an array's items or an object's members
    const struct ts_json *items;
    const char *key;  // of a member, else NULL
    const char *text; // a string, a number as it was written, "true" or "false"; else ""
    const char *file;
    uint64_t line;
} ts_json;

TS_API bool ts_json_load(ts_arena *arena, const char *path, const ts_json **root, ts_error *error);
TS_API bool ts_json_load_input(ts_arena *arena, ts_input *input, const ts_json **root,
                               ts_error *error);

// A member, or NULL. The object may be NULL, or no object.
TS_API const ts_json *ts_json_find(const ts_json *object, const char *key);

// A null counts as absent.
static inline bool ts_json_has(const ts_json *object, const char *key) {
    const ts_json *member = ts_json_find(object, key);
    return member && member->type != TS_JSON_NULL;
}

// Members that must be there. Errors read `manifest.json: line 4: "seed" must be a number`.
TS_API bool ts_json_get(const ts_json *object, const char *key, ts_json_type type,
                        const ts_json **member, ts_error *error);
TS_API bool ts_json_get_string(const ts_json *object, const char *key, const char **value,
                               ts_error *error);
TS_API bool ts_json_get_whole(const ts_json *object, const char *key, uint64_t max, uint64_t *value,
                              ts_error *error);
TS_API bool ts_json_get_real(const ts_json *object, const char *key, double *value,
                             ts_error *error);

// Writing. `key` names a member of the open object, and is NULL in an array and at the top.
// Failures come out when the output is committed.
typedef struct ts_json_writer ts_json_writer;

TS_API ts_json_writer *ts_json_writer_new(ts_arena *arena, ts_output *output, bool indented);
TS_API void ts_json_begin_object(ts_json_writer *json, const char *key);
TS_API void ts_json_end_object(ts_json_writer *json);
TS_API void ts_json_begin_array(ts_json_writer *json, const char *key);
TS_API void ts_json_end_array(ts_json_writer *json);

// Bytes that are not UTF-8 become U+FFFD.
TS_API void ts_json_put_string(ts_json_writer *json, const char *key, const char *text);
TS_API void ts_json_put_number(ts_json_writer *json, const char *key, uint64_t number);

// A number that is not finite becomes null.
TS_API void ts_json_put_real(ts_json_writer *json, const char *key, double number, int decimals);
TS_API void ts_json_put_bool(ts_json_writer *json, const char *key, bool value);
TS_API void ts_json_put_null(ts_json_writer *json, const char *key);
TS_API void ts_json_put_tree(ts_json_writer *json, const char *key, const ts_json *value);

#endif
