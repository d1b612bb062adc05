#include "sim/io/contents.h"

#include "sim/io/csv_header.h"
#include "sim/io/json_stream.h"

enum {
    TOP_DEPTH = 1,
    PHASE_DEPTH = 3,
};

static ts_contents json_contents(ts_json_stream *json) {
    int depth = 0;
    for (const ts_token *token; (token = ts_json_take(json))->kind != TS_TOKEN_FAILED;) {
        depth += token->kind == TS_TOKEN_OBJECT || token->kind == TS_TOKEN_ARRAY;
        depth -= token->kind == TS_TOKEN_CLOSE;
        bool top = depth == TOP_DEPTH;
        bool phase_key = depth == PHASE_DEPTH && token->kind == TS_TOKEN_KEY;
        if ((top && ts_token_is(json, token, "schema_version")) ||
            (phase_key && ts_token_is(json, token, "transfers"))) {
            return TS_HOLDS_CAPTURE;
        }
        if ((top && ts_token_is(json, token, TS_ROWS_FORMAT)) ||
            (phase_key && ts_token_is(json, token, "rows"))) {
            return TS_HOLDS_ROWS;
        }
    }
    return TS_HOLDS_OTHER;
}

static bool has_header(ts_csv_record *record, ts_bytes text, const ts_csv_column *columns,
                       size_t count) {
    ts_csv_table table = {.columns = columns, .column_count = count};
    return ts_csv_find_header(record, text, &table).matches == count;
}

static ts_contents csv_contents(ts_csv_record *record, ts_bytes text) {
    static const ts_csv_column capture[] = {{"source", true}, {"source_address", true}};
    static const ts_csv_column rows[] = {{"tile", true}, {"words", true}};
    if (has_header(record, text, capture, TS_COUNT(capture))) {
        return TS_HOLDS_CAPTURE;
    }
    return has_header(record, text, rows, TS_COUNT(rows)) ? TS_HOLDS_ROWS : TS_HOLDS_OTHER;
}

ts_contents ts_input_contents(ts_arena *arena, const ts_input *input) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_contents contents = TS_HOLDS_OTHER;
    ts_input *start = NULL;
    ts_error ignored;
    if (!ts_input_is_json(input)) {
        contents = csv_contents(ts_csv_record_new(scratch), ts_input_start(input));
    } else if (ts_input_open_memory(scratch, "", ts_input_start(input), &start, &ignored)) {
        contents = json_contents(ts_json_stream_new(scratch, start));
    }
    ts_arena_free(scratch);
    return contents;
}
