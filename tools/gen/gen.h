// Synthetic captures. A pattern makes its phases one after another, and each is checked and handed
// on before the next begins, so a capture may be far larger than memory.
#ifndef TOOLS_GEN_GEN_H
#define TOOLS_GEN_GEN_H

#include "sim/base/random.h"
#include "sim/capture/builder.h"

// Zero stands for the pattern's default, except in the seed.
typedef struct {
    uint32_t tiles, repeat, rounds, words;
    uint64_t seed;
    uint32_t transfers;
    uint32_t side, grid[3], features;
    uint32_t points, neighbours;
    double radius;
} gen_settings;

typedef bool gen_sink(void *context, const ts_phase *phase, ts_error *error);

// Every tile has its sources in one area, and its destinations in another that shares no element
// with it. Under Repeat the sources move through copies of their area.
typedef struct {
    uint32_t source, stride, copies, iterations;
    uint32_t destination;
} gen_layout;

typedef struct {
    ts_arena *arena; // lasts for one round of the pattern
    const ts_machine *machine;
    gen_settings settings; // with the defaults filled in
    uint32_t round;
    ts_random random;
    gen_sink *sink;
    void *context;
    uint32_t phase_count;
    gen_layout layout;
    ts_phase_builder builder;
} generator;

typedef struct {
    const char *name;
    const char *options;    // those that it takes besides the common ones, each between spaces
    uint32_t words, repeat; // defaults
    bool (*make)(generator *gen, ts_error *error);
} gen_pattern;

// NULL after the last.
const gen_pattern *gen_pattern_at(uint32_t index);

bool gen_run(ts_arena *arena, const ts_machine *machine, const gen_pattern *pattern,
             const gen_settings *settings, gen_sink *sink, void *context, ts_error *error);

// For the patterns. Sizes and offsets are in words.

typedef enum {
    GEN_FIXED,
    GEN_FORWARDS, // through the copies
    GEN_BACKWARDS,
} gen_motion;

// Whether areas of these sizes fit and still leave some elements for rows.
bool gen_fits(const generator *gen, uint64_t source_words, uint64_t destination_words);

bool gen_begin(generator *gen, uint64_t source_words, uint64_t destination_words, ts_error *error);
void gen_send(generator *gen, uint32_t tile, uint32_t offset, uint32_t words, gen_motion motion);
void gen_to(generator *gen, uint32_t tile, uint32_t offset);

// Ends a multicast: it is captured as paired if it can be, and dropped if it reaches no other tile.
void gen_end_multicast(generator *gen);
bool gen_end(generator *gen, ts_error *error);

// Whole phases, which the patterns share.
bool gen_all_to_all(generator *gen, uint32_t group, uint32_t words, ts_error *error);
bool gen_broadcast(generator *gen, uint32_t words, ts_error *error);
bool gen_gather(generator *gen, uint32_t words, ts_error *error);
bool gen_ring(generator *gen, uint32_t words, ts_error *error);
bool gen_transpose(generator *gen, uint32_t words, ts_error *error);
bool gen_relay(generator *gen, uint32_t words, ts_error *error);
bool gen_scatter(generator *gen, uint32_t transfers, uint32_t most_words, ts_error *error);

bool gen_gemm(generator *gen, ts_error *error);
bool gen_transformer(generator *gen, ts_error *error);
bool gen_halo(generator *gen, ts_error *error);
bool gen_knn(generator *gen, ts_error *error);
bool gen_radius(generator *gen, ts_error *error);

#endif
