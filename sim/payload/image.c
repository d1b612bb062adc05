#include "sim/payload/image.h"

#include "sim/base/search.h"
#include "sim/payload/extents.h"

#include <string.h>

// tilesim's pattern numbers the words of all tiles, and multiplies the number by an odd constant.
// The number has 18 bits for the word and 14 for the tile. A tile's second MiB counts as a tile
// 8,192 higher, and each further 16,384 tiles are shifted by an arbitrary amount.
enum {
    WORD_BITS = 18,
    TILE_BITS = 14,
    FIRST_ADDRESS = 0x4c000,
    BANK_BYTES = TS_WORD_BYTES << WORD_BITS,
    GROUP_SHIFT = 0x2f6b4a95,
    ROTATION = 13, // of ipu-stack's pattern
};

// Each multiplier is odd, so it has an inverse.
static const uint32_t multiplier = 0x9E3779B1, inverse = 0x0E8B2F51;
static const uint32_t stack_multiplier = 0x9e3779b9, stack_inverse = 0x144cbc89;
static const uint32_t stack_seed = 0xa5a55a5a;

const char *ts_fill_name(uint32_t fill) {
    static const char *const names[] = {
        [TS_FILL_TILESIM] = "tilesim", [TS_FILL_IPU_STACK] = "ipu-stack"};
    return fill < TS_COUNT(names) ? names[fill] : NULL;
}

static uint32_t number_offset(uint32_t group, uint32_t bank) {
    return group * GROUP_SHIFT + (bank << (WORD_BITS + TILE_BITS - 1)) - (bank << WORD_BITS);
}

uint32_t ts_pattern(uint32_t tile, uint32_t address) {
    uint32_t bank = address >= FIRST_ADDRESS + BANK_BYTES;
    return ((tile << WORD_BITS) + address / TS_WORD_BYTES +
            number_offset(tile >> TILE_BITS, bank)) *
           multiplier;
}

static uint32_t rotate_left(uint32_t word, uint32_t bits) {
    return word << bits | word >> (32 - bits);
}

static uint32_t fill_word(const ts_image *image, uint32_t tile, uint32_t address) {
    if (image && image->fill == TS_FILL_IPU_STACK) {
        return stack_seed ^ tile * stack_multiplier ^
               rotate_left(address / TS_WORD_BYTES, ROTATION);
    }
    return ts_pattern(tile, address);
}

// The one word that could have the value, given the tile's high bits and the address's.
static ts_origin own_candidate(uint32_t value, uint32_t group, uint32_t bank) {
    uint32_t number = value * inverse - number_offset(group, bank) - FIRST_ADDRESS / TS_WORD_BYTES -
                      (bank << WORD_BITS);
    return (ts_origin){group << TILE_BITS | number >> WORD_BITS,
                       FIRST_ADDRESS + bank * BANK_BYTES +
                           number % (1U << WORD_BITS) * TS_WORD_BYTES};
}

// The value's low 13 bits depend on the tile's alone, but for the address's highest bit.
static ts_origin stack_candidate(uint32_t value, uint32_t group, uint32_t highest_bit) {
    uint32_t tile =
        group << ROTATION | (value ^ stack_seed ^ highest_bit) * stack_inverse % (1U << ROTATION);
    uint32_t word = rotate_left(value ^ stack_seed ^ tile * stack_multiplier, 32 - ROTATION);
    return (ts_origin){tile, word * TS_WORD_BYTES};
}

ts_origin ts_fill_origin(const ts_image *image, const ts_machine *machine, uint32_t tile_count,
                         uint32_t value) {
    bool stack = image && image->fill == TS_FILL_IPU_STACK;
    ts_origin found = {TS_NONE, TS_NONE};
    uint32_t count = 0;
    for (uint32_t group = 0; group << (stack ? ROTATION : TILE_BITS) < tile_count; group++) {
        for (uint32_t high = 0; high < 2; high++) {
            ts_origin origin = (stack ? stack_candidate : own_candidate)(value, group, high);
            if (origin.tile < tile_count && ts_in_memory(machine, origin.address, TS_WORD_BYTES) &&
                fill_word(image, origin.tile, origin.address) == value) {
                found = origin;
                count++;
            }
        }
    }
    return count == 1 ? found : (ts_origin){TS_NONE, TS_NONE};
}

ts_origin ts_pattern_origin(const ts_machine *machine, uint32_t tile_count, uint32_t value) {
    return ts_fill_origin(NULL, machine, tile_count, value);
}

void ts_image_bytes(const ts_image *image, uint32_t tile, uint32_t address, uint32_t size,
                    uint8_t *bytes) {
    for (uint32_t i = 0; i < size; i++) {
        bytes[i] =
            (uint8_t)(fill_word(image, tile, address + i) >> 8 * ((address + i) % TS_WORD_BYTES));
    }
    if (!image) {
        return;
    }
    const ts_fragment *all = image->fragments;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, image->count,
                   ts_byte_key(all[at].tile, all[at].address + all[at].size) >
                       ts_byte_key(tile, address));
    for (; at < image->count && all[at].tile == tile && all[at].address < address + size; at++) {
        ts_extent shared = ts_extent_within((ts_extent){tile, address, address + size},
                                            all[at].address, all[at].address + all[at].size);
        memcpy(&bytes[shared.start - address], &all[at].bytes[shared.start - all[at].address],
               shared.end - shared.start);
    }
}

uint32_t ts_image_word(const ts_image *image, uint32_t tile, uint32_t address) {
    if (!image || !image->count) {
        return fill_word(image, tile, address);
    }
    uint8_t bytes[TS_WORD_BYTES];
    ts_image_bytes(image, tile, address, TS_WORD_BYTES, bytes);
    return ts_little_word(bytes);
}

bool ts_image_fits(const ts_image *image, uint32_t tile_count, ts_error *error) {
    if (image && image->count && image->fragments[image->count - 1].tile >= tile_count) {
        return TS_FAIL(error, "%s has data for tile %u, but the capture has only %u tiles",
                       image->name, image->fragments[image->count - 1].tile, tile_count);
    }
    return true;
}
