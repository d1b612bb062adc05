#include "sim/io/json_stream.h"

#include "sim/base/limits.h"
#include "sim/io/number.h"
#include "sim/io/unpack.h"

#include <inttypes.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

enum {
    SLICE_BYTES = 1 << 14, // few enough that their tokens stay in the cache
    WHOLE_DIGITS = 10,
};

typedef struct {
    uint64_t line, column; // from 0
} position;

typedef struct ts_json_parser {
    ts_json_stream stream;
    ts_arena *arena;
    ts_input *input;
    yajl_handle yajl;
    uint32_t depth;
    ts_bytes unread, slice;
    size_t counted; // bytes of the slice up to `at`
    position at;
    size_t silent_bytes; // since the last token
    bool ended, failed;
    ts_error failure;
} json_parser;

static void count_lines(json_parser *parser, size_t end) {
    const char *bytes = parser->slice.bytes;
    end = TS_MIN(end, parser->slice.size);
    while (parser->counted < end) {
        const char *newline = memchr(bytes + parser->counted, '\n', end - parser->counted);
        if (newline) {
            parser->at = (position){parser->at.line + 1, 0};
            parser->counted = (size_t)(newline - bytes) + 1;
        } else {
            parser->at.column += end - parser->counted;
            parser->counted = end;
        }
    }
}

static void append_position(const json_parser *parser, ts_error *error) {
    ts_error cause = *error;
    ts_error_set(error, "%s (line %" PRIu64 ", column %" PRIu64 ")", cause.message,
                 parser->at.line + 1, TS_MAX(parser->at.column, 1));
}

static const ts_token *last_token(const ts_json_stream *json) {
    return &json->queue.items[json->next - 1];
}

uint64_t ts_json_line(ts_json_stream *json) {
    count_lines(json->parser, last_token(json)->end);
    return json->parser->at.line + 1;
}

void ts_json_locate(ts_json_stream *json, ts_error *error) {
    count_lines(json->parser, last_token(json)->end);
    append_position(json->parser, error);
}

static inline int push(json_parser *parser, ts_token_kind kind, uint32_t value, uint32_t size) {
    uint32_t end = (uint32_t)yajl_get_bytes_consumed(parser->yajl);
    *TS_PUSH(parser->arena, &parser->stream.queue) = (ts_token){kind, value, size, end};
    return 1;
}

static int push_text(json_parser *parser, ts_token_kind kind, const void *text, size_t size) {
    uint32_t start = parser->stream.text.count;
    TS_RESERVE(parser->arena, &parser->stream.text, start + size + 1);
    memcpy(parser->stream.text.items + start, text, size);
    parser->stream.text.count += (uint32_t)size;
    return push(parser, kind, start, (uint32_t)size);
}

static int on_null(void *parser) {
    return push_text(parser, TS_TOKEN_NULL, "null", strlen("null"));
}

static int on_bool(void *parser, int value) {
    const char *text = value ? "true" : "false";
    return push_text(parser, TS_TOKEN_BOOL, text, strlen(text));
}

static int on_number(void *parser, const char *text, size_t size) {
    uint64_t value = 0;
    bool plain = size <= WHOLE_DIGITS;
    for (size_t i = 0; plain && i < size; i++) {
        uint32_t digit = (uint32_t)text[i] - '0';
        plain = digit < 10;
        value = value * 10 + digit;
    }
    return plain && value <= UINT32_MAX ? push(parser, TS_TOKEN_WHOLE, (uint32_t)value, 0)
                                        : push_text(parser, TS_TOKEN_NUMBER, text, size);
}

static int on_string(void *parser, const unsigned char *text, size_t size) {
    return push_text(parser, TS_TOKEN_STRING, text, size);
}

static int on_key(void *parser, const unsigned char *text, size_t size) {
    return push_text(parser, TS_TOKEN_KEY, text, size);
}

static int open_nested(json_parser *parser, ts_token_kind kind) {
    return ++parser->depth <= TS_MAX_NESTING && push(parser, kind, 0, 0);
}

static int on_object(void *parser) {
    return open_nested(parser, TS_TOKEN_OBJECT);
}

static int on_array(void *parser) {
    return open_nested(parser, TS_TOKEN_ARRAY);
}

static int on_close(void *context) {
    json_parser *parser = context;
    parser->depth--;
    return push(parser, TS_TOKEN_CLOSE, 0, 0);
}

// yajl does not check its allocations.
static void *reallocate(void *arena, void *memory, size_t size) {
    memory = realloc(memory, size);
    if (!memory) {
        ts_arena_exhausted(arena);
    }
    return memory;
}

static void *allocate(void *arena, size_t size) {
    return reallocate(arena, NULL, size);
}

static void deallocate(void *arena, void *memory) {
    (void)arena;
    free(memory);
}

