#include "viz/timeline/indexed_trace.h"

#include "sim/base/vector.h"
#include "sim/fabric/replay.h"

#include <string.h>

static const ts_trace *empty_trace(ts_arena *arena, const ts_phase *phase, uint32_t iteration) {
    const uint32_t *zeros = TS_NEW(arena, uint32_t, phase->tile_count + 1);
    ts_trace trace = {
        .iteration = iteration,
        .tile_count = phase->tile_count,
        .row_cycles = zeros,
        .first_send = zeros,
        .first_write = zeros,
        .first_lend = zeros,
        .first_control = zeros,
    };
    return TS_COPY(arena, ts_trace, &trace, 1);
}

static uint32_t choose_iteration(const ts_shown_schedule *schedule, uint32_t asked) {
    if (asked == TS_NONE && schedule->verdict.fault_count > 0) {
        asked = schedule->verdict.faults[0].iteration;
    }
    return asked == TS_NONE ? 0 : TS_MIN(asked, schedule->phase->iterations - 1);
}

static bool find_trace(ts_arena *arena, const ts_shown_schedule *schedule, uint32_t iteration,
                       const ts_trace **trace, ts_error *error) {
    ts_verdict verdict = schedule->verdict;
    ts_replay_options options = {.trace = true, .trace_iteration = iteration};
    if (!schedule->rows) {
        verdict.trace = empty_trace(arena, schedule->phase, iteration);
    } else if ((!verdict.trace || verdict.trace->iteration != iteration) &&
               !ts_replay(arena, schedule->machine, schedule->phase, schedule->rows, &options,
                          &verdict, error)) {
        return TS_FAIL_AT(error, "%s: phase %u", schedule->name, schedule->phase->number);
    }
    *trace = verdict.trace;
    return true;
}

static void link_writes(ts_arena *arena, ts_indexed_trace *indexed) {
    uint32_t transfer_count = indexed->schedule.phase->transfer_count;
    uint32_t *first = TS_NEW_RAW(arena, uint32_t, transfer_count);
    uint32_t *next = TS_NEW_RAW(arena, uint32_t, indexed->trace->write_count);
    memset(first, 0xff, transfer_count * sizeof *first);
    for (uint32_t i = indexed->trace->write_count; i-- > 0;) {
        uint32_t transfer = indexed->trace->writes[i].transfer;
        next[i] = TS_NONE;
        if (transfer != TS_NONE) {
            next[i] = first[transfer];
            first[transfer] = i;
        }
    }
    indexed->first_write = first;
    indexed->next_write = next;
}

static uint32_t find_end(const ts_indexed_trace *indexed) {
    uint32_t end = TS_MAX(indexed->trace->cycles, indexed->schedule.lower_bound);
    end = TS_MAX(end, indexed->loads.cycles);
    end = TS_MAX(end, indexed->receiving.steps[indexed->receiving.count - 1].cycle);
    for (uint32_t i = 0; i < indexed->fault_count; i++) {
        end = TS_MAX(end, ts_fault_cycle(indexed, &indexed->schedule.verdict.faults[i]) + 1);
    }
    return end;
}

bool ts_indexed_trace_build(ts_arena *arena, const ts_shown_schedule *schedule, uint32_t iteration,
                            ts_indexed_trace *indexed, ts_error *error) {
    *indexed = (ts_indexed_trace){
        .schedule = *schedule,
        .fault_count = TS_MIN(schedule->verdict.fault_count, TS_SHOWN_FAULTS),
        .sizes = schedule->rows ? ts_rows_measure(schedule->rows) : (ts_row_sizes){0},
    };
    if (!find_trace(arena, schedule, choose_iteration(schedule, iteration), &indexed->trace,
                    error)) {
        return false;
    }
    indexed->bars = ts_bars_build(arena, schedule->machine, indexed->trace);
    indexed->sending = ts_usage_build(arena, &indexed->bars, TS_TRACK_SENDS, TS_TRACK_LENDS);
    indexed->receiving = ts_usage_build(arena, &indexed->bars, TS_TRACK_WRITES, TS_TRACK_WRITES);
    indexed->loads = ts_loads_build(arena, indexed->trace->network);
    indexed->chain = ts_chain_find(arena, schedule->machine, schedule->phase, &indexed->bars);
    indexed->end = find_end(indexed);
    link_writes(arena, indexed);
    return true;
}

uint32_t ts_indexed_trace_row_cycles(const ts_indexed_trace *indexed, uint32_t tile) {
    return tile < indexed->trace->tile_count ? indexed->trace->row_cycles[tile] : 0;
}

uint32_t ts_indexed_trace_items(const ts_indexed_trace *indexed, ts_track track, uint32_t tile) {
    ts_interval all = ts_bars_between(&indexed->bars, track, tile, 0, UINT32_MAX);
    uint32_t items = 0;
    for (uint32_t i = all.first; i < all.end; i++) {
        items += ts_bar_items(&indexed->bars, (ts_bar_id){track, i});
    }
    return items;
}

uint32_t ts_fault_cycle(const ts_indexed_trace *indexed, const ts_fault *fault) {
    return fault->cycle != TS_NONE ? fault->cycle
                                   : ts_indexed_trace_row_cycles(indexed, fault->tile);
}
