// Each step is worked out only for the bytes that are asked for, from the step before it.
#include "sim/payload/startup.h"

#include "sim/base/search.h"
#include "sim/payload/extents.h"

#include <string.h>

// A copy's bytes, where they are staged or where they belong. Both rise along a tile's copies.
static ts_extent side_of(const ts_staged *copy, bool staged) {
    uint32_t start = staged ? copy->staging_address : copy->address;
    return (ts_extent){copy->tile, start, start + copy->size};
}

typedef void source_of_bytes(const ts_startup *startup, ts_extent extent, uint8_t *bytes);

// Fills in the bytes of `extent` that lie on one side of a copy from its other side.
static void copy_across(const ts_startup *startup, ts_extent extent, bool to_staged,
                        source_of_bytes *read, uint8_t *bytes) {
    const ts_staged *copies = startup->staging->copies;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, startup->staging->count,
                   ts_byte_key(copies[at].tile, side_of(&copies[at], to_staged).end) >
                       ts_byte_key(extent.tile, extent.start));
    for (; at < startup->staging->count && copies[at].tile == extent.tile; at++) {
        ts_extent to = side_of(&copies[at], to_staged);
        ts_extent shared = ts_extent_within(extent, to.start, to.end);
        if (shared.start >= shared.end) {
            break;
        }
        uint32_t from = side_of(&copies[at], !to_staged).start + (shared.start - to.start);
        read(startup, (ts_extent){extent.tile, from, from + (shared.end - shared.start)},
             &bytes[shared.start - extent.start]);
    }
}

static void as_given(const ts_startup *startup, ts_extent extent, uint8_t *bytes) {
    ts_image_bytes(startup->image, extent.tile, extent.start, extent.end - extent.start, bytes);
}

static void after_load(const ts_startup *startup, ts_extent extent, uint8_t *bytes) {
    as_given(startup, extent, bytes);
    copy_across(startup, extent, true, as_given, bytes);
}

static ts_extent in_aperture(const ts_startup *startup, ts_extent extent) {
    return ts_extent_within(extent, startup->machine->aperture_start,
                            startup->machine->aperture_end);
}

static void after_handshake(const ts_startup *startup, ts_extent extent, uint8_t *bytes) {
    after_load(startup, extent, bytes);
    ts_extent lost = in_aperture(startup, extent);
    if (lost.start < lost.end) {
        memset(&bytes[lost.start - extent.start], TS_JUNK_BYTE, lost.end - lost.start);
    }
}

static void after_copy(const ts_startup *startup, ts_extent extent, uint8_t *bytes) {
    after_handshake(startup, extent, bytes);
    ts_extent restored = in_aperture(startup, extent);
    if (restored.start < restored.end) {
        copy_across(startup, extent, false, after_handshake, bytes);
    }
}

void ts_startup_bytes(const ts_startup *startup, ts_origin from, uint32_t size, uint8_t *bytes) {
    uint32_t end = ts_memory_end(startup->machine);
    memset(bytes, TS_JUNK_BYTE, size);
    if (from.address >= end) {
        return;
    }
    ts_extent extent = ts_extent_within((ts_extent){from.tile, from.address, from.address + size},
                                        ts_memory_start(startup->machine), end);
    if (extent.start < extent.end) {
        after_copy(startup, extent, &bytes[extent.start - from.address]);
    }
}

uint32_t ts_startup_word(const ts_startup *startup, ts_origin from) {
    // With nothing staged, start-up changes only the aperture.
    const ts_machine *machine = startup->machine;
    if (startup->staging->count == 0 && from.address >= machine->aperture_end &&
        ts_in_memory(machine, from.address, TS_WORD_BYTES)) {
        return ts_image_word(startup->image, from.tile, from.address);
    }
    uint8_t bytes[TS_WORD_BYTES];
    ts_startup_bytes(startup, from, TS_WORD_BYTES, bytes);
    return ts_little_word(bytes);
}
