// JSON a token at a time, in constant memory. yajl pushes the tokens of each chunk into a queue,
// so that readers can pull them and be written as plain recursive descent.
//
// Errors give the line and column but not the file, so that readers can name the phase before them.
#ifndef TS_SIM_IO_JSON_STREAM_H
#define TS_SIM_IO_JSON_STREAM_H

#include "sim/base/vector.h"
#include "sim/io/input.h"

#include <string.h>
#include <yajl/yajl_common.h>

typedef enum {
    TS_TOKEN_WHOLE, // plain digits that fit 32 bits, which is nearly every token of a large file
    TS_TOKEN_NUMBER,
    TS_TOKEN_STRING,
    TS_TOKEN_BOOL,
    TS_TOKEN_NULL,
    TS_TOKEN_KEY,
    TS_TOKEN_OBJECT,
    TS_TOKEN_ARRAY,
    TS_TOKEN_CLOSE,  // of either
    TS_TOKEN_FAILED, // from the first error on, and after the document's end
} ts_token_kind;

typedef struct {
    ts_token_kind kind;
    uint32_t value; // the number, or where the text starts
    uint32_t size;  // of the text
    uint32_t end;   // in the chunk
} ts_token;

typedef struct {
    TS_VECTOR(ts_token) queue;
    uint32_t next;
    TS_VECTOR(char) text;
    struct ts_json_parser *parser;
} ts_json_stream;

// Makes yajl go to the arena's guard when memory runs out.
yajl_alloc_funcs ts_yajl_allocator(ts_arena *arena);

ts_json_stream *ts_json_stream_new(ts_arena *arena, ts_input *input);
void ts_json_refill(ts_json_stream *json);

// The token lasts until the next one is taken.
static inline const ts_token *ts_json_take(ts_json_stream *json) {
    if (json->next == json->queue.count) {
        ts_json_refill(json);
    }
    return &json->queue.items[json->next++];
}

// Of any token from TS_TOKEN_NUMBER to TS_TOKEN_KEY.
static inline ts_bytes ts_token_text(const ts_json_stream *json, const ts_token *token) {
    return (ts_bytes){json->text.items + token->value, token->size};
}

static inline bool ts_token_is(const ts_json_stream *json, const ts_token *token,
                               const char *text) {
    return token->size == strlen(text) &&
           memcmp(json->text.items + token->value, text, strlen(text)) == 0;
}

// These concern the token that was taken last.
uint64_t ts_json_line(ts_json_stream *json);
void ts_json_locate(ts_json_stream *json, ts_error *error); // appends the line and column

#define TS_JSON_FAIL(json, error, ...) \
    (ts_error_set(error, __VA_ARGS__), ts_json_locate(json, error), false)

// Sets the error to "WHAT must be EXPECTED, not ...", or to the stream's own if it has failed.
void ts_json_unexpected(ts_json_stream *json, const char *what, const char *expected,
                        ts_error *error);

#define TS_JSON_UNEXPECTED(json, what, expected, error) \
    (ts_json_unexpected(json, what, expected, error), false)

// The value of the last token where it is no TS_TOKEN_WHOLE: 4096.0 is whole too.
bool ts_json_convert_whole(ts_json_stream *json, const char *what, uint32_t *value,
                           ts_error *error);

static inline bool ts_json_whole(ts_json_stream *json, const ts_token *token, const char *what,
                                 uint32_t *value, ts_error *error) {
    *value = token->value;
    return token->kind == TS_TOKEN_WHOLE || ts_json_convert_whole(json, what, value, error);
}

static inline bool ts_json_take_whole(ts_json_stream *json, const char *what, uint32_t *value,
                                      ts_error *error) {
    return ts_json_whole(json, ts_json_take(json), what, value, error);
}

// Appends a list of at most `most` whole numbers. A lone number counts as a list of one.
bool ts_json_take_list(ts_json_stream *json, const char *what, uint32_t most, ts_arena *arena,
                       ts_indices *values, ts_error *error);

// Takes a whole value and forgets it.
bool ts_json_skip(ts_json_stream *json, ts_error *error);

// Takes the key of the open object's next member that is among the names, skipping other members
// and those that are null, and gives its index. `seen` has a bit for each key found so far, since a
// key given twice is an error. At the object's end the index is TS_NONE.
bool ts_json_take_key(ts_json_stream *json, const ts_bytes *names, uint32_t name_count,
                      uint32_t *seen, uint32_t *index, ts_error *error);

#define TS_KEY(name) \
    { name, sizeof(name) - 1 }

// Checks that `seen` has the bits of `required`.
bool ts_json_require(ts_json_stream *json, const ts_bytes *names, uint32_t required, uint32_t seen,
                     ts_error *error);

// After the top value: checks that nothing follows it.
bool ts_json_finish(ts_json_stream *json, ts_error *error);

#endif
