// The simple patterns. A root moves on by one tile with each round.
#include "tools/gen/gen.h"

#include "sim/base/limits.h"
#include "sim/base/text.h"

enum {
    SCATTER_SOURCE_WORDS = 16384,
};

// Says at once what validation would find only after the phase had filled memory.
static bool check_pairs(uint32_t tiles, uint32_t group, uint32_t limit, const char *what,
                        ts_error *error) {
    uint64_t pairs = (uint64_t)tiles * (TS_MIN(group, tiles) - 1);
    return pairs <= limit ||
           TS_FAIL(error, "a phase would have %s %s, and the limit is %s; give fewer --tiles",
                   TS_THOUSANDS(pairs), what, TS_THOUSANDS(limit));
}

// The other tiles in turn, from the one after this.
static uint32_t other_tile(uint32_t tile, uint32_t index, uint32_t count) {
    return (tile + 1 + index) % count;
}

bool gen_all_to_all(generator *gen, uint32_t group, uint32_t words, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    uint64_t area = (uint64_t)TS_MIN(group, tiles) * words;
    if (!check_pairs(tiles, group, TS_MAX_TRANSFERS, "transfers", error) ||
        !gen_begin(gen, area, area, error)) {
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

// Ends a multicast to `count` tiles from `first` on, without its source.
static void to_all_others(generator *gen, uint32_t source, uint32_t first, uint32_t count,
                          uint32_t offset) {
    for (uint32_t tile = first; tile < first + count; tile++) {
        if (tile != source) {
            gen_to(gen, tile, offset);
        }
    }
    gen_end_multicast(gen);
}

bool gen_broadcast(generator *gen, uint32_t words, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    if (!gen_begin(gen, words, words, error)) {
        return false;
    }
    gen_send(gen, gen->round % tiles, 0, words, GEN_FORWARDS);
    to_all_others(gen, gen->round % tiles, 0, tiles, 0);
    return gen_end(gen, error);
}

// With `relays`, each root then sends all that it has gathered to the rest of its group.
static bool gather(generator *gen, uint32_t group, uint32_t words, bool relays, ts_error *error) {
    if (!gen_begin(gen, words, (uint64_t)(group - 1) * words, error)) {
        return false;
    }
    for (uint32_t first = 0; first < gen->settings.tiles; first += group) {
        uint32_t size = TS_MIN(group, gen->settings.tiles - first);
        uint32_t root = gen->round % size;
        for (uint32_t i = 0; i + 1 < size; i++) {
            gen_send(gen, first + other_tile(root, i, size), 0, words, GEN_FORWARDS);
            gen_to(gen, first + root, i * words);
        }
        if (relays) {
            ts_phase_add_transfer(&gen->builder, first + root, (size - 1) * words, TS_ORDINARY);
            ts_phase_add_source_address(&gen->builder, gen->layout.destination);
            to_all_others(gen, first + root, first, size, 0);
        }
    }
    return gen_end(gen, error);
}

bool gen_gather(generator *gen, uint32_t group, uint32_t words, ts_error *error) {
    return gather(gen, group, words, false, error);
}

bool gen_relay(generator *gen, uint32_t group, uint32_t words, ts_error *error) {
    return gather(gen, group, words, true, error);
}

// In phase k, each tile passes on the share of the tile that is k + `lag` before it. Shares that
// are to be added up land in one buffer, and the others each in its own place.
static bool pass_round_ring(generator *gen, uint32_t words, uint32_t lag, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    bool adds = lag > 0;
    uint64_t area = (uint64_t)tiles * words;
    for (uint32_t k = 0; k == 0 || k + 1 < tiles; k++) {
        if (!gen_begin(gen, area, adds ? words : area, error)) {
            return false;
        }
        for (uint32_t tile = 0; tiles > 1 && tile < tiles; tile++) {
            uint32_t share = (tile + tiles - k - lag) % tiles;
            gen_send(gen, tile, share * words, words, GEN_FORWARDS);
            gen_to(gen, other_tile(tile, 0, tiles), adds ? 0 : share * words);
        }
        if (!gen_end(gen, error)) {
            return false;
        }
    }
    return true;
}

bool gen_all_gather(generator *gen, uint32_t words, ts_error *error) {
    uint32_t tiles = gen->settings.tiles;
    if (gen->settings.algorithm == GEN_RING) {
        return pass_round_ring(gen, words, 0, error);
    }
    if (!check_pairs(tiles, tiles, TS_MAX_DESTINATIONS, "destinations", error) ||
        !gen_begin(gen, words, (uint64_t)tiles * words, error)) {
        return false;
    }
    for (uint32_t tile = 0; tile < tiles; tile++) {
        gen_send(gen, tile, 0, words, GEN_FORWARDS);
        to_all_others(gen, tile, 0, tiles, tile * words);
    }
    return gen_end(gen, error);
}

bool gen_reduce_scatter(generator *gen, uint32_t words, ts_error *error) {
    return gen->settings.algorithm == GEN_RING
               ? pass_round_ring(gen, words, 1, error)
               : gen_all_to_all(gen, gen->settings.tiles, words, error);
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
    uint64_t side = 1;
    while (side * side < tiles) {
        side++;
    }
    uint64_t blocks = side * side;
    uint32_t slots = (uint32_t)((blocks + tiles - 1) / tiles);
    if (!gen_begin(gen, (uint64_t)slots * words, (uint64_t)slots * words, error)) {
        return false;
    }
    for (uint32_t block = 0; block < blocks; block++) {
        uint32_t mirror = (uint32_t)(block % side * side + block / side);
        uint32_t from = (uint32_t)((uint64_t)block * tiles / blocks);
        uint32_t to = (uint32_t)((uint64_t)mirror * tiles / blocks);
        if (from != to) {
            gen_send(gen, from, block % slots * words, words, GEN_FORWARDS);
            gen_to(gen, to, mirror % slots * words);
        }
    }
    return gen_end(gen, error);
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
    uint32_t *ring = TS_NEW(gen->builder.arena, uint32_t, tiles);
    for (uint32_t pass = 0; tiles > 1 && pass < passes; pass++) {
        gen_shuffle(gen, ring, tiles);
        for (uint32_t i = 0; i < TS_MIN(tiles, transfers - pass * tiles); i++) {
            uint32_t words = 1 + ts_random_below(&gen->random, most_words);
            gen_send(gen, ring[i], pass % slots * most_words, words, GEN_FORWARDS);
            gen_to(gen, ring[(i + 1) % tiles], pass * most_words);
        }
    }
    return gen_end(gen, error);
}
