#include "sched/fabric/ipu21/search/front.h"

#include "sched/fabric/ipu21/encode/encoder.h"

#include <string.h>

// The largest row, or some size of at least `enough` as soon as a row reaches that.
static uint32_t largest_row(ts_placer *placer, uint32_t enough) {
    const ts_phase *phase = placer->base.job.phase;
    ts_encoder encoder = {
        .scratch = ts_arena_child(placer->arena), .phase = phase, .motions = &placer->motions};
    uint32_t largest = 0;
    for (uint32_t tile = 0; tile < phase->tile_count && largest < enough; tile++) {
        uint32_t bytes = ts_encoder_measure(&encoder, placer->agendas, tile) * TS_WORD_BYTES;
        largest = TS_MAX(largest, bytes);
    }
    ts_arena_free(encoder.scratch);
    return largest;
}

ts_front ts_front_new(ts_arena *arena, const ts_machine *machine) {
    const ts_region *region = &machine->regions[0];
    return (ts_front){.arena = arena, .storable = region->end - region->start - TS_FETCH_LOOKAHEAD};
}

bool ts_front_offer(ts_front *front, ts_placer *placer) {
    if (placer->base.failed) {
        return false;
    }
    int32_t cycles = ts_agendas_cycles(placer->agendas, placer->base.job.phase->tile_count);
    uint32_t to_beat = UINT32_MAX;
    uint32_t at = 0;
    for (uint32_t i = 0; i < front->kept.count && front->kept.items[i].cycles <= cycles; i++) {
        to_beat = front->kept.items[i].row_bytes;
        at += front->kept.items[i].cycles < cycles;
    }
    uint32_t row_bytes = largest_row(placer, to_beat);
    if (row_bytes >= to_beat) {
        return false;
    }
    TS_RESERVE(front->arena, &front->kept, (size_t)front->kept.count + 1);
    ts_kept *kept = front->kept.items;
    uint32_t end = at;
    for (; end < front->kept.count && kept[end].row_bytes >= row_bytes; end++) {
        ts_arena_free(kept[end].arena);
    }
    memmove(&kept[at + 1], &kept[end], (front->kept.count - end) * sizeof *kept);
    front->kept.count = front->kept.count - (end - at) + 1;
    ts_arena *arena = ts_arena_child(front->arena);
    kept[at] = (ts_kept){cycles, row_bytes, placer->pieces.count,
                         ts_pieces_copy(arena, placer->pieces.items, placer->pieces.count), arena};
    return true;
}

const ts_kept *ts_front_pick(const ts_front *front, uint32_t max_row_bytes) {
    uint32_t limit = max_row_bytes ? TS_MIN(max_row_bytes, front->storable) : front->storable;
    uint32_t at = 0;
    while (at + 1 < front->kept.count && front->kept.items[at].row_bytes > limit) {
        at++;
    }
    return &front->kept.items[at];
}
