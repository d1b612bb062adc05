// Memory images: data in fragments of any alignment, over a pattern that names each word's place.
#ifndef TS_SIM_PAYLOAD_IMAGE_H
#define TS_SIM_PAYLOAD_IMAGE_H

#include "isa/machine.h"
#include "sim/fabric/trace.h"
#include "sim/io/input.h"
#include "sim/io/output.h"
#include "sim/judge/verdict.h"

typedef struct {
    uint32_t tile, address, size;
    const uint8_t *bytes; // in order of address; a word's low byte comes first
} ts_fragment;

// What memory holds where no fragment lies.
typedef enum {
    TS_FILL_TILESIM,   // ts_pattern
    TS_FILL_IPU_STACK, // what ipu-stack's replay loads a chip with
} ts_fill;

// As --pattern takes it, or NULL past the last.
const char *ts_fill_name(uint32_t fill);

// The fragments are sorted by tile and address, and do not overlap.
typedef struct ts_image {
    const char *name; // for messages
    uint32_t count;
    const ts_fragment *fragments;
    ts_fill fill;
} ts_image;

// What a word holds before a phase, where no image says otherwise. No two words have the same, on
// up to 8,192 tiles of any size, or 16,384 of up to 1 MiB. Beyond that, 32 bits are too few.
TS_API uint32_t ts_pattern(uint32_t tile, uint32_t address);

// Whose pattern a value is. Its tile is TS_NONE if that is no word of the first `tile_count` tiles,
// or more than one.
TS_API ts_origin ts_pattern_origin(const ts_machine *machine, uint32_t tile_count, uint32_t value);

// The same for the fill of an image, which may be NULL.
ts_origin ts_fill_origin(const ts_image *image, const ts_machine *machine, uint32_t tile_count,
                         uint32_t value);

// Copies out the bytes of a span: the image's (which may be NULL), and the pattern around them.
TS_API void ts_image_bytes(const ts_image *image, uint32_t tile, uint32_t address, uint32_t size,
                           uint8_t *bytes);

TS_API uint32_t ts_image_word(const ts_image *image, uint32_t tile, uint32_t address);

// Fails if the image, which may be NULL, has data for a tile that the capture lacks.
TS_API bool ts_image_fits(const ts_image *image, uint32_t tile_count, ts_error *error);

// CSV with the columns tile, address and bytes. Fragments may overlap where they agree.
TS_API bool ts_image_read(ts_arena *arena, const ts_machine *machine, const char *path,
                          ts_image *image, ts_error *error);
TS_API bool ts_image_read_input(ts_arena *arena, const ts_machine *machine, ts_input *input,
                                ts_image *image, ts_error *error);

TS_API void ts_image_write(ts_output *output, const ts_image *image);

#endif
