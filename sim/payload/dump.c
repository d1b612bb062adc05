#include "sim/payload/dump.h"

#include "sim/payload/ranges.h"

static ts_ranges dumped_ranges(ts_arena *arena, const ts_memory *memory, const ts_image *image) {
    ts_ranges ranges = {0};
    for (uint32_t tile = 0; tile < memory->copies->tile_count; tile++) {
        for (uint32_t i = memory->first_span[tile]; i < memory->first_span[tile + 1]; i++) {
            const ts_span *span = &memory->spans.items[i];
            ts_ranges_add(arena, &ranges, (ts_range){tile, span->address, ts_span_end(span)});
        }
    }
    for (uint32_t i = 0; image && i < image->count; i++) {
        const ts_fragment *given = &image->fragments[i];
        ts_ranges_add(arena, &ranges,
                      (ts_range){given->tile, given->address, given->address + given->size});
    }
    ts_ranges_join(arena, &ranges);
    return ranges;
}

// Spans lie wholly inside or outside a range.
static void fill_range(const ts_memory *memory, const ts_startup *startup, uint32_t iteration,
                       ts_range range, uint8_t *bytes) {
    uint32_t next = ts_memory_find(memory, range.tile, range.start);
    for (uint32_t address = range.start, size = 0; address < range.end; address += size) {
        const ts_span *span =
            next < memory->first_span[range.tile + 1] ? &memory->spans.items[next] : NULL;
        ts_origin origin = {range.tile, address};
        if (span && span->address <= address) {
            ts_content content = ts_memory_content(memory, span, address, iteration);
            origin = content.origin;
            size = TS_WORD_BYTES * content.words;
            next += address + size == ts_span_end(span);
        } else {
            size = (span ? TS_MIN(span->address, range.end) : range.end) - address;
        }
        ts_startup_bytes(startup, origin, size, &bytes[address - range.start]);
    }
}

ts_image ts_dump(ts_arena *arena, ts_memory *memory, const ts_startup *startup,
                 uint32_t iteration) {
    ts_arena *scratch = ts_arena_child(arena);
    ts_ranges ranges = dumped_ranges(scratch, memory, startup->image);
    ts_fragment *fragments = TS_NEW(arena, ts_fragment, ranges.count);
    ts_memory_select(memory, iteration);
    for (uint32_t i = 0; i < ranges.count; i++) {
        ts_range range = ranges.items[i];
        uint8_t *bytes = TS_NEW_RAW(arena, uint8_t, range.end - range.start);
        fill_range(memory, startup, iteration, range, bytes);
        fragments[i] = (ts_fragment){range.tile, range.start, range.end - range.start, bytes};
    }
    ts_arena_free(scratch);
    return (ts_image){"the dump", ranges.count, fragments};
}
