// A trace of tt-metal's profiler, as tt-npe takes it: a list of events, core by core.
#include "sim/base/limits.h"
#include "sim/base/listener.h"
#include "sim/base/string_builder.h"
#include "sim/base/text.h"
#include "sim/capture/wormhole/traffic.h"
#include "sim/io/json_stream.h"
#include "sim/io/number.h"

enum {
    PROFILER_CYCLES = 20, // from the last word's arrival to the timestamp that says so
    MOST_PROCESSORS = 16, // names
    MOST_NOTED_TYPES = 12,
    REQUEST_VCS = 4,
};

// Each y follows its x.
typedef enum {
    SX,
    SY,
    DX,
    DY,
    START_X,
    START_Y,
    END_X,
    END_Y,
    NUM_BYTES,
    VC,
    TIMESTAMP,
    SOURCE_CHIP,
    TARGET_CHIP,
    NUMBER_KEYS,
    PROC = NUMBER_KEYS,
    NOC,
    TYPE,
    KEYS,
} key;

static const ts_bytes keys[KEYS] = {
    TS_KEY("sx"),
    TS_KEY("sy"),
    TS_KEY("dx"),
    TS_KEY("dy"),
    TS_KEY("mcast_start_x"),
    TS_KEY("mcast_start_y"),
    TS_KEY("mcast_end_x"),
    TS_KEY("mcast_end_y"),
    TS_KEY("num_bytes"),
    TS_KEY("vc"),
    TS_KEY("timestamp"),
    TS_KEY("src_device_id"),
    TS_KEY("dst_device_id"),
    TS_KEY("proc"),
    TS_KEY("noc"),
    TS_KEY("type"),
};

typedef struct {
    uint32_t given; // a bit for each key; the profiler writes -1 for a number that it lacks
    uint64_t numbers[NUMBER_KEYS];
    ts_excerpt texts[KEYS - NUMBER_KEYS];
} event;

typedef struct {
    event states[2]; // its last _SET_STATE for writes, and for reads
    bool is_busy;    // it has issued something since its last barrier
    uint64_t finish; // the end of the barrier after its last transfer
} processor;

typedef struct {
    ts_excerpt name;
    uint64_t count;
} tally;

typedef struct {
    ts_noc_traffic *traffic;
    ts_json_stream *json;
    uint64_t first_time, last_time;
    bool has_chip;
    uint64_t chip; // the first that an event names
    TS_VECTOR(ts_excerpt) processor_names;
    processor *processors[TS_WORMHOLE_TILES][MOST_PROCESSORS];
    TS_VECTOR(tally) left_out;
} reader;

static bool has(const event *from, key wanted) {
    return from->given >> wanted & 1;
}

static const char *text_of(const event *from, key wanted) {
    return from->texts[wanted - NUMBER_KEYS].text;
}

static bool read_value(ts_json_stream *json, key index, event *next, ts_error *error) {
    const ts_token *token = ts_json_take(json);
    if (token->kind == TS_TOKEN_STRING && index >= NUMBER_KEYS) {
        next->texts[index - NUMBER_KEYS] = ts_excerpt_of(ts_token_text(json, token));
    } else if (index >= NUMBER_KEYS) {
        return TS_JSON_UNEXPECTED(json, keys[index].bytes, "a string", error);
    } else if (token->kind == TS_TOKEN_WHOLE) {
        next->numbers[index] = token->value;
    } else if (token->kind != TS_TOKEN_NUMBER) {
        return TS_JSON_UNEXPECTED(json, keys[index].bytes, "a number", error);
    } else if (ts_token_is(json, token, "-1") || ts_token_is(json, token, "-1.0")) {
        return true;
    } else if (!ts_parse_json_whole(ts_token_text(json, token), UINT64_MAX, &next->numbers[index],
                                    error)) {
        ts_json_locate(json, error);
        return TS_FAIL_AT(error, "%s", keys[index].bytes);
    }
    next->given |= (uint32_t)(index != NUM_BYTES || next->numbers[index]) << index;
    return true;
}

static bool read_event(ts_json_stream *json, event *next, ts_error *error) {
    *next = (event){0};
    for (uint32_t seen = 0, index = 0;;) {
        if (!ts_json_take_key(json, keys, KEYS, &seen, &index, error)) {
            return false;
        }
        if (index == TS_NONE) {
            return true;
        }
        if (!read_value(json, (key)index, next, error)) {
            return false;
        }
    }
}

static bool require(const reader *self, const event *from, key wanted, ts_error *error) {
    return has(from, wanted) ||
           TS_JSON_FAIL(self->json, error, "it has no \"%s\"", keys[wanted].bytes);
}

