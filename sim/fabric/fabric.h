// What a kind of network must provide to be simulated. It runs rows, and tells the judge which
// words were read and written when. docs/architecture.md says how to add one.
#ifndef TS_SIM_FABRIC_FABRIC_H
#define TS_SIM_FABRIC_FABRIC_H

#include "sim/base/string_builder.h"
#include "sim/fabric/guess.h"
#include "sim/io/input.h"
#include "sim/io/output.h"
#include "sim/judge/judge.h"

// One replay, as the fabric sees it.
typedef struct {
    ts_judge *judge; // with the machine, the phase, the fault log and an arena for the replay
    const ts_rows *rows;
    const ts_replay_options *options;
    uint32_t *row_cycles; // by tile, zeroed: for the fabric to fill
    void *state;          // the fabric's own
} ts_simulation;

// An instruction of a row, in words.
typedef struct {
    uint32_t word, size; // where it is in the row, and how many words it has
    uint64_t cycle;      // in which it starts, or TS_NO_CYCLE if the row alone does not say
    const char *text;
} ts_row_line;

#define TS_NO_CYCLE UINT64_MAX

typedef struct {
    const uint32_t *words; // the row's, with the iteration's patches
    TS_VECTOR(ts_row_line) lines;
    uint64_t cycles; // of the whole row; it starts as TS_NO_CYCLE
} ts_row_listing;

// Another tool's file format for the rows of one phase.
typedef struct {
    const char *extension; // of a file to write in it: ".xml"
    bool (*detect)(const ts_input *input);
    bool (*read)(ts_arena *arena, const ts_machine *machine, const ts_phase *phase, ts_input *input,
                 ts_rows *rows, ts_error *error);
    bool (*write)(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                  const ts_rows *rows, ts_output *output, ts_error *error);
} ts_rows_format;

typedef struct {
    // Runs the rows: fills the judge's `sent`, and reports what breaks the fabric's rules. It is
    // given at most TS_MAX_ROW_WORDS words of any content, and lists that fit the iterations.
    bool (*run)(ts_simulation *simulation, ts_error *error);
    // Optional. After the judge has compared memory: adds faults that explain its wrong words.
    void (*explain_payload)(const ts_simulation *simulation);
    // Optional. Adds the fabric's own figures to a verdict that has the cycles, in `arena`.
    void (*measure)(const ts_simulation *simulation, ts_arena *arena, ts_verdict *verdict);
    // Optional. Adds to a trace that has the sends and writes, in `arena`. Send k is read k.
    void (*trace)(const ts_simulation *simulation, ts_arena *arena, ts_trace *trace,
                  ts_trace_send *sends);

    // Adds the lines of a row whose patched words the listing has.
    void (*list)(ts_arena *arena, const ts_machine *machine, const ts_row *row, uint32_t tile,
                 uint32_t iteration, ts_row_listing *listing);
    // Optional. Shows the instructions behind a fault. The default shows those around its word.
    void (*show_fault)(ts_string_builder *text, const ts_machine *machine, const ts_rows *rows,
                       const ts_fault *fault);

    // Optional. Adds guesses at a mistake in a tile's row, or with TS_NONE at one in all rows.
    void (*guess)(const ts_inquiry *inquiry, uint32_t tile, ts_guesses *guesses);

    bool works_in_pairs;               // so an odd number of tiles is rounded up
    const ts_rows_format *rows_format; // optional
} ts_fabric;

#define X(upper, lower) extern const ts_fabric ts_fabric_##lower;
TS_FABRICS(X)
#undef X

const ts_fabric *ts_fabric_of(ts_fabric_kind kind);

// A tile past the rows' count is idle.
static inline const ts_row *ts_row_at(const ts_rows *rows, uint32_t tile) {
    static const ts_row idle;
    return tile < rows->tile_count ? &rows->tiles[tile] : &idle;
}

// More to do with a finished replay, while the judge's state lasts.
typedef struct {
    bool (*run)(void *context, ts_judge *judge, ts_error *error);
    void *context;
} ts_sequel;

// ts_replay, and then the sequel (if it has a function), whose faults join the verdict.
bool ts_replay_then(ts_arena *arena, const ts_machine *machine, const ts_phase *phase,
                    const ts_rows *rows, const ts_replay_options *options, ts_sequel sequel,
                    ts_verdict *verdict, ts_error *error);

// The trace of a simulation that has run, before the judge has compared memory.
const ts_trace *ts_make_trace(const ts_fabric *fabric, const ts_simulation *simulation,
                              ts_arena *arena, uint32_t iteration);

#endif