yajl_alloc_funcs ts_yajl_allocator(ts_arena *arena) {
    return (yajl_alloc_funcs){allocate, reallocate, deallocate, arena};
}

static void release(void *yajl) {
    yajl_free(yajl);
}

ts_json_stream *ts_json_stream_new(ts_arena *arena, ts_input *input) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_bool,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    json_parser *parser = TS_NEW(arena, json_parser, 1);
    parser->stream.parser = parser;
    parser->arena = arena;
    parser->input = input;
    parser->at.line = ts_input_skipped_lines(input);
    yajl_alloc_funcs allocator = ts_yajl_allocator(arena);
    parser->yajl = yajl_alloc(&callbacks, &allocator, parser);
    ts_arena_defer(arena, release, parser->yajl);
    // A note in some other encoding, under a key that is ignored, does no harm.
    yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
    yajl_config(parser->yajl, yajl_allow_comments, 1);
    TS_RESERVE(arena, &parser->stream.text, 1);
    if (ts_input_is_xml(input)) {
        parser->failed = true;
        ts_error_set(&parser->failure, "this is XML, but JSON is needed");
    }
    return &parser->stream;
}

static void describe_failure(json_parser *parser, yajl_status status) {
    parser->failed = true;
    if (status == yajl_status_client_canceled) {
        ts_error_set(&parser->failure, "the JSON is nested more than %d deep", TS_MAX_NESTING);
    } else if (parser->ended) {
        ts_error_set(&parser->failure, "the JSON ends too soon: the file is truncated");
    } else {
        char *message = (char *)yajl_get_error(parser->yajl, 0, NULL, 0);
        const char *colon = strstr(message, ": "); // after "parse error"
        const char *cause = colon ? colon + 2 : message;
        ts_error_set(&parser->failure, "bad JSON: %.*s", (int)strcspn(cause, ".\n"), cause);
        yajl_free_error(parser->yajl, (unsigned char *)message);
    }
}

// The input has named the file, which the reader will do again.
static void fail_with_input_error(json_parser *parser, const ts_error *error) {
    const char *cause = strstr(
        error->message + TS_MIN(strlen(ts_input_name(parser->input)), strlen(error->message)),
        ": ");
    parser->failed = true;
    ts_error_set(&parser->failure, "%s", cause ? cause + 2 : error->message);
}

static void parse_slice(json_parser *parser) {
    count_lines(parser, parser->slice.size);
    parser->slice.size = parser->counted = 0;
    ts_error error;
    if (!parser->unread.size && !ts_input_read(parser->input, &parser->unread, &error)) {
        fail_with_input_error(parser, &error);
        return;
    }
    // yajl scans an unfinished token again with each slice, so inside one the slices are long.
    size_t size = parser->silent_bytes ? parser->unread.size : SLICE_BYTES;
    parser->slice = (ts_bytes){parser->unread.bytes, TS_MIN(parser->unread.size, size)};
    parser->unread = ts_bytes_after(parser->unread, parser->slice.size);
    parser->ended = parser->slice.size == 0;
    yajl_status status = parser->ended
                             ? yajl_complete_parse(parser->yajl)
                             : yajl_parse(parser->yajl, (const unsigned char *)parser->slice.bytes,
                                          parser->slice.size);
    parser->silent_bytes =
        parser->stream.queue.count ? 0 : parser->silent_bytes + parser->slice.size;
    if (status != yajl_status_ok) {
        describe_failure(parser, status);
    } else if (parser->silent_bytes > TS_MAX_JSON_TOKEN_BYTES) {
        parser->failed = true;
        ts_error_set(&parser->failure, "a single value or gap in the JSON is longer than %d MiB",
                     TS_MAX_JSON_TOKEN_BYTES >> 20);
    }
}

void ts_json_refill(ts_json_stream *json) {
    json_parser *parser = json->parser;
    json->next = json->queue.count = json->text.count = 0;
    while (!json->queue.count && !parser->ended && !parser->failed) {
        parse_slice(parser);
    }
    if (!json->queue.count) {
        push(parser, TS_TOKEN_FAILED, 0, 0);
    }
}

static bool stream_failure(ts_json_stream *json, ts_error *error) {
    return TS_JSON_FAIL(json, error, "%s", json->parser->failure.message);
}

