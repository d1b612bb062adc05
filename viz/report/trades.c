#include "viz/report/trades.h"

#include "sim/base/sort.h"
#include "sim/base/text.h"

ts_frontier_steps ts_steps_along(ts_arena *arena, const ts_report_phase *phase,
                                 ts_row_measure storage) {
    ts_keyed *order = TS_NEW_RAW(arena, ts_keyed, phase->point_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < phase->point_count; i++) {
        if (phase->points[i].on_frontier[storage]) {
            order[count++] = (ts_keyed){.key = phase->points[i].bytes[storage], .index = i};
        }
    }
    ts_sort_keyed(arena, order, count);

    ts_row_measure other = storage == TS_LARGEST_ROW ? TS_ALL_ROWS : TS_LARGEST_ROW;
    ts_frontier_steps steps = {0};
    for (uint32_t i = 0; i < count; i++) {
        const ts_report_point *point = &phase->points[order[i].index];
        if (i == 0 || order[i].key != order[i - 1].key) {
            *TS_PUSH(arena, &steps) = (ts_frontier_step){.point = point};
            continue;
        }
        ts_frontier_step *step = &steps.items[steps.count - 1];
        step->equals++;
        if (point->bytes[other] < step->point->bytes[other]) {
            step->point = point;
        }
    }
    return steps;
}

const char *ts_trade_text(ts_arena *arena, const ts_report_phase *phase,
                          const ts_report_point *from, const ts_report_point *to,
                          ts_row_measure storage) {
    uint64_t saved = (uint64_t)(from->cycles - to->cycles) * phase->iterations;
    return ts_format(arena, "%s more bytes save %s program cycle%s",
                     TS_THOUSANDS(to->bytes[storage] - from->bytes[storage]), TS_THOUSANDS(saved),
                     ts_plural(saved));
}

uint32_t ts_count_failed(const ts_report_phase *phase) {
    uint32_t failed = 0;
    for (uint32_t i = 0; i < phase->point_count; i++) {
        failed += phase->points[i].status == TS_FAILED;
    }
    return failed;
}

const ts_report_point *ts_quickest_to_compute(const ts_report_phase *phase) {
    const ts_report_point *quickest = NULL;
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (point->timed && point->status != TS_FAILED &&
            (quickest == NULL || point->schedule_us < quickest->schedule_us)) {
            quickest = point;
        }
    }
    return quickest;
}

uint64_t ts_payback_runs(const ts_report_point *base, const ts_report_point *candidate,
                         uint32_t clock_mhz) {
    if (base->cycles <= candidate->cycles) {
        return TS_NEVER;
    }
    // Microseconds times megahertz are cycles, so the quotient is of whole numbers, and exact.
    uint64_t extra_us = candidate->schedule_us - TS_MIN(candidate->schedule_us, base->schedule_us);
    return extra_us * clock_mhz / (base->cycles - candidate->cycles) + 1;
}
