// A cube of cells in blocks, a block to a tile. Each block packs its faces and sends them to the
// blocks beside it. Faces too large for memory go in equal parts, a phase for each.
#include "tools/gen/gen.h"

enum {
    AXES = 3,
    FACES = 2 * AXES,
    MOST_PARTS = 100000,
};

typedef struct {
    uint32_t side, features, grid[AXES];
    uint32_t block_count;
    const uint32_t *tiles; // by block
} cube;

// Of the grids with the most blocks, the one with the least surface. Each chip has so many tiles,
// and gets the same number of layers along the last axis.
static void choose_grid(cube *whole, uint32_t chips, uint32_t tiles) {
    uint32_t best_cuts = 0;
    for (uint32_t a = 1; a <= TS_MIN(tiles, whole->side); a++) {
        for (uint32_t b = 1; b <= TS_MIN(tiles / a, a); b++) {
            uint32_t most_layers = chips > 1 ? TS_MAX(whole->side / chips, 1) : b;
            uint32_t c = chips * TS_MIN(tiles / a / b, most_layers);
            uint32_t blocks = a * b * c;
            if (blocks > whole->block_count ||
                (blocks == whole->block_count && a + b + c < best_cuts)) {
                *whole = (cube){whole->side, whole->features, {a, b, c}, blocks, NULL};
                best_cuts = a + b + c;
            }
        }
    }
}

static uint32_t axis_step(const cube *whole, uint32_t axis) {
    return axis == 0 ? 1 : axis_step(whole, axis - 1) * whole->grid[axis - 1];
}

static uint32_t coordinate(const cube *whole, uint32_t block, uint32_t axis) {
    return block / axis_step(whole, axis) % whole->grid[axis];
}

static uint32_t extent(const cube *whole, uint32_t block, uint32_t axis) {
    uint32_t at = coordinate(whole, block, axis);
    return (at + 1) * whole->side / whole->grid[axis] - at * whole->side / whole->grid[axis];
}

// Faces 0 and 1 are the low and high ones across axis 0, and so on. Those on the outside are empty.
static uint64_t face_words(const cube *whole, uint32_t block, uint32_t face) {
    uint32_t axis = face / 2;
    if (coordinate(whole, block, axis) == (face % 2 ? whole->grid[axis] - 1 : 0)) {
        return 0;
    }
    return (uint64_t)extent(whole, block, (axis + 1) % AXES) *
           extent(whole, block, (axis + 2) % AXES) * whole->features;
}

// Where a face lies among its block's, both packed and as received. With FACES, their size.
static uint64_t face_offset(const cube *whole, uint32_t block, uint32_t face, uint32_t parts) {
    uint64_t offset = 0;
    for (uint32_t i = 0; i < face; i++) {
        offset += (face_words(whole, block, i) + parts - 1) / parts;
    }
    return offset;
}

static uint64_t largest_area(const cube *whole, uint32_t parts) {
    uint64_t largest = 0;
    for (uint32_t block = 0; block < whole->block_count; block++) {
        uint64_t area = face_offset(whole, block, FACES, parts);
        largest = TS_MAX(largest, area);
    }
    return largest;
}

static void send_faces(generator *gen, const cube *whole, uint32_t block, uint32_t part,
                       uint32_t parts) {
    for (uint32_t face = 0; face < FACES; face++) {
        uint64_t all = face_words(whole, block, face);
        uint32_t words = (uint32_t)(all / parts + (part < all % parts));
        if (words) {
            uint32_t step = axis_step(whole, face / 2);
            uint32_t neighbour = face % 2 ? block + step : block - step;
            gen_send(gen, whole->tiles[block], (uint32_t)face_offset(whole, block, face, parts),
                     words, GEN_FORWARDS);
            gen_to(gen, whole->tiles[neighbour],
                   (uint32_t)face_offset(whole, neighbour, face ^ 1, parts));
        }
    }
}

static uint32_t owning_chip(const generator *gen, const cube *whole, uint32_t block) {
    uint32_t chips = gen_chip_count(gen);
    uint32_t layer = coordinate(whole, block, AXES - 1);
    switch ((gen_ownership)gen->settings.ownership) {
    case GEN_DEALT:
        return block % chips;
    case GEN_INTERLEAVED:
        return layer % chips;
    case GEN_SLAB:
    case GEN_SHUFFLED:
        break;
    }
    return layer * chips / whole->grid[AXES - 1];
}

static bool assign_tiles(generator *gen, cube *whole, ts_error *error) {
    uint32_t *tiles = TS_NEW(gen->arena, uint32_t, gen->settings.tiles);
    whole->tiles = tiles;
    if (gen->settings.ownership == GEN_SHUFFLED) {
        gen_shuffle(gen, tiles, gen->settings.tiles);
        return true;
    }
    if (gen->settings.ownership != GEN_DEALT && whole->grid[AXES - 1] < gen_chip_count(gen)) {
        return TS_FAIL(error,
                       "%u chips need a layer of blocks each; raise the last number of --grid",
                       gen_chip_count(gen));
    }
    uint32_t used[TS_MAX_CHIPS] = {0};
    for (uint32_t block = 0; block < whole->block_count; block++) {
        uint32_t chip = owning_chip(gen, whole, block);
        tiles[block] = chip * gen_chip_tiles(gen) + used[chip]++;
        if (used[chip] > gen_chip_tiles(gen) || tiles[block] >= gen->settings.tiles) {
            return TS_FAIL(error,
                           "chip %u would hold more blocks than its %u tiles; give a --grid "
                           "whose last number is a multiple of the chips",
                           chip, used[chip] - 1);
        }
    }
    return true;
}

static bool make_cube(const generator *gen, cube *whole, ts_error *error) {
    const gen_settings *settings = &gen->settings;
    uint32_t chips = gen_chip_count(gen);
    const uint32_t *grid = settings->grid;
    *whole = (cube){settings->side,
                    settings->features,
                    {grid[0], grid[1], grid[2]},
                    grid[0] * grid[1] * grid[2],
                    NULL};
    if (!whole->block_count) {
        choose_grid(whole, chips, settings->tiles - (chips - 1) * gen_chip_tiles(gen));
    }
    for (uint32_t axis = 0; axis < AXES; axis++) {
        if (whole->grid[axis] > whole->side) {
            return TS_FAIL(error, "a side of %u cells cannot be cut into %u blocks", whole->side,
                           whole->grid[axis]);
        }
    }
    return true;
}

bool gen_halo(generator *gen, ts_error *error) {
    cube whole;
    if (!make_cube(gen, &whole, error) || !assign_tiles(gen, &whole, error)) {
        return false;
    }
    uint64_t total = largest_area(&whole, 1);
    uint32_t parts = 1;
    while (parts < MOST_PARTS && !gen_fits(gen, total / parts + FACES, total / parts + FACES)) {
        parts++;
    }
    uint64_t area = largest_area(&whole, parts);
    for (uint32_t part = 0; part < parts; part++) {
        if (!gen_begin(gen, area, area, error)) {
            return false;
        }
        for (uint32_t block = 0; block < whole.block_count; block++) {
            send_faces(gen, &whole, block, part, parts);
        }
        if (!gen_end(gen, error)) {
            return false;
        }
    }
    return true;
}
