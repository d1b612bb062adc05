#include "tools/gen/gen.h"

enum {
    DEFAULT_TILES = 64,
    SCATTER_PER_TILE = 16,
    SCATTER_WORDS = 8,
    DEFAULT_SIDE = 32,
    DEFAULT_FEATURES = 16,
    DEFAULT_POINTS = 4096,
    LEAST_POINTS_PER_TILE = 2,
    DEFAULT_NEIGHBOURS = 16,
};

// The size of a block where a tile holds one for every tile: among its destinations, and with
// `both_sides` among its sources too. A default that does not fit is halved until it does.
static uint32_t block_for_each_tile(const generator *gen, bool both_sides) {
    uint64_t tiles = gen->settings.tiles;
    uint32_t words = gen->settings.words;
    while (!gen->words_given && words > 1 &&
           !gen_fits(gen, both_sides ? tiles * words : words, tiles * words)) {
        words /= 2;
    }
    return words;
}

static bool make_all_gather(generator *gen, ts_error *error) {
    return gen_all_gather(gen, block_for_each_tile(gen, true), error);
}

static bool make_reduce_scatter(generator *gen, ts_error *error) {
    return gen_reduce_scatter(gen, block_for_each_tile(gen, true), error);
}

static bool make_all_reduce(generator *gen, ts_error *error) {
    return make_reduce_scatter(gen, error) && make_all_gather(gen, error);
}

static bool make_all_to_all(generator *gen, ts_error *error) {
    return gen_all_to_all(gen, gen->settings.tiles, block_for_each_tile(gen, true), error);
}

static bool make_broadcast(generator *gen, ts_error *error) {
    return gen_broadcast(gen, gen->settings.words, error);
}

static bool make_gather(generator *gen, ts_error *error) {
    return gen_gather(gen, gen->settings.tiles, block_for_each_tile(gen, false), error);
}

static bool make_ring(generator *gen, ts_error *error) {
    return gen_ring(gen, gen->settings.words, error);
}

static bool make_transpose(generator *gen, ts_error *error) {
    return gen_transpose(gen, gen->settings.words, error);
}

static bool make_relay(generator *gen, ts_error *error) {
    return gen_relay(gen, gen->settings.tiles, block_for_each_tile(gen, false), error);
}

static bool make_scatter(generator *gen, ts_error *error) {
    const gen_settings *settings = &gen->settings;
    if (settings->tiles < 2) {
        return TS_FAIL(error, "a unicast needs at least 2 tiles");
    }
    uint32_t words = settings->words;
    if (!words) {
        uint64_t per_tile = (settings->transfers - 1) / settings->tiles + 1;
        for (words = SCATTER_WORDS;
             words > 1 && !gen_fits(gen, per_tile * words, per_tile * words);) {
            words--;
        }
    }
    return gen_scatter(gen, settings->transfers, words, error);
}

const gen_pattern *gen_pattern_at(uint32_t index) {
    static const gen_pattern patterns[] = {
        {"all-to-all", " words ", 16, 1, make_all_to_all},
        {"broadcast", " words ", 1024, 1, make_broadcast},
        {"gather", " words ", 64, 1, make_gather},
        {"ring", " words ", 256, 1, make_ring},
        {"transpose", " words ", 256, 1, make_transpose},
        {"relay", " words ", 16, 1, make_relay},
        {"scatter", " words transfers ", 0, 1, make_scatter},
        {"gemm", " words ", 256, 1, gen_gemm},
        {"transformer", " words ", 128, 27, gen_transformer},
        {"halo", " side grid features ownership ", 0, 1, gen_halo},
        {"knn", " points neighbours features ", 0, 1, gen_knn},
        {"radius", " points radius features ", 0, 1, gen_radius},
        {"all-gather", " words algorithm ", 64, 1, make_all_gather},
        {"reduce-scatter", " words algorithm ", 64, 1, make_reduce_scatter},
        {"all-reduce", " words algorithm ", 64, 1, make_all_reduce},
    };
    return index < TS_COUNT(patterns) ? &patterns[index] : NULL;
}

static void default_to(uint32_t *setting, uint32_t value) {
    *setting = *setting ? *setting : value;
}

static bool fill_defaults(const ts_machine *machine, const gen_pattern *pattern,
                          gen_settings *settings, ts_error *error) {
    uint64_t blocks = (uint64_t)settings->grid[0] * settings->grid[1] * settings->grid[2];
    uint32_t available = settings->tiles ? settings->tiles : machine->tile_count;
    if (available > machine->tile_count) {
        ts_error_set(error, "--tiles %u is too large for the machine's %u", available,
                     machine->tile_count);
        ts_suggest_machine(machine, available, error);
        return false;
    }
    if (blocks > available) {
        ts_error_set(error, "the grid has %llu blocks, but there are only %u tiles",
                     (unsigned long long)blocks, available);
        ts_suggest_machine(machine, blocks, error);
        return false;
    }
    default_to(&settings->tiles, settings->fills_machine ? machine->tile_count : 0);
    default_to(&settings->tiles, blocks ? (uint32_t)blocks : DEFAULT_TILES);
    default_to(&settings->repeat, pattern->repeat);
    default_to(&settings->rounds, 1);
    default_to(&settings->words, pattern->words);
    default_to(&settings->transfers, SCATTER_PER_TILE * settings->tiles);
    default_to(&settings->side, DEFAULT_SIDE);
    default_to(&settings->features, DEFAULT_FEATURES);
    default_to(&settings->points, TS_MAX(DEFAULT_POINTS, LEAST_POINTS_PER_TILE * settings->tiles));
    default_to(&settings->neighbours, DEFAULT_NEIGHBOURS);
    return true;
}

bool gen_run(ts_arena *arena, const ts_machine *machine, const gen_pattern *pattern,
             const gen_settings *settings, gen_sink *sink, void *context, ts_error *error) {
    generator gen = {
        .machine = machine,
        .settings = *settings,
        .words_given = settings->words > 0,
        .random = {settings->seed},
        .sink = sink,
        .context = context,
    };
    bool made = fill_defaults(machine, pattern, &gen.settings, error);
    for (; made && gen.round < gen.settings.rounds; gen.round++) {
        gen.arena = ts_arena_child(arena);
        made = pattern->make(&gen, error);
        ts_arena_free(gen.arena);
    }
    return made;
}