static bool tile_at(const reader *self, const event *from, key x, uint32_t *tile, ts_error *error) {
    for (uint32_t axis = 0; axis < 2; axis++) {
        if (!require(self, from, x + axis, error)) {
            return false;
        }
        if (from->numbers[x + axis] >= ts_wormhole_side(axis)) {
            return TS_JSON_FAIL(self->json, error, "%s is %s, but on a Wormhole it is 0 to %u",
                                keys[x + axis].bytes, TS_THOUSANDS(from->numbers[x + axis]),
                                ts_wormhole_side(axis) - 1);
        }
    }
    *tile = (uint32_t)(from->numbers[x] + TS_WORMHOLE_WIDTH * from->numbers[x + 1]);
    return true;
}

static bool find_processor(reader *self, const event *next, uint32_t tile, processor **found,
                           ts_error *error) {
    uint32_t index = 0;
    while (index < self->processor_names.count &&
           strcmp(self->processor_names.items[index].text, text_of(next, PROC)) != 0) {
        index++;
    }
    if (index == MOST_PROCESSORS) {
        return TS_JSON_FAIL(self->json, error, "the trace names more than %d kinds of processor",
                            MOST_PROCESSORS);
    }
    if (index == self->processor_names.count) {
        *TS_PUSH(self->traffic->arena, &self->processor_names) = next->texts[PROC - NUMBER_KEYS];
    }
    processor **slot = &self->processors[tile][index];
    *found = *slot = *slot ? *slot : TS_NEW(self->traffic->arena, processor, 1);
    return true;
}

