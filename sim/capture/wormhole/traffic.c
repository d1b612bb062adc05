// Gives transfers their addresses. A tile's memory has one part that is read and one that is
// written, and each is used from its start again when it is full.
#include "sim/capture/wormhole/traffic.h"

#include "sim/base/limits.h"
#include "sim/base/listener.h"
#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "sim/capture/builder.h"

#include <math.h>

enum {
    READ,
    WRITTEN
};

typedef struct {
    uint64_t total[2], largest[2]; // bytes
    uint32_t border;               // the address at which the part that is read starts
    uint32_t next[2];
} tile_memory;

typedef struct {
    uint32_t count;
    uint32_t tiles[TS_WORMHOLE_TILES];
} receivers;

ts_rectangle ts_rectangle_between(const uint64_t corners[4]) {
    ts_rectangle area;
    for (uint32_t axis = 0; axis < 2; axis++) {
        area.first[axis] = (uint8_t)TS_MIN(corners[axis], corners[2 + axis]);
        area.last[axis] = (uint8_t)TS_MAX(corners[axis], corners[2 + axis]);
    }
    return area;
}

// Only a packet network can send from a tile to itself.
static void find_receivers(const ts_noc_traffic *traffic, const ts_noc_transfer *transfer,
                           receivers *found) {
    found->count = 0;
    if (transfer->recorded.kind == TS_RECORDED_MULTICAST) {
        for (uint32_t tile = 0; tile < TS_WORMHOLE_TILES; tile++) {
            if (ts_multicast_reaches(&transfer->recorded.area, transfer->source, tile)) {
                found->tiles[found->count++] = tile;
            }
        }
    } else if (transfer->tile != transfer->source || traffic->keeps_local) {
        found->tiles[found->count++] = transfer->tile;
    }
}

// Scaled, and in whole words.
static uint64_t bytes_of(const ts_noc_traffic *traffic, const ts_noc_transfer *transfer) {
    double words = ceil((double)transfer->bytes * traffic->scale / TS_WORD_BYTES);
    return (uint64_t)fmin(fmax(words, 1), UINT32_MAX) * TS_WORD_BYTES;
}

static void count_bytes(tile_memory *memory, uint32_t part, uint64_t bytes) {
    memory->total[part] += bytes;
    memory->largest[part] = TS_MAX(memory->largest[part], bytes);
}

// Reading the same words again does no harm, so the written part gets what it needs first. The part
// that is read lies above it, so that a multicast finds room at one address on all its receivers.
static bool divide_memories(const ts_noc_traffic *traffic, tile_memory *memories, ts_error *error) {
    const ts_machine *machine = traffic->machine;
    receivers to;
    for (uint32_t i = 0; i < traffic->transfers.count; i++) {
        const ts_noc_transfer *transfer = &traffic->transfers.items[i];
        find_receivers(traffic, transfer, &to);
        for (uint32_t k = 0; k < to.count; k++) {
            count_bytes(&memories[to.tiles[k]], WRITTEN, bytes_of(traffic, transfer));
        }
        count_bytes(&memories[transfer->source], READ, to.count ? bytes_of(traffic, transfer) : 0);
    }
    uint64_t size = machine->memory_bytes;
    for (uint32_t tile = 0; tile < TS_WORMHOLE_TILES; tile++) {
        tile_memory *memory = &memories[tile];
        if (memory->largest[READ] + memory->largest[WRITTEN] > size) {
            return TS_FAIL(error,
                           "tile (%u,%u) sends %s bytes in one transfer and receives %s in one, "
                           "which do not fit in its %s",
                           tile % TS_WORMHOLE_WIDTH, tile / TS_WORMHOLE_WIDTH,
                           TS_THOUSANDS(memory->largest[READ]),
                           TS_THOUSANDS(memory->largest[WRITTEN]), TS_THOUSANDS(size));
        }
        uint64_t spare = size - TS_MIN(size, memory->total[WRITTEN]);
        uint64_t read = TS_MIN(memory->total[READ], spare);
        memory->border = ts_memory_end(machine) - (uint32_t)TS_MAX(read, memory->largest[READ]);
        memory->next[READ] = memory->border;
        memory->next[WRITTEN] = ts_memory_start(machine);
    }
    return true;
}

static void add_transfer(ts_phase_builder *builder, const ts_machine *machine,
                         tile_memory *memories, uint32_t source, uint32_t bytes,
                         const receivers *to) {
    uint32_t *from = &memories[source].next[READ];
    *from = *from + bytes > ts_memory_end(machine) ? memories[source].border : *from;
    ts_phase_add_transfer(builder, source, bytes / TS_WORD_BYTES, TS_ORDINARY);
    ts_phase_add_source_address(builder, *from);
    *from += bytes;
    uint32_t address = 0;
    uint32_t border = UINT32_MAX;
    for (uint32_t i = 0; i < to->count; i++) {
        address = TS_MAX(address, memories[to->tiles[i]].next[WRITTEN]);
        border = TS_MIN(border, memories[to->tiles[i]].border);
    }
    address = address + bytes > border ? ts_memory_start(machine) : address;
    for (uint32_t i = 0; i < to->count; i++) {
        ts_phase_add_destination(builder, to->tiles[i], address);
        memories[to->tiles[i]].next[WRITTEN] = address + bytes;
    }
}

bool ts_noc_phase(ts_noc_traffic *traffic, uint32_t number, uint64_t zero, const uint32_t *finishes,
                  ts_phase *phase, ts_error *error) {
    ts_arena *arena = traffic->arena;
    uint32_t count = traffic->transfers.count;
    tile_memory memories[TS_WORMHOLE_TILES] = {0};
    if (!divide_memories(traffic, memories, error)) {
        return false;
    }
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, count);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (ts_keyed){traffic->transfers.items[i].time - zero, i};
    }
    ts_sort_keyed(arena, order, count);
    if (count && order[count - 1].key > TS_MAX_CYCLES) {
        return TS_FAIL(error, "a transfer starts %s cycles in, which is past the limit of %s",
                       TS_THOUSANDS(order[count - 1].key), TS_THOUSANDS(TS_MAX_CYCLES));
    }
    ts_phase_builder builder = ts_phase_begin(arena, number, TS_WORMHOLE_TILES);
    uint32_t *earliest = TS_NEW(arena, uint32_t, count);
    ts_recorded_transfer *recorded = TS_NEW(arena, ts_recorded_transfer, count);
    for (uint32_t i = 0; i < count; i++) {
        const ts_noc_transfer *transfer = &traffic->transfers.items[order[i].index];
        receivers to;
        find_receivers(traffic, transfer, &to);
        if (to.count) {
            earliest[builder.transfers.count] = (uint32_t)order[i].key;
            recorded[builder.transfers.count] = transfer->recorded;
            add_transfer(&builder, traffic->machine, memories, transfer->source,
                         (uint32_t)bytes_of(traffic, transfer), &to);
        }
    }
    *phase = ts_phase_end(&builder);
    phase->earliest = earliest;
    phase->recording = TS_COPY(arena, ts_recording, &((ts_recording){recorded, finishes}), 1);
    if (phase->transfer_count < count) {
        ts_note(arena, "%s: left out %s transfer%s that reach%s no other tile", traffic->file,
                TS_THOUSANDS(count - phase->transfer_count),
                ts_plural(count - phase->transfer_count),
                count - phase->transfer_count == 1 ? "es" : "");
    }
    traffic->transfers.count = 0;
    return ts_phase_validate(traffic->machine, phase, error);
}
