// Memory images: data in fragments of any alignment, over a pattern that names each word's place.
#ifndef TS_SIM_PAYLOAD_IMAGE_H
#define TS_SIM_PAYLOAD_IMAGE_H

#include "isa/machine.h"
#include "sim/io/input.h"
#include "sim/io/output.h"
#include "sim/judge/verdict.h"

typedef struct {
    uint32_t tile, address, size;
    const uint8_t *bytes; // in order of address; a word's low byte comes first
} ts_fragment;

// The fragments are sorted by tile and address, and do not overlap.
typedef struct ts_image {
    const char *name; // for messages
    uint32_t count;
    const ts_fragment *fragments;
} ts_image;

// What a word holds before a phase, where no image says otherwise.
TS_API uint32_t ts_pattern(uint32_t tile, uint32_t address);

// Whose pattern a value is. Its tile is TS_NONE if that is no word of the first `tile_count` tiles.
TS_API ts_origin ts_pattern_origin(const ts_machine *machine, uint32_t tile_count, uint32_t value);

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
