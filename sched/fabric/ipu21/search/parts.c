#include "sched/fabric/ipu21/search/parts.h"

#include "sched/fabric/ipu21/policies/ends.h"

// Sides that must stay together, as trees. An idle side has no parent.
static uint32_t root_of(uint32_t *parents, uint32_t side) {
    parents[side] = parents[side] == TS_NONE ? side : parents[side];
    while (parents[side] != side) {
        side = parents[side] = parents[parents[side]];
    }
    return side;
}

static void unite(uint32_t *parents, uint32_t side, uint32_t other) {
    uint32_t root = root_of(parents, other);
    parents[root_of(parents, side)] = root;
}

static void unite_ends(ts_arena *arena, const ts_job *job, const ts_stream_batch *batch,
                       ts_ends *ends, uint32_t *parents) {
    for (uint32_t p = 0; p < batch->count; p++) {
        ends->count = 0;
        ts_ends_add(arena, ends, job, &batch->pieces[p]);
        for (uint32_t i = 1; i < ends->count; i++) {
            unite(parents, ends->items[i].side, ends->items[0].side);
        }
    }
}

static uint32_t *link_sides(ts_arena *arena, const ts_placer *placer,
                            const ts_stream_forms *streams, uint32_t count) {
    uint32_t tiles = placer->base.job.phase->tile_count;
    uint32_t *parents = TS_NEW_RAW(arena, uint32_t, tiles * TS_SIDES);
    for (uint32_t side = 0; side < tiles * TS_SIDES; side++) {
        parents[side] = TS_NONE;
    }
    ts_ends ends = {0};
    for (uint32_t s = 0; s < count; s++) {
        unite_ends(arena, &placer->base.job, &streams[s].whole, &ends, parents);
        unite_ends(arena, &placer->base.job, &streams[s].paired, &ends, parents);
    }
    // A shared element ties a tile's sends to its arrivals, and so does a base switch.
    for (uint32_t tile = 0; tile < tiles; tile++) {
        if (placer->guards[tile].shared_elements || placer->motions.bases[tile].addresses) {
            unite(parents, ts_lane_side(tile), ts_mux_side(tile));
        }
    }
    return parents;
}

static ts_phase_part *part_of(const ts_parts *parts, const ts_phase *phase, const ts_piece *piece) {
    return &parts->items[parts->of_side[ts_lane_side(phase->transfers[piece->transfer].source)]];
}

static void add_stream(ts_arena *arena, const ts_phase *phase, ts_phase_part *part,
                       const ts_stream_forms *stream) {
    uint32_t receivers = ts_piece_receiver_count(phase, stream->whole.pieces);
    *TS_PUSH(arena, &part->streams) = *stream;
    part->size += (uint64_t)stream->whole.count * (receivers + 1);
    part->can_pair |= stream->paired.count > 0;
    part->all_unicast &= receivers == 1;
    part->has_dependencies |= stream->whole.depth > 0;
}

ts_parts ts_parts_find(ts_arena *arena, ts_placer *placer, ts_widths widths) {
    const ts_phase *phase = placer->base.job.phase;
    ts_batches whole = ts_streams_find(arena, &placer->base.job);
    ts_stream_forms *streams = TS_NEW(arena, ts_stream_forms, whole.count);
    for (uint32_t s = 0; s < whole.count; s++) {
        streams[s].whole = whole.items[s];
        if (widths == TS_WIDTHS_AUTO) {
            ts_pairing_split(arena, &placer->base.job, &streams[s]);
        }
    }
    uint32_t sides = phase->tile_count * TS_SIDES;
    uint32_t *parents = link_sides(arena, placer, streams, whole.count);
    uint32_t *of_side = TS_NEW_RAW(arena, uint32_t, sides);
    ts_parts parts = {.items = TS_NEW(arena, ts_phase_part, phase->tile_count), .of_side = of_side};
    for (uint32_t side = 0; side < sides; side++) {
        of_side[side] = parents[side] == side ? parts.count++ : TS_NONE;
    }
    for (uint32_t side = 0; side < sides; side++) {
        if (parents[side] != TS_NONE) {
            of_side[side] = of_side[root_of(parents, side)];
            *TS_PUSH(arena, &parts.items[of_side[side]].sides) = side;
            parts.items[of_side[side]].all_unicast = true;
        }
    }
    for (uint32_t s = 0; s < whole.count; s++) {
        add_stream(arena, phase, part_of(&parts, phase, streams[s].whole.pieces), &streams[s]);
    }
    for (uint32_t p = 0; p < placer->pieces.count; p++) {
        const ts_piece *piece = &placer->pieces.items[p];
        *TS_PUSH(arena, &part_of(&parts, phase, piece)->pieces) = *piece;
    }
    return parts;
}
