#include "sim/payload/dump.h"

#include "sim/payload/extents.h"

static ts_extents dumped_extents(ts_arena *arena, const ts_memory *memory, const ts_image *image) {
    ts_extents extents = {0};
    for (uint32_t tile = 0; tile < memory->copies->tile_count; tile++) {
        for (uint32_t i = memory->first_span[tile]; i < memory->first_span[tile + 1]; i++) {
            const ts_span *span = &memory->spans.items[i];
            ts_extents_add(arena, &extents, (ts_extent){tile, span->address, ts_span_end(span)});
        }
    }
    for (uint32_t i = 0; image && i < image->count; i++) {
        const ts_fragment *given = &image->fragments[i];
        ts_extents_add(arena, &extents,
                       (ts_extent){given->tile, given->address, given->address + given->size});
    }
    ts_extents_join(arena, &extents);
    return extents;
}

// Spans lie wholly inside or outside an extent.
static void fill_extent(const ts_memory *memory, const ts_startup *startup, uint32_t iteration,
                        ts_extent extent, uint8_t *bytes) {
    uint32_t next = ts_memory_find(memory, extent.tile, extent.start);
    for (uint32_t address = extent.start, size = 0; address < extent.end; address += size) {
        const ts_span *span =
            next < memory->first_span[extent.tile + 1] ? &memory->spans.items[next] : NULL;
        ts_origin origin = {extent.tile, address};
        if (span && span->address <= address) {
            ts_content content = ts_memory_content(memory, span, address, iteration);
            origin = content.origin;
            size = TS_WORD_BYTES * content.words;
            next += address + size == ts_span_end(span);
        } else {
            size = (span ? TS_MIN(span->address, extent.end) : extent.end) - address;
        }
        ts_startup_bytes(startup, origin, size, &bytes[address - extent.start]);
    }
}

ts_image ts_dump(ts_arena *arena, ts_memory *memory, const ts_startup *startup,
                 uint32_t iteration) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_extents extents = dumped_extents(scratch, memory, startup->image);
    ts_fragment *fragments = TS_NEW(arena, ts_fragment, extents.count);
    ts_memory_select(memory, iteration);
    for (uint32_t i = 0; i < extents.count; i++) {
        ts_extent extent = extents.items[i];
        uint8_t *bytes = TS_NEW_RAW(arena, uint8_t, extent.end - extent.start);
        fill_extent(memory, startup, iteration, extent, bytes);
        fragments[i] = (ts_fragment){extent.tile, extent.start, extent.end - extent.start, bytes};
    }
    ts_arena_free(scratch);
    return (ts_image){"the dump", extents.count, fragments,
                      startup->image ? startup->image->fill : TS_FILL_TILESIM};
}
