// The state of one replay on the IPU21, and its steps in the order that they run.
//
// Timing is the same in every iteration, so it is worked out once, in runs of items. Only the
// addresses of sends can move, and only what depends on them is checked for each iteration.
#ifndef TS_SIM_FABRIC_IPU21_ENGINE_H
#define TS_SIM_FABRIC_IPU21_ENGINE_H

#include "sim/fabric/fabric.h"

enum {
    TS_CONTROL_KINDS = TS_CONTROL_FORMAT + 1,
    TS_FOREVER = TS_MAX_CYCLES + 1000, // the end of a setting that its row leaves on
};

// The cycles for which a control's value holds: a logical source, an address or a format. Muxes
// that select nothing and a format of 0 have no settings.
typedef struct {
    uint32_t start, end, value;
} ts_setting;

// Those of one kind on one tile, in order of time.
typedef struct {
    const ts_setting *items;
    uint32_t count;
} ts_settings;

// A take is a range of a send's items that pass a mux which selects their sender.
typedef struct {
    uint32_t send, first, end;
    bool by_sender, by_other;
} ts_take;

// X(NAME, words): what follows from the model, though ipu-stack's rows never do it.
#define TS_UNPROVEN_PATTERNS(X)                               \
    X(KEPT_MUX, "a mux kept across sends")                    \
    X(KEPT_POINTER, "a pointer kept across paired sends")     \
    X(LONG_STREAM, "a stream of more than 4,148 words")       \
    X(PARTIAL_TAKE, "a receiver that takes part of a stream") \
    X(ONE_WAY_MULTICAST, "a multicast in one direction")      \
    X(CLOSE_ELEMENTS, "a send and a write that overlap in time and share an element")

typedef enum {
#define X(name, ...) TS_PATTERN_##name,
    TS_UNPROVEN_PATTERNS(X)
#undef X
    TS_PATTERN_COUNT,
} ts_unproven_pattern;

typedef struct {
    ts_arena *arena;
    const ts_machine *machine;
    const ts_phase *phase;
    const ts_rows *rows;
    uint32_t tile_count; // whole pairs that cover the capture and the rows
    ts_judge *judge;     // its `sent` has the sends as reads

    // What the rows say. These lists go tile after tile, with an index of tile_count + 1 entries.
    uint32_t *row_cycles;
    uint32_t *first_send;
    uint32_t *send_ends; // the cycle after each send, apart so that searches stay in the cache
    TS_VECTOR(ts_setting) settings[TS_CONTROL_KINDS];
    uint32_t *first_setting[TS_CONTROL_KINDS];

    // Which items of each send some tile receives.
    bool *taken_whole;        // for each send: by some other tile than its own
    TS_VECTOR(ts_take) takes; // all the rest

    // Unproven patterns are counted only if the replay's options ask for that.
    bool counts_patterns, proven;
    uint64_t patterns[TS_PATTERN_COUNT];
    uint8_t *selected; // for each send, while patterns are counted: by no mux, one, or more
} ts_engine;

void ts_check_storage(ts_engine *engine);             // storage.c
bool ts_run_rows(ts_engine *engine, ts_error *error); // tiles.c
void ts_check_pairing(ts_engine *engine);             // pairing.c
void ts_run_muxes(ts_engine *engine);                 // muxes.c
void ts_check_send_coverage(ts_engine *engine);       // send_coverage.c
void ts_check_reads(ts_engine *engine);               // reads.c

// Unproven patterns (unproven.c). A use is also a fault under the option `proven`.
void ts_use_pattern(ts_engine *engine, ts_unproven_pattern pattern, uint32_t tile, uint32_t cycle);
void ts_check_stream_patterns(ts_engine *engine);
const char *ts_patterns_text(const ts_engine *engine, ts_arena *arena); // NULL if none is used

// Adds the sends' instructions, the controls and the borrowed lanes (trace.c).
void ts_ipu21_trace(const ts_simulation *simulation, ts_arena *arena, ts_trace *trace,
                    ts_trace_send *sends);

// A control's value as a setting or a trace has it. A source is TS_NONE for none, or no such tile.
uint32_t ts_control_value(const ts_engine *engine, uint32_t tile, ts_control control);

static inline const ts_row *ts_row_of(const ts_engine *engine, uint32_t tile) {
    return ts_row_at(engine->rows, tile);
}

static inline const ts_read *ts_send_at(const ts_engine *engine, uint32_t index) {
    return &engine->judge->sent.reads.items[index];
}

static inline uint32_t ts_send_items(const ts_read *send) {
    return send->words >> send->pace;
}

// The cycle after a write's last item.
static inline uint32_t ts_write_end(const ts_write *write) {
    return write->cycle + (write->words >> write->pace);
}

// The tile's first send that ends after the cycle, or the index after its last.
static inline uint32_t ts_send_from(const ts_engine *engine, uint32_t tile, uint32_t cycle) {
    uint32_t found = 0;
    TS_FIRST_WHERE(found, engine->first_send[tile], engine->first_send[tile + 1],
                   engine->send_ends[found] > cycle);
    return found;
}

static inline ts_settings ts_settings_of(const ts_engine *engine, uint32_t tile,
                                         ts_control_kind kind) {
    const uint32_t *first = engine->first_setting[kind];
    return (ts_settings){&engine->settings[kind].items[first[tile]], first[tile + 1] - first[tile]};
}

// The first setting that holds in any cycle from `start` to `end` - 1, or NULL.
static inline const ts_setting *ts_setting_within(ts_settings settings, uint32_t start,
                                                  uint32_t end) {
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, settings.count, settings.items[at].end > start);
    return at < settings.count && settings.items[at].start < end ? &settings.items[at] : NULL;
}

#endif