void ts_json_unexpected(ts_json_stream *json, const char *what, const char *expected,
                        ts_error *error) {
    const ts_token *token = last_token(json);
    ts_error found;
    switch (token->kind) {
    case TS_TOKEN_WHOLE:
        ts_error_set(&found, "%u", token->value);
        break;
    case TS_TOKEN_NUMBER:
    case TS_TOKEN_BOOL:
    case TS_TOKEN_NULL:
        ts_error_set(&found, "%s", ts_excerpt_of(ts_token_text(json, token)).text);
        break;
    case TS_TOKEN_STRING:
    case TS_TOKEN_KEY:
        ts_error_set(&found, "\"%s\"", ts_excerpt_of(ts_token_text(json, token)).text);
        break;
    case TS_TOKEN_OBJECT:
        ts_error_set(&found, "an object");
        break;
    case TS_TOKEN_ARRAY:
        ts_error_set(&found, "a list");
        break;
    case TS_TOKEN_CLOSE:
        ts_error_set(&found, "missing");
        break;
    case TS_TOKEN_FAILED:
        stream_failure(json, error);
        return;
    }
    ts_error_set(error, "%s must be %s, not %s", what, expected, found.message);
    ts_json_locate(json, error);
}

static bool is_number(const ts_json_stream *json, const ts_token *token) {
    return token->kind == TS_TOKEN_WHOLE || token->kind == TS_TOKEN_NUMBER ||
           (token->kind == TS_TOKEN_STRING && ts_is_hex_number(ts_token_text(json, token)));
}

bool ts_json_convert_whole(ts_json_stream *json, const char *what, uint32_t *value,
                           ts_error *error) {
    const ts_token *token = last_token(json);
    if (!is_number(json, token)) {
        return TS_JSON_UNEXPECTED(json, what, "a number", error);
    }
    uint64_t whole = 0;
    if (!ts_parse_json_whole(ts_token_text(json, token), UINT32_MAX, &whole, error)) {
        ts_error_prefix(error, "%s", what);
        ts_json_locate(json, error);
        return false;
    }
    *value = (uint32_t)whole;
    return true;
}

bool ts_json_take_list(ts_json_stream *json, const char *what, uint32_t most, ts_arena *arena,
                       ts_indices *values, ts_error *error) {
    const ts_token *token = ts_json_take(json);
    if (is_number(json, token)) {
        return ts_json_whole(json, token, what, TS_PUSH(arena, values), error);
    }
    if (token->kind != TS_TOKEN_ARRAY) {
        return TS_JSON_UNEXPECTED(json, what, "a list of numbers", error);
    }
    for (uint32_t count = 0; (token = ts_json_take(json))->kind != TS_TOKEN_CLOSE; count++) {
        if (!ts_json_whole(json, token, what, TS_PUSH(arena, values), error)) {
            return false;
        }
        if (count == most) {
            return TS_JSON_FAIL(json, error, "%s has more entries than the limit of %u", what,
                                most);
        }
    }
    return true;
}

bool ts_json_skip(ts_json_stream *json, ts_error *error) {
    int depth = 0;
    do {
        ts_token_kind kind = ts_json_take(json)->kind;
        if (kind == TS_TOKEN_FAILED) {
            return stream_failure(json, error);
        }
        depth += (kind == TS_TOKEN_OBJECT || kind == TS_TOKEN_ARRAY) - (kind == TS_TOKEN_CLOSE);
    } while (depth > 0);
    return true;
}

static uint32_t find_name(ts_bytes key, const ts_bytes *names, uint32_t name_count) {
    for (uint32_t i = 0; i < name_count; i++) {
        if (key.size == names[i].size && key.bytes[0] == names[i].bytes[0] &&
            memcmp(key.bytes, names[i].bytes, key.size) == 0) {
            return i;
        }
    }
    return TS_NONE;
}

static bool null_is_next(ts_json_stream *json) {
    bool null = ts_json_take(json)->kind == TS_TOKEN_NULL;
    json->next--;
    return null;
}

bool ts_json_take_key(ts_json_stream *json, const ts_bytes *names, uint32_t name_count,
                      uint32_t *seen, uint32_t *index, ts_error *error) {
    for (;;) {
        const ts_token *token = ts_json_take(json);
        *index = TS_NONE;
        if (token->kind != TS_TOKEN_KEY) {
            return token->kind == TS_TOKEN_CLOSE || stream_failure(json, error);
        }
        *index = find_name(ts_token_text(json, token), names, name_count);
        if (*index != TS_NONE && *seen >> *index & 1) {
            return TS_JSON_FAIL(json, error, "\"%s\" is given twice", names[*index].bytes);
        }
        if (*index != TS_NONE && !null_is_next(json)) {
            *seen |= 1U << *index;
            return true;
        }
        if (!ts_json_skip(json, error)) {
            return false;
        }
    }
}

bool ts_json_require(ts_json_stream *json, const ts_bytes *names, uint32_t required, uint32_t seen,
                     ts_error *error) {
    uint32_t missing = required & ~seen;
    return !missing ||
           TS_JSON_FAIL(json, error, "\"%s\" is missing", names[__builtin_ctz(missing)].bytes);
}

bool ts_json_finish(ts_json_stream *json, ts_error *error) {
    ts_json_take(json); // yajl gives no token after the top value
    return !json->parser->failed || stream_failure(json, error);
}
