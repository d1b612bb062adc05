// Each step is worked out only for the bytes that are asked for, from the step before it.
#include "sim/payload/startup.h"

#include "sim/engine/search.h"
#include "sim/payload/ranges.h"

#include <string.h>

// A copy's bytes, where they are staged or where they belong. Both rise along a tile's copies.
static ts_range side_of(const ts_staged *copy, bool staged) {
    uint32_t start = staged ? copy->staging_address : copy->address;
    return (ts_range){copy->tile, start, start + copy->size};
}

typedef void source_of_bytes(const ts_startup *startup, ts_range range, uint8_t *bytes);

// Fills in the bytes of `range` that lie on one side of a copy from its other side.
static void copy_across(const ts_startup *startup, ts_range range, bool to_staged,
                        source_of_bytes *read, uint8_t *bytes) {
    const ts_staged *copies = startup->staging->copies;
    uint32_t at = 0;
    TS_FIRST_WHERE(at, 0, startup->staging->count,
                   ts_byte_key(copies[at].tile, side_of(&copies[at], to_staged).end) >
                       ts_byte_key(range.tile, range.start));
    for (; at < startup->staging->count && copies[at].tile == range.tile; at++) {
        ts_range to = side_of(&copies[at], to_staged);
        ts_range shared = ts_range_within(range, to.start, to.end);
        if (shared.start >= shared.end) {
            break;
        }
        uint32_t from = side_of(&copies[at], !to_staged).start + (shared.start - to.start);
        read(startup, (ts_range){range.tile, from, from + (shared.end - shared.start)},
             &bytes[shared.start - range.start]);
    }
}

static void as_given(const ts_startup *startup, ts_range range, uint8_t *bytes) {
    ts_image_bytes(startup->image, range.tile, range.start, range.end - range.start, bytes);
}

static void after_load(const ts_startup *startup, ts_range range, uint8_t *bytes) {
    as_given(startup, range, bytes);
    copy_across(startup, range, true, as_given, bytes);
}

static ts_range in_aperture(const ts_startup *startup, ts_range range) {
    return ts_range_within(range, startup->machine->aperture_start, startup->machine->aperture_end);
}

static void after_handshake(const ts_startup *startup, ts_range range, uint8_t *bytes) {
    after_load(startup, range, bytes);
    ts_range lost = in_aperture(startup, range);
    if (lost.start < lost.end) {
        memset(&bytes[lost.start - range.start], TS_JUNK_BYTE, lost.end - lost.start);
    }
}

static void after_copy(const ts_startup *startup, ts_range range, uint8_t *bytes) {
    after_handshake(startup, range, bytes);
    ts_range restored = in_aperture(startup, range);
    if (restored.start < restored.end) {
        copy_across(startup, range, false, after_handshake, bytes);
    }
}

void ts_startup_bytes(const ts_startup *startup, ts_origin from, uint32_t size, uint8_t *bytes) {
    uint32_t end = ts_memory_end(startup->machine);
    memset(bytes, TS_JUNK_BYTE, size);
    if (from.address >= end) {
        return;
    }
    ts_range range = ts_range_within((ts_range){from.tile, from.address, from.address + size},
                                     ts_memory_start(startup->machine), end);
    if (range.start < range.end) {
        after_copy(startup, range, &bytes[range.start - from.address]);
    }
}

uint32_t ts_startup_word(const ts_startup *startup, ts_origin from) {
    uint8_t bytes[TS_WORD_BYTES];
    ts_startup_bytes(startup, from, TS_WORD_BYTES, bytes);
    return ts_little_word(bytes);
}
