// A workload of tt-npe: phases of transfers, each a train of packets that its source writes without
// waiting for acknowledgements. Each packet becomes a transfer of ours.
#include "sim/base/limits.h"
#include "sim/base/listener.h"
#include "sim/base/text.h"
#include "sim/capture/wormhole/traffic.h"
#include "sim/io/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MOST_PACKETS = 1 << 22 // in a file
};

#define FAIL_IN(node, error, format, ...) \
    TS_FAIL(error, "%s: line %" PRIu64 ": " format, (node)->file, (node)->line, __VA_ARGS__)

// Leaves the value as it is if there is no such member.
static bool get_optional(const ts_json *object, const char *key, uint64_t most, uint64_t *value,
                         ts_error *error) {
    return !ts_json_has(object, key) || ts_json_get_whole(object, key, most, value, error);
}

static bool get_place(const ts_json *object, const char *x, const char *y, uint64_t place[2],
                      ts_error *error) {
    return ts_json_get_whole(object, x, ts_wormhole_side(0) - 1, &place[0], error) &&
           ts_json_get_whole(object, y, ts_wormhole_side(1) - 1, &place[1], error);
}

static bool get_ends(const ts_json *object, ts_noc_transfer *transfer, ts_error *error) {
    uint64_t from[2] = {0};
    uint64_t to[4] = {0};
    const char *noc = NULL;
    bool is_multicast = !ts_json_has(object, "dst_x") && ts_json_has(object, "mcast_start_x");
    if (!get_place(object, "src_x", "src_y", from, error) ||
        !(is_multicast ? get_place(object, "mcast_start_x", "mcast_start_y", to, error) &&
                             get_place(object, "mcast_end_x", "mcast_end_y", &to[2], error)
                       : get_place(object, "dst_x", "dst_y", to, error)) ||
        !ts_json_get_string(object, "noc_type", &noc, error)) {
        return false;
    }
    if (strcmp(noc, "NOC_0") != 0 && strcmp(noc, "NOC_1") != 0) {
        return FAIL_IN(ts_json_find(object, "noc_type"), error, "\"%s\" must be NOC_0 or NOC_1",
                       "noc_type");
    }
    transfer->source = (uint32_t)(from[0] + TS_WORMHOLE_WIDTH * from[1]);
    transfer->tile = (uint32_t)(to[0] + TS_WORMHOLE_WIDTH * to[1]);
    transfer->recorded = (ts_recorded_transfer){
        .kind = is_multicast ? TS_RECORDED_MULTICAST : TS_RECORDED_WRITE,
        .plane = strcmp(noc, "NOC_1") == 0,
        .request_vc = TS_DEFAULT_REQUEST_VC,
        .area = is_multicast ? ts_rectangle_between(to) : (ts_rectangle){{0}, {0}},
    };
    return true;
}

typedef struct {
    uint64_t packets; // so far in the file
    uint64_t empty;   // transfers with no bytes
} totals;

// The injection rate is in bytes a cycle, and spaces the packets out. 0 leaves that to the chip.
static bool add_train(ts_noc_traffic *traffic, const ts_json *object, totals *seen,
                      ts_error *error) {
    ts_noc_transfer packet = {0};
    uint64_t count = 1;
    uint64_t start = 0;
    double rate = 0;
    if (!get_ends(object, &packet, error) ||
        !ts_json_get_whole(object, "packet_size", UINT32_MAX, &packet.bytes, error) ||
        !get_optional(object, "num_packets", MOST_PACKETS, &count, error) ||
        !get_optional(object, "phase_cycle_offset", TS_MAX_CYCLES, &start, error) ||
        (ts_json_has(object, "injection_rate") &&
         !ts_json_get_real(object, "injection_rate", &rate, error))) {
        return false;
    }
    if (rate < 0) {
        return FAIL_IN(object, error, "\"%s\" must not be negative", "injection_rate");
    }
    if ((seen->packets += count) > MOST_PACKETS) {
        return FAIL_IN(object, error, "the workload has more than %s packets",
                       TS_THOUSANDS(MOST_PACKETS));
    }
    seen->empty += count == 0 || packet.bytes == 0;
    for (uint64_t i = 0; i < count && packet.bytes; i++) {
        double delay = rate > 0 ? (double)(i * packet.bytes) * traffic->scale / rate : 0;
        packet.time = start + (uint64_t)fmin(delay, UINT32_MAX);
        *TS_PUSH(traffic->arena, &traffic->transfers) = packet;
    }
    return true;
}

bool ts_read_noc_workload(ts_noc_traffic *traffic, ts_input *input, ts_capture *capture,
                          ts_error *error) {
    const ts_json *root = NULL;
    const ts_json *listed = NULL;
    if (!ts_json_load_input(traffic->arena, input, &root, error) ||
        !ts_json_get(root, "phases", TS_JSON_ARRAY, &listed, error)) {
        return false;
    }
    if (listed->count == 0) {
        return FAIL_IN(listed, error, "\"%s\" is empty", "phases");
    }
    ts_phase *phases = TS_NEW(traffic->arena, ts_phase, listed->count);
    const uint32_t *no_finishes = TS_NEW(traffic->arena, uint32_t, TS_WORMHOLE_TILES);
    totals seen = {0};
    for (uint32_t number = 0; number < listed->count; number++) {
        const ts_json *trains = NULL;
        if (!ts_json_get(&listed->items[number], "transfers", TS_JSON_ARRAY, &trains, error)) {
            return false;
        }
        for (uint32_t i = 0; i < trains->count; i++) {
            if (!add_train(traffic, &trains->items[i], &seen, error)) {
                return false;
            }
        }
        if (!ts_noc_phase(traffic, number, 0, no_finishes, &phases[number], error)) {
            return TS_FAIL_AT(error, "%s: phase %u", traffic->file, number);
        }
    }
    if (seen.empty) {
        ts_note(traffic->arena, "%s: left out %s transfer%s with no bytes", traffic->file,
                TS_THOUSANDS(seen.empty), ts_plural(seen.empty));
    }
    *capture = (ts_capture){TS_WORMHOLE_TILES, listed->count, phases};
    return true;
}
