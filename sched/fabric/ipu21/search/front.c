#include "sched/fabric/ipu21/search/front.h"

#include "sched/fabric/ipu21/encode/encoder.h"
#include "sched/fabric/ipu21/job.h"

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

// The largest row that a schedule of so many cycles must stay below.
static uint32_t row_to_beat(const ts_front *front, uint32_t cycles) {
    uint32_t bytes = UINT32_MAX;
    for (uint32_t i = 0; i < front->kept.count && front->kept.items[i].schedule.cycles <= cycles;
         i++) {
        bytes = front->kept.items[i].row_bytes;
    }
    return bytes;
}

void ts_front_add(ts_front *front, ts_kept kept) {
    kept.row_bytes = ts_rows_measure(&kept.schedule.rows).max_row_bytes;
    if (kept.row_bytes >= row_to_beat(front, kept.schedule.cycles)) {
        ts_arena_free(kept.arena);
        return;
    }
    TS_RESERVE(front->arena, &front->kept, (size_t)front->kept.count + 1);
    ts_kept *all = front->kept.items;
    uint32_t at = 0;
    while (at < front->kept.count && all[at].schedule.cycles < kept.schedule.cycles) {
        at++;
    }
    uint32_t end = at;
    for (; end < front->kept.count && all[end].row_bytes >= kept.row_bytes; end++) {
        ts_arena_free(all[end].arena);
    }
    memmove(&all[at + 1], &all[end], (front->kept.count - end) * sizeof *all);
    front->kept.count = front->kept.count - (end - at) + 1;
    all[at] = kept;
}

void ts_front_offer(ts_front *front, ts_placer *placer) {
    uint32_t to_beat = row_to_beat(front, (uint32_t)placer->base.job.cycles(&placer->base.job));
    if (placer->base.failed || (to_beat < UINT32_MAX && largest_row(placer, to_beat) >= to_beat)) {
        return;
    }
    ts_kept kept = {.form = placer->form, .arena = ts_arena_child(front->arena)};
    ts_job_take(kept.arena, placer, &kept.schedule);
    ts_front_add(front, kept);
}

const ts_kept *ts_front_pick(const ts_front *front, uint32_t max_row_bytes) {
    uint32_t limit = max_row_bytes ? TS_MIN(max_row_bytes, front->storable) : front->storable;
    uint32_t at = 0;
    while (at + 1 < front->kept.count && front->kept.items[at].row_bytes > limit) {
        at++;
    }
    return &front->kept.items[at];
}

ts_schedule ts_kept_schedule(const ts_kept *kept) {
    ts_schedule schedule = kept->schedule;
    schedule.pieces =
        ts_form_pieces(kept->arena, kept->form, schedule.pieces, schedule.piece_count);
    return schedule;
}

void ts_front_keep_only(ts_front *front, const ts_kept *kept) {
    for (const ts_kept *it = front->kept.items; it < front->kept.items + front->kept.count; it++) {
        if (it != kept) {
            ts_arena_free(it->arena);
        }
    }
}
