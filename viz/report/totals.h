// A report's program cycles: each phase's cycles times its iterations, summed over the phases.
#ifndef TS_VIZ_REPORT_TOTALS_H
#define TS_VIZ_REPORT_TOTALS_H

#include "viz/report/report.h"

// A choice of one point for each phase.
typedef struct {
    const char *name;
    const ts_report_point **points; // by phase. One may be NULL, or have failed.
    const char *gap;                // why there is no total ("no total: phase 3 fails"), or NULL
    uint64_t cycles, largest_row;   // 0 after a gap
} ts_point_choice;

typedef struct {
    ts_point_choice fastest;        // of all points
    ts_point_choice best;           // the fastest points that are not the user's own
    TS_VECTOR(ts_point_choice) own; // one for each of the user's files and plugins
    TS_VECTOR(ts_point_choice)
    listed; // the lines of a table: those above, the smallest rows, the bound
} ts_sweep_totals;

ts_sweep_totals ts_report_totals(ts_arena *arena, const ts_sweep_report *report);

static inline bool ts_point_passes(const ts_report_point *point) {
    return point != NULL && point->status != TS_FAILED;
}

static inline uint64_t ts_total_cycles(const ts_report_phase *phase, const ts_report_point *point) {
    return (uint64_t)point->cycles * phase->iterations;
}

// The lowest bound at any of the widths that were tried, so that it holds for every point.
uint32_t ts_phase_bound(const ts_report_phase *phase);

// The fastest point that is not the user's own, and has no larger row than `bytes`. May be NULL.
const ts_report_point *ts_best_within(const ts_report_phase *phase, uint64_t bytes);

// The part of a program's cycles that the phase at an index takes, or NAN.
double ts_program_share(const ts_sweep_report *report, const ts_point_choice *program,
                        uint32_t index);

// How many more program cycles `own` takes than `best` in the phase at an index. It is INT64_MAX if
// `own` fails there, and 0 if there is nothing to compare.
int64_t ts_cycles_lost(const ts_sweep_report *report, const ts_point_choice *own,
                       const ts_point_choice *best, uint32_t index);

// The indices of all phases, with the greatest loss first.
const uint32_t *ts_phases_by_loss(ts_arena *arena, const ts_sweep_report *report,
                                  const ts_point_choice *own, const ts_point_choice *best);

// Cells of a table, which have "-" or nothing where there is no figure.
const char *ts_total_text(ts_arena *arena, const ts_report_phase *phase,
                          const ts_report_point *point);
const char *ts_share_text(ts_arena *arena, double share);
const char *ts_excess_text(ts_arena *arena, uint64_t cycles, uint64_t base); // "+16.2%"
const char *ts_against_text(ts_arena *arena, const ts_point_choice *program,
                            const ts_point_choice *best);

// "964 more phases, which take 12.0% of the program", or NULL if every phase is drawn.
const char *ts_only_listed_text(ts_arena *arena, const ts_sweep_report *report);

#endif
