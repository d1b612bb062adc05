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

static uint32_t choose_iteration(const ts_shown_schedule *subject, uint32_t asked) {
    if (asked == TS_NONE && subject->verdict.fault_count > 0) {
        asked = subject->verdict.faults[0].iteration;
    }
    return asked == TS_NONE ? 0 : TS_MIN(asked, subject->phase->iterations - 1);
}

static bool find_trace(ts_arena *arena, const ts_shown_schedule *subject, uint32_t iteration,
                       const ts_trace **trace, ts_error *error) {
    ts_verdict verdict = subject->verdict;
    ts_replay_options options = {.trace = true, .trace_iteration = iteration};
    if (!subject->rows) {
        verdict.trace = empty_trace(arena, subject->phase, iteration);
    } else if ((!verdict.trace || verdict.trace->iteration != iteration) &&
               !ts_replay(arena, subject->machine, subject->phase, subject->rows, &options,
                          &verdict, error)) {
        return TS_FAIL_AT(error, "%s: phase %u", subject->name, subject->phase->number);
    }
    *trace = verdict.trace;
    return true;
}

static void link_writes(ts_arena *arena, ts_indexed_trace *sheet) {
    uint32_t transfer_count = sheet->subject.phase->transfer_count;
    uint32_t *first = TS_NEW_RAW(arena, uint32_t, transfer_count);
    uint32_t *next = TS_NEW_RAW(arena, uint32_t, sheet->trace->write_count);
    memset(first, 0xff, transfer_count * sizeof *first);
    for (uint32_t i = sheet->trace->write_count; i-- > 0;) {
        uint32_t transfer = sheet->trace->writes[i].transfer;
        next[i] = TS_NONE;
        if (transfer != TS_NONE) {
            next[i] = first[transfer];
            first[transfer] = i;
        }
    }
    sheet->first_write = first;
    sheet->next_write = next;
}

static uint32_t find_end(const ts_indexed_trace *sheet) {
    uint32_t end = TS_MAX(sheet->trace->cycles, sheet->subject.lower_bound);
    end = TS_MAX(end, sheet->receiving.steps[sheet->receiving.count - 1].cycle);
    for (uint32_t i = 0; i < sheet->fault_count; i++) {
        end = TS_MAX(end, ts_fault_cycle(sheet, &sheet->subject.verdict.faults[i]) + 1);
    }
    return end;
}

bool ts_indexed_trace_build(ts_arena *arena, const ts_shown_schedule *subject, uint32_t iteration,
                            ts_indexed_trace *sheet, ts_error *error) {
    *sheet = (ts_indexed_trace){
        .subject = *subject,
        .fault_count = TS_MIN(subject->verdict.fault_count, TS_SHOWN_FAULTS),
        .sizes = subject->rows ? ts_rows_measure(subject->rows) : (ts_row_sizes){0},
    };
    if (!find_trace(arena, subject, choose_iteration(subject, iteration), &sheet->trace, error)) {
        return false;
    }
    sheet->bars = ts_bars_build(arena, sheet->trace);
    sheet->sending = ts_usage_build(arena, &sheet->bars, TS_TRACK_SENDS, TS_TRACK_LENDS);
    sheet->receiving = ts_usage_build(arena, &sheet->bars, TS_TRACK_WRITES, TS_TRACK_WRITES);
    sheet->chain = ts_chain_find(arena, subject, &sheet->bars);
    sheet->end = find_end(sheet);
    link_writes(arena, sheet);
    return true;
}

uint32_t ts_indexed_trace_row_cycles(const ts_indexed_trace *sheet, uint32_t tile) {
    return tile < sheet->trace->tile_count ? sheet->trace->row_cycles[tile] : 0;
}

uint32_t ts_indexed_trace_items(const ts_indexed_trace *sheet, ts_track track, uint32_t tile) {
    ts_stretch all = ts_bars_between(&sheet->bars, track, tile, 0, UINT32_MAX);
    uint32_t items = 0;
    for (uint32_t i = all.first; i < all.end; i++) {
        items += sheet->bars.items[track][i].end - sheet->bars.items[track][i].start;
    }
    return items;
}

uint32_t ts_fault_cycle(const ts_indexed_trace *sheet, const ts_fault *fault) {
    return fault->cycle != TS_NONE ? fault->cycle : ts_indexed_trace_row_cycles(sheet, fault->tile);
}