static void leave_out(reader *self, const char *name) {
    uint32_t index = 0;
    while (index < self->left_out.count &&
           strcmp(self->left_out.items[index].name.text, name) != 0) {
        name = ++index == MOST_NOTED_TYPES ? "of further types" : name;
    }
    if (index == self->left_out.count) {
        *TS_PUSH(self->traffic->arena, &self->left_out) =
            (tally){ts_excerpt_of(ts_bytes_of(name)), 0};
    }
    self->left_out.items[index].count++;
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static bool moves_data(const char *type) {
    static const char *const types[] = {
        "READ",
        "READ_WITH_STATE",
        "READ_WITH_STATE_AND_TRID",
        "READ_DRAM_SHARDED_WITH_STATE",
        "WRITE",
        "WRITE_",
        "WRITE_WITH_STATE",
        "WRITE_WITH_TRID",
        "WRITE_WITH_TRID_WITH_STATE",
        "WRITE_MULTICAST",
    };
    for (size_t i = 0; i < TS_COUNT(types); i++) {
        if (strcmp(type, types[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void inherit(event *next, const event *state) {
    for (uint32_t index = DX; index <= VC; index++) {
        next->numbers[index] = has(next, index) ? next->numbers[index] : state->numbers[index];
        next->given |= state->given & 1U << index;
    }
    if (!has(next, NOC)) {
        next->texts[NOC - NUMBER_KEYS] = state->texts[NOC - NUMBER_KEYS];
        next->given |= state->given & 1U << NOC;
    }
}

static bool add_transfer(reader *self, const event *next, uint32_t core, bool reads,
                         ts_error *error) {
    if (!require(self, next, NOC, error)) {
        return false;
    }
    const char *noc = text_of(next, NOC);
    if (strcmp(noc, "NOC_0") != 0 && strcmp(noc, "NOC_1") != 0) {
        return TS_JSON_FAIL(self->json, error, "noc must be NOC_0 or NOC_1, not '%s'", noc);
    }
    bool is_multicast = ends_with(text_of(next, TYPE), "MULTICAST");
    uint32_t other = 0;
    if (is_multicast ? !tile_at(self, next, START_X, &other, error) ||
                           !tile_at(self, next, END_X, &other, error)
                     : !tile_at(self, next, DX, &other, error)) {
        return false;
    }
    bool pins_vc = has(next, VC) && next->numbers[VC] < REQUEST_VCS;
    ts_recorded_transfer recorded = {
        .kind = reads          ? TS_RECORDED_READ
                : is_multicast ? TS_RECORDED_MULTICAST
                               : TS_RECORDED_WRITE,
        .plane = noc[strlen(noc) - 1] == '1',
        .request_vc = pins_vc ? (uint8_t)next->numbers[VC] : TS_DEFAULT_REQUEST_VC,
        .acknowledged = !reads,
        .area =
            is_multicast ? ts_rectangle_between(&next->numbers[START_X]) : (ts_rectangle){{0}, {0}},
    };
    *TS_PUSH(self->traffic->arena, &self->traffic->transfers) =
        (ts_noc_transfer){next->numbers[TIMESTAMP], next->numbers[NUM_BYTES], reads ? other : core,
                          reads ? core : other, recorded};
    return true;
}

static bool take_network_event(reader *self, event *next, ts_error *error) {
    const char *type = text_of(next, TYPE);
    bool reads = strncmp(type, "READ", strlen("READ")) == 0;
    uint32_t core = 0;
    processor *issuer = NULL;
    if (!tile_at(self, next, SX, &core, error) ||
        !find_processor(self, next, core, &issuer, error)) {
        return false;
    }
    if (strstr(type, "WITH_STATE")) {
        inherit(next, &issuer->states[issuer->states[reads].given ? reads : !reads]);
    }
    if (ends_with(type, "BARRIER_END") && issuer->is_busy) {
        issuer->is_busy = false;
        issuer->finish = next->numbers[TIMESTAMP];
    } else if (ends_with(type, "_SET_STATE")) {
        issuer->states[reads] = *next;
    } else if (moves_data(type) && has(next, NUM_BYTES)) {
        issuer->is_busy = true;
        return add_transfer(self, next, core, reads, error);
    } else if (moves_data(type)) {
        leave_out(self, "with no bytes");
    } else if (!strstr(type, "BARRIER") && !strstr(type, "FLUSH") && !ends_with(type, "SET_TRID")) {
        leave_out(self, type);
    }
    return true;
}

static bool take_event(reader *self, event *next, ts_error *error) {
    if (has(next, SOURCE_CHIP) && !self->has_chip) {
        self->has_chip = true;
        self->chip = next->numbers[SOURCE_CHIP];
    }
    if (has(next, SOURCE_CHIP) && next->numbers[SOURCE_CHIP] != self->chip) {
        leave_out(self, "on other chips");
        return true;
    }
    if (!require(self, next, TIMESTAMP, error)) {
        return false;
    }
    self->first_time = TS_MIN(self->first_time, next->numbers[TIMESTAMP]);
    self->last_time = TS_MAX(self->last_time, next->numbers[TIMESTAMP]);
    if (has(next, TARGET_CHIP) && next->numbers[TARGET_CHIP] != self->chip) {
        leave_out(self, "to other chips");
        return true;
    }
    return !has(next, TYPE) || take_network_event(self, next, error);
}

static bool read_events(reader *self, ts_error *error) {
    ts_json_take(self->json); // the list's start, by which the format was told
    for (uint64_t index = 0;; index++) {
        ts_token_kind kind = ts_json_take(self->json)->kind;
        event next;
        if (kind == TS_TOKEN_CLOSE) {
            return ts_json_finish(self->json, error);
        }
        if (kind != TS_TOKEN_OBJECT) {
            return TS_JSON_UNEXPECTED(self->json, "an event", "an object", error);
        }
        if (!read_event(self->json, &next, error) || !take_event(self, &next, error)) {
            return TS_FAIL_AT(error, "event %s", TS_THOUSANDS(index));
        }
    }
}

static uint64_t measured_cycle(const reader *self, uint64_t time) {
    return time > self->first_time && time - self->first_time > PROFILER_CYCLES
               ? time - self->first_time - PROFILER_CYCLES
               : 0;
}

// A tile has none if one of its processors did not wait for its last transfer.
static const uint32_t *find_finishes(const reader *self) {
    uint32_t *finishes = TS_NEW(self->traffic->arena, uint32_t, TS_WORMHOLE_TILES);
    for (uint32_t tile = 0; tile < TS_WORMHOLE_TILES && self->traffic->scale == 1; tile++) {
        uint64_t finish = 0;
        for (uint32_t i = 0; i < MOST_PROCESSORS; i++) {
            const processor *one = self->processors[tile][i];
            uint64_t own = !one ? 0 : one->is_busy ? UINT64_MAX : measured_cycle(self, one->finish);
            finish = TS_MAX(finish, own);
        }
        finishes[tile] = finish <= TS_MAX_CYCLES ? (uint32_t)finish : 0;
    }
    return finishes;
}

static void note_what_is_left_out(const reader *self) {
    ts_string_builder text = {.arena = self->traffic->arena};
    uint64_t total = 0;
    for (uint32_t i = 0; i < self->left_out.count; i++) {
        const tally *kind = &self->left_out.items[i];
        ts_append(&text, "%s%s %s", i ? ", " : "", TS_THOUSANDS(kind->count), kind->name.text);
        total += kind->count;
    }
    if (total) {
        ts_note(text.arena, "%s: left out %s event%s that tilesim does not model: %s",
                self->traffic->file, TS_THOUSANDS(total), ts_plural(total), ts_built(&text));
    }
}

bool ts_read_noc_trace(ts_noc_traffic *traffic, ts_input *input, ts_capture *capture,
                       ts_error *error) {
    reader *self = TS_NEW(traffic->arena, reader, 1);
    self->traffic = traffic;
    self->json = ts_json_stream_new(traffic->arena, input);
    self->first_time = UINT64_MAX;
    ts_phase *phase = TS_NEW(traffic->arena, ts_phase, 1);
    if (!read_events(self, error) ||
        !ts_noc_phase(traffic, 0, self->first_time, find_finishes(self), phase, error)) {
        return TS_FAIL_AT(error, "%s", traffic->file);
    }
    note_what_is_left_out(self);
    bool is_comparable = traffic->scale == 1 && traffic->keeps_local &&
                         traffic->machine->packet.is_wormhole &&
                         traffic->machine->packet.noc == TS_NOC_RECORDED;
    phase->measured_cycles = is_comparable ? measured_cycle(self, self->last_time) : 0;
    *capture = (ts_capture){TS_WORMHOLE_TILES, 1, phase};
    return true;
}
