// The simple patterns. A root moves on by one tile with each round.
#include "tools/gen/gen.h"

enum {
    SCATTER_SOURCE_WORDS = 16384,
};

static uint32_t root_of(const generator *gen) {
    return gen->round % gen->settings.tiles;
}

// The other tiles in turn, from the one after this.
static uint32_t other_tile(uint32_t tile, uint32_t index, uint32_t count) {
    return (tile + 1 + index) % count;
}

bool gen_all_to_all(generator *gen, uint32_t group, uint32_t words, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    uint64_t area = (uint64_t)TS_MIN(group, tiles) * words;
    if (!gen_begin(gen, area, area, error)) {
        return false;
    }
    for (uint32_t tile = 0; tile < tiles; tile++) {
        uint32_t member = tile % group;
        uint32_t first = tile - member;
        uint32_t size = TS_MIN(group, tiles - first);
        for (uint32_t i = 0; i + 1 < size; i++) {
            uint32_t other = other_tile(member, i, size);
            gen_send(gen, tile, other * words, words, GEN_FORWARDS);
            gen_to(gen, first + other, member * words);
        }
    }
    return gen_end(gen, error);
}

static void to_all_others(generator *gen, uint32_t root) {
    for (uint32_t tile = 0; tile < gen->settings.tiles; tile++) {
        if (tile != root) {
            gen_to(gen, tile, 0);
        }
    }
    gen_end_multicast(gen);
}

bool gen_broadcast(generator *gen, uint32_t words, ts_error *error) {
    if (!gen_begin(gen, words, words, error)) {
        return false;
    }
    gen_send(gen, root_of(gen), 0, words, GEN_FORWARDS);
    to_all_others(gen, root_of(gen));
    return gen_end(gen, error);
}

static bool begin_gather(generator *gen, uint32_t words, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    if (!gen_begin(gen, words, (uint64_t)(tiles - 1) * words, error)) {
        return false;
    }
    for (uint32_t i = 0; i + 1 < tiles; i++) {
        gen_send(gen, other_tile(root_of(gen), i, tiles), 0, words, GEN_FORWARDS);
        gen_to(gen, root_of(gen), i * words);
    }
    return true;
}

bool gen_gather(generator *gen, uint32_t words, ts_error *error) {
    return begin_gather(gen, words, error) && gen_end(gen, error);
}

bool gen_relay(generator *gen, uint32_t words, ts_error *error) {
    if (!begin_gather(gen, words, error)) {
        return false;
    }
    ts_phase_add_transfer(&gen->builder, root_of(gen), (gen->settings.tiles - 1) * words,
                          TS_ORDINARY);
    ts_phase_add_source_address(&gen->builder, gen->layout.destination);
    to_all_others(gen, root_of(gen));
    return gen_end(gen, error);
}

bool gen_ring(generator *gen, uint32_t words, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    if (!gen_begin(gen, words, words, error)) {
        return false;
    }
    for (uint32_t tile = 0; tiles > 1 && tile < tiles; tile++) {
        gen_send(gen, tile, 0, words, GEN_FORWARDS);
        gen_to(gen, other_tile(tile, 0, tiles), 0);
    }
    return gen_end(gen, error);
}

// A square of blocks lies row by row over the tiles. Where the tile count is no square, some tiles
// hold two neighbouring blocks.
bool gen_transpose(generator *gen, uint32_t words, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    uint32_t side = 1;
    while (side * side < tiles) {
        side++;
    }
    uint32_t blocks = side * side;
    uint32_t slots = (blocks + tiles - 1) / tiles;
    if (!gen_begin(gen, (uint64_t)slots * words, (uint64_t)slots * words, error)) {
        return false;
    }
    for (uint32_t block = 0; block < blocks; block++) {
        uint32_t mirror = block % side * side + block / side;
        uint32_t from = block * tiles / blocks;
        uint32_t to = mirror * tiles / blocks;
        if (from != to) {
            gen_send(gen, from, block % slots * words, words, GEN_FORWARDS);
            gen_to(gen, to, mirror % slots * words);
        }
    }
    return gen_end(gen, error);
}

static void shuffle(ts_random *random, uint32_t *tiles, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = ts_random_below(random, i + 1);
        tiles[i] = tiles[other];
        tiles[other] = i;
    }
}

// In each pass the tiles stand in a new ring and send to the next, so that every tile sends and
// receives as often as any other, give or take one.
bool gen_scatter(generator *gen, uint32_t transfers, uint32_t most_words, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    uint32_t passes = (transfers + tiles - 1) / tiles;
    uint32_t slots = TS_MAX(TS_MIN(passes, SCATTER_SOURCE_WORDS / most_words), 1);
    if (!gen_begin(gen, (uint64_t)slots * most_words, (uint64_t)passes * most_words, error)) {
        return false;
    }
    uint32_t ring[TS_MAX_TILES] = {0};
    for (uint32_t pass = 0; tiles > 1 && pass < passes; pass++) {
        shuffle(&gen->random, ring, tiles);
        for (uint32_t i = 0; i < TS_MIN(tiles, transfers - pass * tiles); i++) {
            uint32_t words = 1 + ts_random_below(&gen->random, most_words);
            gen_send(gen, ring[i], pass % slots * most_words, words, GEN_FORWARDS);
            gen_to(gen, ring[(i + 1) % tiles], pass * most_words);
        }
    }
    return gen_end(gen, error);
}
