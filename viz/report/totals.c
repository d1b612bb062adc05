#include "viz/report/totals.h"

#include "sim/base/sort.h"
#include "sim/base/text.h"
#include "viz/report/trades.h"

#include <math.h>
#include <string.h>

uint32_t ts_phase_bound(const ts_report_phase *phase) {
    uint32_t bound = phase->points[0].lower_bound;
    for (uint32_t i = 1; i < phase->point_count; i++) {
        bound = TS_MIN(bound, phase->points[i].lower_bound);
    }
    return bound;
}

// Any point is better than none, and one that passes is better than one that fails.
static bool is_better(const ts_report_point *a, const ts_report_point *b) {
    if (!ts_point_passes(a) || !ts_point_passes(b)) {
        return b == NULL || ts_point_passes(a);
    }
    if (a->cycles != b->cycles) {
        return a->cycles < b->cycles;
    }
    ts_row_measure measure =
        a->bytes[TS_LARGEST_ROW] != b->bytes[TS_LARGEST_ROW] ? TS_LARGEST_ROW : TS_ALL_ROWS;
    return a->bytes[measure] < b->bytes[measure];
}

const ts_report_point *ts_best_within(const ts_report_phase *phase, uint64_t bytes) {
    const ts_report_point *best = NULL;
    for (uint32_t i = 0; i < phase->point_count; i++) {
        const ts_report_point *point = &phase->points[i];
        if (!point->own && ts_point_passes(point) && point->bytes[TS_LARGEST_ROW] <= bytes &&
            is_better(point, best)) {
            best = point;
        }
    }
    return best;
}

static ts_point_choice new_program(ts_arena *arena, const ts_sweep_report *report,
                                   const char *name) {
    return (ts_point_choice){name,
                             .points = TS_NEW(arena, const ts_report_point *, report->phase_count)};
}

// A phase that fails has no cycles to add, so it leaves the program without a total.
static void add_up(ts_arena *arena, const ts_sweep_report *report, ts_point_choice *program) {
    for (uint32_t i = 0; i < report->phase_count; i++) {
        const ts_report_point *point = program->points[i];
        if (point == NULL || point->status == TS_FAILED) {
            program->gap = ts_format(arena, "no total: phase %u %s", report->phases[i].number,
                                     point != NULL ? "fails" : "has no such point");
            program->cycles = program->largest_row = 0;
            return;
        }
        program->cycles += ts_total_cycles(&report->phases[i], point);
        program->largest_row = TS_MAX(program->largest_row, point->bytes[TS_LARGEST_ROW]);
    }
}

// A plugin runs at several widths, and counts with its fastest.
static void add_own(ts_arena *arena, const ts_sweep_report *report, ts_sweep_totals *totals,
                    uint32_t index, const ts_report_point *point) {
    const char *name = ts_format(arena, "Yours: %s%s%s", point->name, *point->settings ? " " : "",
                                 point->settings);
    uint32_t i = 0;
    while (i < totals->own.count && strcmp(totals->own.items[i].name, name) != 0) {
        i++;
    }
    if (i == totals->own.count) {
        *TS_PUSH(arena, &totals->own) = new_program(arena, report, name);
    }
    const ts_report_point **chosen = &totals->own.items[i].points[index];
    *chosen = is_better(point, *chosen) ? point : *chosen;
}

