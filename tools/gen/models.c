// Traffic shaped like that of matrix products. The tiles stand in a grid whose rows are whole
// pairs, and whose last row may be short. On several chips each has a grid of its own, for a part
// of the inner dimension, so that the partial sums are what crosses the links.
#include "tools/gen/gen.h"

enum {
    REDUCTION_GROUP = 4,
    ATTENTION_GROUP = 8,
    TOKENS_PER_TILE = 8,
    STATISTIC_WORDS = 2, // a mean and a variance
};

// A routed machine that is used whole has a grid of its own.
static uint32_t grid_width(const generator *gen) {
    if (gen->machine->grid.width && gen->settings.tiles == gen->machine->tile_count) {
        return gen->machine->grid.width;
    }
    uint32_t width = 2;
    while (width * width < gen_chip_tiles(gen)) {
        width += 2;
    }
    return width;
}

// Enough for a block from each tile of a row or a column.
static uint64_t panel_words(const generator *gen, uint32_t words) {
    uint32_t width = grid_width(gen);
    return (uint64_t)TS_MAX(width, (gen_chip_tiles(gen) - 1) / width + 1) * words;
}

// A tile in its chip's grid.
typedef struct {
    uint32_t first, end; // of the grid's tiles
    uint32_t row, column;
} grid_place;

static grid_place place_of(const generator *gen, uint32_t width, uint32_t tile) {
    uint32_t index = tile % gen_chip_tiles(gen);
    uint32_t first = tile - index;
    return (grid_place){first, TS_MIN(first + gen_chip_tiles(gen), gen->settings.tiles),
                        index / width, index % width};
}

// Every tile sends a block to its whole row, itself included, which lets it be paired.
static void share_in_rows(generator *gen, uint32_t from, uint32_t to, uint32_t words,
                          gen_motion motion) {
    uint32_t width = grid_width(gen);
    for (uint32_t tile = 0; tile < gen->settings.tiles; tile++) {
        grid_place place = place_of(gen, width, tile);
        uint32_t first = tile - place.column;
        gen_send(gen, tile, from, words, motion);
        for (uint32_t other = first; other < TS_MIN(first + width, place.end); other++) {
            gen_to(gen, other, to + place.column * words);
        }
        gen_end_multicast(gen);
    }
}

static void share_in_columns(generator *gen, uint32_t from, uint32_t to, uint32_t words,
                             gen_motion motion) {
    uint32_t width = grid_width(gen);
    for (uint32_t tile = 0; tile < gen->settings.tiles; tile++) {
        grid_place place = place_of(gen, width, tile);
        gen_send(gen, tile, from, words, motion);
        for (uint32_t other = place.first + place.column; other < place.end; other += width) {
            if (other != tile) {
                gen_to(gen, other, to + place.row * words);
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

// Each tile trades parts of a block with the same tile of the other chips in its group.
static bool reduce_across_chips(generator *gen, uint32_t words, ts_error *error) {
    uint32_t each = gen_chip_tiles(gen);
    uint64_t area = (uint64_t)REDUCTION_GROUP * words;
    if (!gen_begin(gen, area, area, error)) {
        return false;
    }
    for (uint32_t tile = 0; tile < gen->settings.tiles; tile++) {
        uint32_t member = tile / each % REDUCTION_GROUP;
        for (uint32_t i = 1; i < REDUCTION_GROUP; i++) {
            uint32_t other = (member + i) % REDUCTION_GROUP;
            uint32_t receiver = tile - member * each + other * each;
            if (receiver < gen->settings.tiles) {
                gen_send(gen, tile, other * words, words, GEN_FORWARDS);
                gen_to(gen, receiver, member * words);
            }
        }
    }
    return gen_end(gen, error);
}

static bool reduce(generator *gen, uint32_t words, ts_error *error) {
    uint32_t part = part_of(words, REDUCTION_GROUP);
    return gen_chip_count(gen) > 1 ? reduce_across_chips(gen, part, error)
                                   : gen_all_to_all(gen, REDUCTION_GROUP, part, error);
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
           gen_relay(gen, gen_chip_tiles(gen), STATISTIC_WORDS, error);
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
                gen_gather(with_iterations(gen, 1), gen_chip_tiles(gen),
                           part_of(words, TOKENS_PER_TILE), error);
    with_iterations(gen, layers);
    return made;
}
