// tt-npe's two formats: traces from a Wormhole chip, and made-up workloads for one.
#include "sim/capture/wormhole/traffic.h"
#include "sim/io/json_stream.h"

typedef enum {
    NEITHER,
    TRACE,
    WORKLOAD,
} contents;

// A trace is a list of events. A workload has transfers where a capture has them, with other keys.
static contents contents_by_keys(ts_json_stream *json) {
    bool is_list = ts_json_take(json)->kind == TS_TOKEN_ARRAY;
    int depth = 1;
    for (const ts_token *token; (token = ts_json_take(json))->kind != TS_TOKEN_FAILED;) {
        depth += token->kind == TS_TOKEN_OBJECT || token->kind == TS_TOKEN_ARRAY;
        depth -= token->kind == TS_TOKEN_CLOSE;
        if (token->kind != TS_TOKEN_KEY) {
            continue;
        }
        if (is_list && depth == 2 &&
            (ts_token_is(json, token, "sx") || ts_token_is(json, token, "proc"))) {
            return TRACE;
        }
        if (!is_list && depth == 5 &&
            (ts_token_is(json, token, "src_x") || ts_token_is(json, token, "packet_size"))) {
            return WORKLOAD;
        }
        if (ts_token_is(json, token, "source") || ts_token_is(json, token, "schema_version")) {
            break;
        }
    }
    return NEITHER;
}

static contents contents_of(ts_arena *arena, const ts_input *input) {
    ts_arena *scratch = ts_arena_child(arena);
    contents found = NEITHER;
    ts_input *start = NULL;
    ts_error ignored;
    if (ts_input_is_json(input) &&
        ts_input_open_memory(scratch, "", ts_input_start(input), &start, &ignored)) {
        found = contents_by_keys(ts_json_stream_new(scratch, start));
    }
    ts_arena_free(scratch);
    return found;
}

static bool detect(ts_arena *arena, const ts_input *input) {
    return contents_of(arena, input) != NEITHER;
}

static bool load(ts_arena *arena, const ts_machine *machine, ts_input *input,
                 const ts_read_options *options, ts_capture *capture, ts_error *error) {
    if (options->described) {
        ts_machine_start(options->described, ts_wormhole_preset(), 0, 0);
        ts_wormhole_preset()->derive(options->described);
        machine = options->described;
    }
    if (machine->tile_count < TS_WORMHOLE_TILES) {
        return TS_FAIL(error, "%s: it is for the %d tiles of a Wormhole, but the machine has %u",
                       ts_input_name(input), TS_WORMHOLE_TILES, machine->tile_count);
    }
    ts_noc_traffic traffic = {.arena = arena,
                              .machine = machine,
                              .file = ts_input_name(input),
                              .keeps_local = ts_keeps_local_traffic(machine, options),
                              .scale = options->scale_bytes > 0 ? options->scale_bytes : 1};
    return (contents_of(arena, input) == TRACE ? ts_read_noc_trace : ts_read_noc_workload)(
        &traffic, input, capture, error);
}

const ts_foreign_format ts_format_wormhole = {detect, load};
