#include "sched/run/compare.h"

#include <assert.h>
#include <string.h>

static uint32_t distance(ts_move move) {
    return TS_MAX(move.values[0], move.values[1]) - TS_MIN(move.values[0], move.values[1]);
}

static void offer(ts_moves *moves, uint32_t index, uint32_t first, uint32_t second) {
    if (first == second) {
        return;
    }
    ts_move move = {index, {first, second}};
    moves->total++;
    uint32_t place = moves->count;
    moves->count = TS_MIN(moves->count + 1, TS_LARGEST_MOVES);
    for (; place > 0 && distance(moves->largest[place - 1]) < distance(move); place--) {
        if (place < TS_LARGEST_MOVES) {
            moves->largest[place] = moves->largest[place - 1];
        }
    }
    if (place < TS_LARGEST_MOVES) {
        moves->largest[place] = move;
    }
}

// TS_NONE for a transfer that is not delivered.
static const uint32_t *transfer_starts(ts_arena *arena, const ts_phase *phase,
                                       const ts_trace *trace) {
    uint32_t *starts = TS_NEW_RAW(arena, uint32_t, phase->transfer_count);
    memset(starts, 0xff, phase->transfer_count * sizeof *starts);
    for (uint32_t i = 0; i < trace->write_count; i++) {
        const ts_trace_write *write = &trace->writes[i];
        if (write->transfer != TS_NONE) {
            starts[write->transfer] = TS_MIN(starts[write->transfer], write->send_cycle);
        }
    }
    return starts;
}

static uint32_t row_bytes(const ts_result *result, uint32_t tile) {
    static const ts_row idle = {0};
    const ts_rows *rows = &result->schedule.rows;
    return ts_row_bytes(tile < rows->tile_count ? &rows->tiles[tile] : &idle);
}

ts_comparison ts_compare(ts_arena *arena, const ts_phase *phase, const ts_result *first,
                         const ts_result *second) {
    const ts_trace *traces[2] = {first->verdict.trace, second->verdict.trace};
    assert(traces[0] && traces[1]);
    ts_comparison comparison = {0};
    for (uint32_t tile = 0; tile < phase->tile_count; tile++) {
        offer(&comparison.row_cycles, tile, traces[0]->row_cycles[tile],
              traces[1]->row_cycles[tile]);
        offer(&comparison.row_bytes, tile, row_bytes(first, tile), row_bytes(second, tile));
    }
    ts_arena *scratch = ts_arena_child(arena);
    const uint32_t *starts[2] = {transfer_starts(scratch, phase, traces[0]),
                                 transfer_starts(scratch, phase, traces[1])};
    for (uint32_t i = 0; i < phase->transfer_count; i++) {
        if (starts[0][i] != TS_NONE && starts[1][i] != TS_NONE) {
            offer(&comparison.starts, i, starts[0][i], starts[1][i]);
        }
    }
    ts_arena_free(scratch);
    return comparison;
}
