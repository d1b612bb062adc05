#include "sim/judge/memory.h"

#include "sim/judge/forwarding.h"

#include <assert.h>

static void add_span(ts_arena *arena, ts_memory *memory, uint32_t tile, ts_span span) {
    *TS_PUSH(arena, &memory->spans) = span;
    memory->written_elements[tile] |=
        ts_element_set(memory->machine, span.address, TS_WORD_BYTES * span.words);
}

static void add_spans(ts_arena *arena, ts_memory *memory, uint32_t tile, ts_span_map *map) {
    const ts_copies *copies = memory->copies;
    ts_span_map_clear(map);
    for (uint32_t i = copies->first_write[tile]; i < copies->first_write[tile + 1]; i++) {
        const ts_write *write = &copies->writes.items[i];
        uint32_t first = write->address / TS_WORD_BYTES;
        if (!write->lost) {
            ts_span_map_assign(map, first, first + write->words, i);
        }
    }
    for (uint32_t word = 0, end = 0; word < map->end; word = end) {
        end = ts_span_map_end(map, word);
        if (map->owners[word] != TS_NONE) {
            add_span(arena, memory, tile,
                     (ts_span){TS_WORD_BYTES * word, end - word, map->owners[word]});
        }
    }
}

ts_memory ts_memory_after(ts_arena *arena, const ts_machine *machine, const ts_copies *copies,
                          ts_span_map *map) {
    assert(ts_memory_end(machine) / TS_WORD_BYTES < map->end);
    ts_memory memory = {
        .machine = machine,
        .copies = copies,
        .first_span = TS_NEW(arena, uint32_t, copies->tile_count + 1),
        .written_elements = TS_NEW(arena, ts_elements, copies->tile_count),
    };
    TS_RESERVE(arena, &memory.spans, copies->writes.count + 1);
    for (uint32_t tile = 0; tile < copies->tile_count; tile++) {
        if (copies->first_write[tile] < copies->first_write[tile + 1]) {
            add_spans(arena, &memory, tile, map);
        }
        memory.first_span[tile + 1] = memory.spans.count;
    }
    memory.forwarding = ts_forwarding_find(arena, &memory, map);
    return memory;
}

void ts_memory_select(ts_memory *memory, uint32_t iteration) {
    if (ts_roots_move(memory->forwarding)) {
        ts_forwarding_follow(memory->forwarding, iteration);
    }
}

uint32_t ts_memory_find(const ts_memory *memory, uint32_t tile, uint32_t address) {
    uint32_t found = 0;
    TS_FIRST_WHERE(found, memory->first_span[tile], memory->first_span[tile + 1],
                   ts_span_end(&memory->spans.items[found]) > address);
    return found;
}

ts_content ts_memory_content(const ts_memory *memory, const ts_span *span, uint32_t address,
                             uint32_t iteration) {
    const ts_write *write = &memory->copies->writes.items[span->write];
    uint32_t words = (ts_span_end(span) - address) / TS_WORD_BYTES;
    ts_slice root = ts_root(memory->forwarding, ts_write_slice(write, address, words));
    return (ts_content){root.words, ts_slice_origin(memory->copies, root, iteration), span->write};
}

ts_content ts_memory_word(const ts_memory *memory, uint32_t tile, uint32_t address,
                          uint32_t iteration) {
    uint32_t span = ts_memory_find(memory, tile, address);
    if (span == memory->first_span[tile + 1] || memory->spans.items[span].address > address) {
        return (ts_content){1, {tile, address}, TS_NONE};
    }
    return ts_memory_content(memory, &memory->spans.items[span], address, iteration);
}