ts_sweep_totals ts_report_totals(ts_arena *arena, const ts_sweep_report *report) {
    ts_sweep_totals totals = {.fastest =
                                  new_program(arena, report, "The faster of yours and the best"),
                              .best = new_program(arena, report, "The best of each phase")};
    ts_point_choice smallest = new_program(arena, report, "The smallest rows of each phase");
    ts_point_choice bound = {.name = "Lower bound"};
    for (uint32_t i = 0; i < report->phase_count; i++) {
        const ts_report_phase *phase = &report->phases[i];
        ts_frontier_steps steps = ts_steps_along(arena, phase, TS_LARGEST_ROW);
        totals.fastest.points[i] = phase->fastest;
        totals.best.points[i] = ts_best_within(phase, UINT64_MAX);
        smallest.points[i] = steps.count > 0 ? steps.items[0].point : NULL;
        bound.cycles += (uint64_t)ts_phase_bound(phase) * phase->iterations;
        for (uint32_t k = 0; k < phase->point_count; k++) {
            if (phase->points[k].own) {
                add_own(arena, report, &totals, i, &phase->points[k]);
            }
        }
    }
    for (uint32_t i = 0; i < totals.own.count; i++) {
        add_up(arena, report, &totals.own.items[i]);
        *TS_PUSH(arena, &totals.listed) = totals.own.items[i];
    }
    add_up(arena, report, &totals.fastest);
    add_up(arena, report, &totals.best);
    add_up(arena, report, &smallest);
    *TS_PUSH(arena, &totals.listed) = totals.best;
    if (totals.fastest.cycles != totals.best.cycles) {
        *TS_PUSH(arena, &totals.listed) = totals.fastest;
    }
    *TS_PUSH(arena, &totals.listed) = smallest;
    *TS_PUSH(arena, &totals.listed) = bound;
    return totals;
}

double ts_program_share(const ts_sweep_report *report, const ts_point_choice *program,
                        uint32_t index) {
    return program->cycles == 0
               ? NAN
               : (double)ts_total_cycles(&report->phases[index], program->points[index]) /
                     (double)program->cycles;
}

int64_t ts_cycles_lost(const ts_sweep_report *report, const ts_point_choice *own,
                       const ts_point_choice *best, uint32_t index) {
    const ts_report_point *point = own->points[index];
    if (point != NULL && point->status == TS_FAILED) {
        return INT64_MAX;
    }
    if (point == NULL || best->points[index] == NULL) {
        return 0;
    }
    const ts_report_phase *phase = &report->phases[index];
    return (int64_t)ts_total_cycles(phase, point) -
           (int64_t)ts_total_cycles(phase, best->points[index]);
}

const uint32_t *ts_phases_by_loss(ts_arena *arena, const ts_sweep_report *report,
                                  const ts_point_choice *own, const ts_point_choice *best) {
    ts_keyed *keys = TS_NEW(arena, ts_keyed, report->phase_count);
    for (uint32_t i = 0; i < report->phase_count; i++) {
        keys[i] =
            (ts_keyed){(uint64_t)INT64_MAX - (uint64_t)ts_cycles_lost(report, own, best, i), i};
    }
    ts_sort_keyed(arena, keys, report->phase_count);
    uint32_t *order = TS_NEW(arena, uint32_t, report->phase_count);
    for (uint32_t i = 0; i < report->phase_count; i++) {
        order[i] = keys[i].index;
    }
    return order;
}

const char *ts_total_text(ts_arena *arena, const ts_report_phase *phase,
                          const ts_report_point *point) {
    if (point == NULL || point->status == TS_FAILED) {
        return point != NULL ? "fails" : "-";
    }
    return ts_format(arena, "%s", TS_THOUSANDS(ts_total_cycles(phase, point)));
}

const char *ts_share_text(ts_arena *arena, double share) {
    return isnan(share) ? "-" : ts_format(arena, "%.1f%%", 100 * share);
}

const char *ts_excess_text(ts_arena *arena, uint64_t cycles, uint64_t base) {
    if (base == 0) {
        return "";
    }
    return cycles == base ? "equal"
                          : ts_format(arena, "%+.1f%%", 100 * (double)cycles / (double)base - 100);
}

const char *ts_against_text(ts_arena *arena, const ts_point_choice *program,
                            const ts_point_choice *best) {
    return program->gap != NULL || program->points == best->points
               ? ""
               : ts_excess_text(arena, program->cycles, best->cycles);
}

const char *ts_only_listed_text(ts_arena *arena, const ts_sweep_report *report) {
    uint32_t count = 0;
    double share = 0;
    for (uint32_t i = 0; i < report->phase_count; i++) {
        count += report->phases[i].only_listed;
        share += report->phases[i].only_listed ? report->phases[i].share : 0;
    }
    if (count == 0) {
        return NULL;
    }
    const char *phases = ts_format(arena, "%s more phase%s", TS_THOUSANDS(count), ts_plural(count));
    return isnan(share) ? phases
                        : ts_format(arena, "%s, with %s of the program's cycles", phases,
                                    ts_share_text(arena, share));
}
