#include "sim/payload/image.h"

#include "sim/base/search.h"
#include "sim/payload/extents.h"

#include <string.h>

enum {
    WORD_BITS = 18 // of a word's number on its tile
};

// The multiplier is odd, so it has an inverse, and no two words have the same pattern.
static const uint32_t multiplier = 0x9E3779B1;
static const uint32_t inverse = 0x0E8B2F51;

uint32_t ts_pattern(uint32_t tile, uint32_t address) {
    return ((tile << WORD_BITS) + address / TS_WORD_BYTES) * multiplier;
}

ts_origin ts_pattern_origin(const ts_machine *machine, uint32_t tile_count, uint32_t value) {
    uint32_t word = value * inverse;
    ts_origin origin = {word >> WORD_BITS, word % (1U << WORD_BITS) * TS_WORD_BYTES};
    bool exists = origin.tile < tile_count && ts_in_memory(machine, origin.address, TS_WORD_BYTES);
    return exists ? origin : (ts_origin){TS_NONE, TS_NONE};
}

void ts_image_bytes(const ts_image *image, uint32_t tile, uint32_t address, uint32_t size,
                    uint8_t *bytes) {
    for (uint32_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)(ts_pattern(tile, address + i) >> 8 * ((address + i) % TS_WORD_BYTES));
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
    if (!image) {
        return ts_pattern(tile, address);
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
