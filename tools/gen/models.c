// Traffic shaped like that of matrix products. The tiles stand in a grid whose rows are whole
// pairs, and whose last row may be short.
#include "tools/gen/gen.h"

enum {
    REDUCTION_GROUP = 4,
    ATTENTION_GROUP = 8,
    TOKENS_PER_TILE = 8,
    STATISTIC_WORDS = 2, // a mean and a variance
};

static uint32_t grid_width(const generator *gen) {
    uint32_t width = 2;
    while (width * width < gen->settings.tiles) {
        width += 2;
    }
    return width;
}

// Enough for a block from each tile of a row or a column.
static uint64_t panel_words(const generator *gen, uint32_t words) {
    return (uint64_t)grid_width(gen) * words;
}

// Every tile sends a block to its whole row, itself included, which lets it be paired.
static void share_in_rows(generator *gen, uint32_t from, uint32_t to, uint32_t words,
                          gen_motion motion) {
    uint32_t width = grid_width(gen);
    for (uint32_t tile = 0; tile < gen->settings.tiles; tile++) {
        uint32_t first = tile - tile % width;
        gen_send(gen, tile, from, words, motion);
        for (uint32_t other = first; other < TS_MIN(first + width, gen->settings.tiles); other++) {
            gen_to(gen, other, to + tile % width * words);
        }
        gen_end_multicast(gen);
    }
}

static void share_in_columns(generator *gen, uint32_t from, uint32_t to, uint32_t words,
                             gen_motion motion) {
    uint32_t width = grid_width(gen);
    for (uint32_t tile = 0; tile < gen->settings.tiles; tile++) {
        gen_send(gen, tile, from, words, motion);
        for (uint32_t other = tile % width; other < gen->settings.tiles; other += width) {
            if (other != tile) {
                gen_to(gen, other, to + tile / width * words);
            }
        }
        gen_end_multicast(gen);
    }
}

static bool share_activations(generator *gen, uint32_t words, ts_error *error) {
    if (!gen_begin(gen, words, panel_words(gen, words), error)) {
        return false;
    }
    share_in_rows(gen, 0, 0, words, GEN_FIXED);
    return gen_end(gen, error);
}

static bool share_weights(generator *gen, uint32_t words, ts_error *error) {
    if (!gen_begin(gen, words, panel_words(gen, words), error)) {
        return false;
    }
    share_in_columns(gen, 0, 0, words, GEN_FORWARDS);
    return gen_end(gen, error);
}

// Both operands in one phase: a block along each row, and a moving one down each column.
static bool share_both(generator *gen, uint32_t words, gen_motion in_rows, ts_error *error) {
    if (!gen_begin(gen, 2 * (uint64_t)words, 2 * panel_words(gen, words), error)) {
        return false;
    }
    share_in_rows(gen, 0, 0, words, in_rows);
    share_in_columns(gen, words, (uint32_t)panel_words(gen, words), words, GEN_FORWARDS);
    return gen_end(gen, error);
}

static uint32_t part_of(uint32_t words, uint32_t parts) {
    return (words + parts - 1) / parts;
}

static bool reduce(generator *gen, uint32_t words, ts_error *error) {
    return gen_all_to_all(gen, REDUCTION_GROUP, part_of(words, REDUCTION_GROUP), error);
}

// Only weights lie elsewhere in each layer. A phase without them has one iteration.
static generator *with_iterations(generator *gen, uint32_t iterations) {
    gen->settings.repeat = iterations;
    return gen;
}

bool gen_gemm(generator *gen, ts_error *error) {
    uint32_t layers = gen->settings.repeat;
    uint32_t words = gen->settings.words;
    bool made = share_activations(with_iterations(gen, 1), words, error) &&
                share_weights(with_iterations(gen, layers), words, error) &&
                reduce(with_iterations(gen, 1), words, error);
    with_iterations(gen, layers);
    return made;
}

static bool embed(generator *gen, uint32_t words, ts_error *error) {
    return gen_scatter(with_iterations(gen, 1), TOKENS_PER_TILE * gen->settings.tiles,
                       part_of(words, TOKENS_PER_TILE), error) &&
           gen_relay(gen, STATISTIC_WORDS, error);
}

static bool attend(generator *gen, uint32_t layers, uint32_t words, ts_error *error) {
    return share_both(with_iterations(gen, layers), words, GEN_FIXED, error) &&
           gen_all_to_all(with_iterations(gen, 1), ATTENTION_GROUP, part_of(words, ATTENTION_GROUP),
                          error) &&
           gen_ring(gen, words, error) && gen_transpose(gen, words, error);
}

// The two matrices move in opposite ways, so one outgoing base cannot serve both.
static bool feed_forward(generator *gen, uint32_t layers, uint32_t words, ts_error *error) {
    return share_both(with_iterations(gen, layers), words, GEN_BACKWARDS, error) &&
           reduce(with_iterations(gen, 1), words, error) &&
           gen_broadcast(with_iterations(gen, layers), words, error);
}

bool gen_transformer(generator *gen, ts_error *error) {
    uint32_t layers = gen->settings.repeat;
    uint32_t words = gen->settings.words;
    bool made = embed(gen, words, error) && attend(gen, layers, words, error) &&
                feed_forward(gen, layers, words, error) &&
                gen_gather(with_iterations(gen, 1), part_of(words, TOKENS_PER_TILE), error);
    with_iterations(gen, layers);
    return made;
}
