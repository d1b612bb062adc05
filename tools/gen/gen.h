// Synthetic captures. A pattern makes its phases one after another, and each is checked and handed
// on before the next begins, so a capture may be far larger than memory.
#ifndef TOOLS_GEN_GEN_H
#define TOOLS_GEN_GEN_H

#include "sim/base/random.h"
#include "sim/capture/builder.h"

typedef enum {
    GEN_DIRECT, // in one phase, from each tile to each that needs its words
    GEN_RING,   // in one phase for each other tile, each time to the next
} gen_algorithm;

// Which tile holds each block of a halo's cube.
typedef enum {
    GEN_SLAB,        // each chip has neighbouring layers of blocks
    GEN_DEALT,       // the blocks go round the ring of chips one by one
    GEN_INTERLEAVED, // the layers do
    GEN_SHUFFLED,    // any tile, at random
} gen_ownership;

// Zero stands for the pattern's default, except in the seed.
typedef struct {
    uint32_t tiles, repeat, rounds, words;
    uint64_t seed;
    uint32_t transfers;
    uint32_t side, grid[3], features;
    uint32_t points, neighbours;
    double radius;
    uint32_t algorithm; // a gen_algorithm
    uint32_t ownership; // a gen_ownership
    bool fills_machine; // the tile count is by default the machine's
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
    bool words_given;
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

// The tiles of each chip, or all of them on a machine that is no ring of chips.
static inline uint32_t gen_chip_tiles(const generator *gen) {
    return gen->machine->chips.count > 1 ? TS_MIN(gen->machine->chips.tiles, gen->settings.tiles)
                                         : gen->settings.tiles;
}

// The chips that the tiles reach into.
static inline uint32_t gen_chip_count(const generator *gen) {
    return (gen->settings.tiles - 1) / gen_chip_tiles(gen) + 1;
}

// The numbers up to count - 1 in a random order.
void gen_shuffle(generator *gen, uint32_t *numbers, uint32_t count);

// Whether areas of these sizes fit and still leave some elements for rows.
bool gen_fits(const generator *gen, uint64_t source_words, uint64_t destination_words);

bool gen_begin(generator *gen, uint64_t source_words, uint64_t destination_words, ts_error *error);
void gen_send(generator *gen, uint32_t tile, uint32_t offset, uint32_t words, gen_motion motion);
void gen_to(generator *gen, uint32_t tile, uint32_t offset);

// Ends a multicast: it is captured as paired if it can be, and dropped if it reaches no other tile.
void gen_end_multicast(generator *gen);
bool gen_end(generator *gen, ts_error *error);

// Whole phases, which the patterns share. With a `group`, each run of so many tiles keeps to
// itself.
bool gen_all_to_all(generator *gen, uint32_t group, uint32_t words, ts_error *error);
bool gen_broadcast(generator *gen, uint32_t words, ts_error *error);
bool gen_gather(generator *gen, uint32_t group, uint32_t words, ts_error *error);
bool gen_ring(generator *gen, uint32_t words, ts_error *error);
bool gen_transpose(generator *gen, uint32_t words, ts_error *error);
bool gen_relay(generator *gen, uint32_t group, uint32_t words, ts_error *error);
bool gen_scatter(generator *gen, uint32_t transfers, uint32_t most_words, ts_error *error);

// Only the traffic of these: nothing is added up. `words` is one tile's share of the vector.
bool gen_all_gather(generator *gen, uint32_t words, ts_error *error);
bool gen_reduce_scatter(generator *gen, uint32_t words, ts_error *error);

bool gen_gemm(generator *gen, ts_error *error);
bool gen_transformer(generator *gen, ts_error *error);
bool gen_halo(generator *gen, ts_error *error);
bool gen_knn(generator *gen, ts_error *error);
bool gen_radius(generator *gen, ts_error *error);

#endif
