// Traffic lists and matrices as a format that stands for a capture.
#include "sim/base/listener.h"
#include "sim/base/text.h"
#include "sim/capture/foreign.h"
#include "sim/capture/traffic/traffic.h"
#include "sim/io/contents.h"

static bool detect(ts_arena *arena, const ts_input *input) {
    if (ts_input_is_json(input) || ts_input_is_xml(input) ||
        ts_input_contents(arena, input) == TS_HOLDS_CAPTURE) {
        return false;
    }
    ts_arena *scratch = ts_arena_child(arena);
    bool found = ts_traffic_is_list(scratch, input) || ts_traffic_is_matrix(scratch, input);
    ts_arena_free(scratch);
    return found;
}

static void drop_idle_flows(ts_arena *arena, bool keeps_local, ts_flows *traffic) {
    uint32_t kept = 0;
    uint32_t empty = 0;
    uint32_t local = 0;
    for (uint32_t i = 0; i < traffic->flows.count; i++) {
        ts_flow flow = traffic->flows.items[i];
        if (!flow.words) {
            empty++;
        } else if (flow.source == flow.destination && !keeps_local) {
            local++;
        } else {
            traffic->flows.items[kept++] = flow;
        }
    }
    traffic->flows.count = kept;
    if (local) {
        ts_note(arena,
                "%s: dropped %s transfer%s from a tile to itself, which only packet networks carry",
                traffic->name, TS_THOUSANDS(local), ts_plural(local));
    }
    if (empty) {
        ts_note(arena, "%s: dropped %s transfer%s of size 0", traffic->name, TS_THOUSANDS(empty),
                ts_plural(empty));
    }
}

static bool load(ts_arena *arena, const ts_machine *machine, ts_input *input,
                 const ts_read_options *options, ts_capture *capture, ts_error *error) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_flows traffic;
    bool loaded = ts_traffic_read(scratch, machine, input, options, &traffic, error);
    if (loaded) {
        drop_idle_flows(scratch, ts_keeps_local_traffic(machine, options), &traffic);
        loaded = ts_traffic_to_capture(arena, machine, &traffic, capture, error);
    }
    ts_arena_free(scratch);
    return loaded;
}

const ts_foreign_format ts_format_traffic = {detect, load};
